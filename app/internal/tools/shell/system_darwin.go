package shell

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const getTermios = unix.TIOCGETA

func executable() (string, error) { return os.Executable() }

// adoptOrphans cannot: on macOS they go to launchd, and only their session tells.
func adoptOrphans() {}

func awaitOrphans() {
	for len(family(os.Getpid())) > 0 {
		time.Sleep(500 * time.Millisecond)
	}
}

func allProcesses() []kin {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var all []kin
	for _, info := range infos {
		pid := int(info.Proc.P_pid)
		if session, err := unix.Getsid(pid); err == nil && pid > 0 {
			all = append(all, kin{pid: pid, parent: int(info.Eproc.Ppid), session: session})
		}
	}
	return all
}
