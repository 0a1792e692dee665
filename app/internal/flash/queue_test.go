package flash

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
)

func TestDevicesGoToOneCommandAtATimeInOrder(t *testing.T) {
	port, link := filepath.Join(t.TempDir(), "ttyUSB0"), filepath.Join(t.TempDir(), "by-id")
	if err := errors.Join(os.WriteFile(port, nil, 0o600), os.Symlink(port, link)); err != nil {
		t.Skip(err)
	}
	synctest.Test(t, func(t *testing.T) {
		q, ends := NewQueue(func() {}), map[string]func(){}
		ask := func(name, device string) {
			ctx, cancel := context.WithCancel(t.Context())
			ends[name] = cancel
			go func() {
				if release, err := q.Take(ctx, Flash{Thread: name, Devices: []string{device}}, func(int) {}); err == nil {
					<-ctx.Done()
					release()
				}
			}()
			synctest.Wait()
		}
		expect := func(ended, want string) {
			t.Helper()
			ends[ended]()
			synctest.Wait()
			got := ""
			for _, flash := range q.List() {
				if flash.Running {
					got += flash.Thread
				}
			}
			if got != want {
				t.Errorf("after %s, %q run; want %q", ended, got, want)
			}
		}
		ask("a", port)
		ask("b", link)
		ask("c", "COM3")
		ask("d", port)
		ask("e", Any)
		ask("f", "COM4")
		expect("d", "ac")
		if !q.Holds(link) || q.Holds("COM4") {
			t.Error("the wrong ports are held")
		}
		expect("a", "bc")
		expect("b", "c")
		expect("c", "e")
		expect("e", "f")
		expect("f", "")
	})
}
