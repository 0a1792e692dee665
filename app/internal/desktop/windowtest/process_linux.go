package windowtest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// process is a child that leads its own process group, so that its descendants end with it.
type process struct {
	cmd   *exec.Cmd
	log   string
	ended chan struct{}
}

// start runs cmd until the test is over. Output that cmd does not direct elsewhere goes to a log.
func start(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	must(t, err)
	defer log.Close()
	cmd.Stderr = log
	if cmd.Stdout == nil {
		cmd.Stdout = log
	}
	// Pdeathsig covers a test binary that times out, and so runs no clean-up.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	must(t, cmd.Start())
	p := &process{cmd: cmd, log: log.Name(), ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // it sets ProcessState
		close(p.ended)
	}()
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		p.endsWithin(5 * time.Second)
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		<-p.ended
	})
	return p
}

func (p *process) endsWithin(limit time.Duration) bool {
	select {
	case <-p.ended:
		return true
	case <-time.After(limit):
		return false
	}
}

func (p *process) output() string {
	text, _ := os.ReadFile(p.log) // start has made it
	return string(text)
}

// startServer starts cmd and returns the first line it prints, which is its address.
func startServer(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	r, w, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() { _ = r.Close() })
	cmd.Stdout = w
	p := start(t, cmd)
	_ = w.Close()
	_ = r.SetReadDeadline(time.Now().Add(timeout))
	line, err := bufio.NewReader(r).ReadString('\n')
	if err != nil {
		t.Fatalf("%s gave no address: %v\n%s", cmd.Path, err, p.output())
	}
	return strings.TrimSpace(line)
}

// startDisplay returns the value for DISPLAY. The screen has room for the whole window.
func startDisplay(t testing.TB) string {
	t.Helper()
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset")
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	return ":" + startServer(t, cmd)
}

// busConfig lists no services, so the bus starts no keyring, portal or accessibility daemon.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
    <allow own="*"/>
  </policy>
</busconfig>`

// startBus returns the value for DBUS_SESSION_BUS_ADDRESS. The session holds only a placeholder, so
// that the program under test is a direct child whose signals and exit status are its own.
func startBus(t testing.TB) string {
	t.Helper()
	config := filepath.Join(t.TempDir(), "bus.conf")
	must(t, os.WriteFile(config, []byte(busConfig), 0o600))
	cmd := exec.Command("dbus-run-session", "--config-file", config, "--",
		"sh", "-c", `echo "$DBUS_SESSION_BUS_ADDRESS"; read -r _; kill 0`)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	// The pipe closes when the test binary ends, however it ends, and the placeholder ends its group.
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	return startServer(t, cmd)
}
