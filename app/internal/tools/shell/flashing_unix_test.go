//go:build linux || darwin

package shell

import (
	"context"
	"errors"
	"testing"

	"fanout/app/internal/flash"
	"fanout/helpers/say"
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

func TestAGrantDoesNotCoverATargetOrScriptThatFlashes(t *testing.T) {
	b := newBench(t)
	b.write(b.env.Project, "tools.mk", "DUDE ?= avrdude\nDUDE += -p m328p\n")
	b.write(b.env.Project, "Makefile", "include tools.mk\nall: a.hex\na.hex: flash.c\n\tcc flash.c\nrelease: all secure\n"+
		"secure:\n\t@$(DUDE) \\\n -U lock:w:0:m\nship: ; $(MAKE) release\nagain:\n\t$(MAKE) again\n")
	b.write(b.env.Project, "go", "#!/bin/sh\n./go\nmake secure\n")
	b.write(b.env.Project, "build.sh", "make all\n")
	for command, want := range map[string]bool{
		"make flash": true, "make secure": true, "make -j4 release": true, "make ship": true, "./go": true,
		"make": false, "make all": false, "make again": false, "sh build.sh": false,
	} {
		action, err := b.prepare("shell", args{"command": command})
		granted := []tool.Grant{{Effect: tool.Command, Target: "make"}, {Effect: tool.Command, Target: command}}
		if missing, _ := tool.Decide(tool.ModeDefault, action.Intent, granted); err != nil || len(missing) > 0 != want {
			t.Errorf("%s needs %v (%v)", command, missing, err)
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
	b.env.Thread, b.env.Doing = "other", func(activity say.Text) {
		if activities = append(activities, activity.String()); len(activities) == 1 {
			_, _ = stop.Run(context.Background())
		}
	}
	b.expect("./esptool -p /dev/a erase_flash", "written")
	if first, last := activities[0], activities[len(activities)-1]; first != "Waiting for /dev/a (1 ahead)…" || last != "Flashing /dev/a…" {
		t.Errorf("the activity went %q", activities)
	}
}

func TestAMakefileIsReadAsMakeReadsIt(t *testing.T) {
	b := newBench(t)
	for text, want := range map[string]bool{
		"all:\n\t$(RM) -r flash_out openocd\n":                                    false,
		"all:\n\t$(CC) -o flash_test -I vendor/JLink a.c\n":                       false,
		"all:\n\t$(CROSS)gcc -Ivendor/jlink a.c\n":                                false,
		"all:\n\t$(info Now run avrdude)\n\tpython3 log.py 'Flash used'\n":        false,
		"all:\n\ttrue\ndefine SEND\n\tavrdude -e\nendef\nflash:\n\t$(SEND)\n":     false,
		"all:\n\ttrue\nA = 1\nifdef B\n\tTOOL = openocd\nendif\n":                 false,
		"$(info usage: make all flash)\nall:\n\ttrue\nflash:\n\tavrdude\n":        false,
		"ship: PORT = a\nall:\n\ttrue\nship:\n\tavrdude\n":                        false,
		"all: program\nprogram: a.o\n\tcc -o $@ a.o\n":                            false,
		"define SEND\n\t@echo go\n\t@avrdude -e\nendef\nall:\n\t$(call SEND,a)\n": true,
		"ifdef B\n\tTOOL = openocd\nendif\nall:\n\t$(TOOL)\n":                     true,
		"TOOL = avrdude\nTOOL ?= true\nall:\n\t$(TOOL)\n":                         true,
		"all: fuses\nfuses:\n\tvendor-tool 0xE2\n":                                true,
	} {
		b.write(b.env.Project, "Makefile", text)
		for _, command := range []string{"make", "make --directory=. all"} {
			if got := b.shell.Intent(t.Context(), command, b.env.Project).Once; got != want {
				t.Errorf("%s asks: %v, with\n%s", command, got, text)
			}
		}
	}
}

func TestEveryMakefileThatACommandNamesIsRead(t *testing.T) {
	b := newBench(t)
	b.write(b.env.Project, "board.mk", "ship:\n\tavrdude -e\n")
	b.write(b.env.Project, "local.mk", "PORT = a\n")
	for command, want := range map[string]bool{
		"make -f board.mk": true, "make -fboard.mk ship": true, "make -f board.mk -f local.mk ship": true,
		"make -C sub -C .. --file board.mk": true, "make -f local.mk ship": false, "make -C flash": false,
	} {
		if got := b.shell.Intent(t.Context(), command, b.env.Project).Once; got != want {
			t.Errorf("%s asks: %v", command, got)
		}
	}
}

func TestStoppingAFlashAsksThoughItsScriptHasChanged(t *testing.T) {
	b := newBench(t)
	w := b.witness()
	b.write(b.env.Project, "esptool", "echo >alive; exec sleep 600")
	b.write(b.env.Project, "go.sh", "./esptool erase_flash\n")
	b.call("shell", args{"command": "sh go.sh", "background": true})
	w.awaitStart()
	b.write(b.env.Project, "go.sh", "true\n")
	if stop, err := b.prepare("shell_stop", args{"id": "bg-1"}); err != nil || !stop.Once {
		t.Errorf("stopping it does not ask: %v", err)
	}
}
