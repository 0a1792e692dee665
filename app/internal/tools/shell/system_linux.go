package shell

import (
	"bytes"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const getTermios = unix.TCGETS

// executable works even after an upgrade has replaced the app's file.
func executable() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans keeps even a daemon, which forks twice and leaves its session,
// a descendant of the supervisor.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// awaitOrphans has nothing to wait for, as they were reaped as children.
func awaitOrphans() {}

func allProcesses() []kin {
	entries, _ := os.ReadDir("/proc")
	var all []kin
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if err != nil {
			continue
		}
		// The fields follow the name, which is in brackets and can hold anything.
		p, state, group := kin{pid: pid}, "", 0
		if _, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &p.parent, &group, &p.session); err == nil {
			all = append(all, p)
		}
	}
	return all
}
