//go:build unix

package desktop

import (
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"fanout/helpers/say"
)

func launch(link string) error {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	cmd := exec.Command(opener, link)
	// In a session of its own, the browser survives Ctrl-C in Fanout's terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()

	// xdg-open may run for as long as the browser does, so only an early failure can be reported.
	select {
	case err := <-ended:
		if err != nil {
			return say.Errorf("%s: %w; check that a default browser is set", opener, err)
		}
	case <-time.After(time.Second):
	}
	return nil
}
