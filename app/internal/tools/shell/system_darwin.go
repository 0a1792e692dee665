package shell

import (
	"bytes"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	getTermios, setTermios = unix.TIOCGETA, unix.TIOCSETA
	utf8Locale             = "UTF-8"
)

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

func findProcess(pid int) (kin, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return kin{}, err
	}
	session, _ := unix.Getsid(pid)
	return kin{pid: pid, parent: int(info.Eproc.Ppid), session: session}, nil
}

func isSupervisor(pid int) bool {
	// This holds argc in four bytes, the program's path, padding, and then argv.
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return false
	}
	_, argv, _ := bytes.Cut(data[4:], []byte{0})
	return bytes.HasPrefix(bytes.TrimLeft(argv, "\x00"), []byte(supervisorName+"\x00"))
}
