//go:build linux || darwin

package shell

import (
	"context"
	"errors"
	"testing"

	"fanout/app/internal/flash"
	"fanout/helpers/tool"
)

func TestFlashAsksInEveryModeAndLeavesTheSandbox(t *testing.T) {
	b := newBench(t)
	for _, b.env.Mode = range tool.Modes()[1:] {
		action, err := b.prepare("shell", args{"command": "west flash"})
		if err != nil {
			t.Fatal(err)
		}
		granted := []tool.Grant{{Effect: tool.Command, Target: action.Targets[0]}}
		if missing, ok := tool.Decide(b.env.Mode, action.Intent, granted); !ok || len(missing) == 0 || action.Sandboxed {
			t.Errorf("in %s: missing %v, allowed %v, sandboxed %v", b.env.Mode, missing, ok, action.Sandboxed)
		}
	}
}

func TestFlashIgnoresItsTimeOutAndFreesThePort(t *testing.T) {
	b := newBench(t)
	b.write(b.env.Project, "esptool", "echo written")
	if got := b.call("shell", args{"command": "./esptool erase_flash", "timeout_s": 1e-9}); got.Text != "written" || len(b.shell.flashes.List()) > 0 {
		t.Errorf("got %q, and the queue holds %v", got.Text, b.shell.flashes.List())
	}
}

func TestBackgroundFlashKeepsItsPortUntilItEnds(t *testing.T) {
	b := newBench(t)
	b.write(b.env.Project, "esptool", `[ "$3" != hang ] || exec sleep 600; echo written`)
	b.call("shell", args{"command": "./esptool -p /dev/a hang", "background": true})
	if _, err := b.try(t.Context(), "shell", args{"command": "./esptool -p /dev/a erase_flash"}); !errors.Is(err, flash.ErrOwn) {
		t.Errorf("waiting for its own command gave %v", err)
	}
	b.expect("./esptool -p /dev/b erase_flash", "written")

	stop, err := b.prepare("shell_stop", args{"id": "bg-1"})
	if err != nil || !stop.Once {
		t.Fatalf("stopping it does not ask: %v", err)
	}
	var activities []string
	b.env.Thread, b.env.Doing = "other", func(activity string) {
		if activities = append(activities, activity); len(activities) == 1 {
			_, _ = stop.Run(context.Background())
		}
	}
	b.expect("./esptool -p /dev/a erase_flash", "written")
	if first, last := activities[0], activities[len(activities)-1]; first != "Waiting for /dev/a (1 ahead)…" || last != "Flashing /dev/a…" {
		t.Errorf("the activity went %q", activities)
	}
}
