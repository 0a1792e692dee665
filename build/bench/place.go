//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// place is an empty home, and a git repository of files to read.
type place struct{ root, home, project string }

func fileName(n int) string { return fmt.Sprintf("part%d.txt", n) }
func fileMark(n int) string { return fmt.Sprintf("MARK_%d_SEEN", n) }

// newPlace is on a real disk, which /tmp may not be. Each file has 2 kB.
func newPlace(files int) place {
	root := get(os.MkdirTemp("/var/tmp", "fanout-bench-"))
	p := place{root, filepath.Join(root, "home"), filepath.Join(root, "project")}
	must(errors.Join(os.MkdirAll(filepath.Join(p.home, "tmp"), 0o700), os.Mkdir(p.project, 0o700)))
	for n := range files {
		text := fileMark(n) + "\n" + strings.Repeat(strings.Repeat("copper ", 7)+"\n", 40)
		must(os.WriteFile(filepath.Join(p.project, fileName(n)), []byte(text), 0o600))
	}
	must(p.command(nil, "sh", "-c", "git init -q && git add . && git -c user.name=Bench -c user.email=bench@localhost commit -qm Files").Run())
	syscall.Sync()
	return p
}

func (p place) remove() { must(os.RemoveAll(p.root)) }

func (p place) command(env []string, argv ...string) *exec.Cmd {
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir = p.project
	command.Env = append([]string{"HOME=" + p.home, "TMPDIR=" + filepath.Join(p.home, "tmp"), "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "DO_NOT_TRACK=1"}, env...)
	return command
}

// finish runs a command, and returns when it started and the peak memory of all that it ran.
func finish(command *exec.Cmd) (started time.Time, peak float64) {
	var output bytes.Buffer
	command.Stdout, command.Stderr, command.WaitDelay = &output, &output, time.Second
	started = time.Now()
	must(command.Start())
	defer time.AfterFunc(10*time.Minute, func() { _ = command.Process.Kill() }).Stop()
	stop := watchMemory()
	err := command.Wait()
	if peak = stop(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		log.Fatalf("%s: %v\n%s", command.Path, err, output.Bytes()[max(0, output.Len()-3000):])
	}
	endAll()
	return started, peak
}

// watchMemory looks often at first, since Fanout is done within a tenth of a second.
func watchMemory() (stop func() (peak float64)) {
	done, result := make(chan struct{}), make(chan float64)
	go func() {
		for peak, began := 0.0, time.Now(); ; peak = max(peak, memory()) {
			select {
			case <-done:
				result <- peak
				return
			case <-time.After(min(max(time.Since(began)/10, 10*time.Millisecond), 100*time.Millisecond)):
			}
		}
	}()
	return func() float64 {
		close(done)
		return <-result
	}
}

// others are the processes in our namespace, all of which we started.
func others() (pids []int) {
	for _, entry := range get(os.ReadDir("/proc")) {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && pid != 1 {
			pids = append(pids, pid)
		}
	}
	return pids
}

var proportionalSize = regexp.MustCompile(`\nPss: +(\d+) kB`)

// memory is the PSS of the others, in MiB.
func memory() (total float64) {
	for _, pid := range others() {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid)) // it may have just ended
		if found := proportionalSize.FindSubmatch(rollup); found != nil {
			total += get(strconv.ParseFloat(string(found[1]), 64)) / 1024
		}
	}
	return total
}

func endAll() {
	for pids := others(); pids != nil; pids = others() {
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		_, _ = syscall.Wait4(-1, nil, 0, nil)
	}
}
