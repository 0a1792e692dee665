package shell

import (
	"bytes"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	getTermios, setTermios = unix.TCGETS, unix.TCSETS
	utf8Locale             = "C.UTF-8"
)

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
		if p, err := findProcess(pid); err == nil {
			all = append(all, p)
		}
	}
	return all
}

func findProcess(pid int) (kin, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return kin{}, err
	}
	// The fields follow the name, which is in brackets and can hold anything.
	p, state, group := kin{pid: pid}, "", 0
	_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &p.parent, &group, &p.session)
	return p, err
}

func isSupervisor(pid int) bool {
	argv, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return string(argv) == supervisorName+"\x00"
}
