package shell

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"fanout/app/internal/flash"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// namers take a program's name as data, and do not run it.
var namers = strings.Fields(`which whereis type hash test [ ls cd cp mv rm mkdir touch chmod ln file stat head tail less wc diff sed
	git pip pip3 apt apt-get apt-cache dpkg dnf pacman brew pgrep pkill killall`)

// toolchain matches compilers and their like, also for another processor, whose arguments are paths.
var toolchain = regexp.MustCompile(`(^|-)(cc|gcc|[cg]\+\+|clang(\+\+)?|sdcc|as|ar|ld|objcopy|objdump|size)(-[\d.]+)?$`)

// Share makes flash commands wait in a queue that others use too. It must come before the first command.
func (s *Shell) Share(queue *flash.Queue) { s.flashes = queue }

// flashing returns the ports and probes that a command's flash programs use: none if
// it has no such program. It errs towards yes. Detached is set if the command has an &.
func flashing(command, dir string) (devices []string, detached bool) {
	return flashSearch{read: map[string]bool{}}.command(command, dir)
}

// flashSearch follows a command into its scripts and Makefiles, each once.
type flashSearch struct {
	read map[string]bool
	// prose is set inside an argument that no shell is seen to run, whose first word may be just a word.
	prose bool
}

func (f flashSearch) command(command, dir string) (devices []string, detached bool) {
	s := readScript(command)
	detached = s.detached
	feedsShell := slices.ContainsFunc(s.calls, func(words []string) bool {
		return len(words) == 1 && slices.Contains(shells, flash.Program(words[0]))
	})
	for _, words := range s.calls {
		name := flash.Program(words[0])
		if name == "cd" && len(words) == 2 {
			dir = files.Path(dir, words[1])
		}
		if slices.Contains(printers, name) && !feedsShell || slices.Contains(namers, name) || toolchain.MatchString(name) ||
			name == "command" && len(words) > 1 && strings.EqualFold(words[1], "-v") {
			continue
		}
		before := len(devices)
		// A flasher counts at any place, since wrappers such as env, sudo and python -m are many.
		for i, word := range words {
			if word == "install" || word == "uninstall" {
				break
			}
			if device, ok := flash.Device(word, words[i+1:], slices.Concat(s.variables, words[:i])); ok {
				devices = append(devices, device)
				break
			}
			if len(word) < len(command) && strings.ContainsFunc(word, unicode.IsSpace) {
				quoted := f
				quoted.prose = !feedsShell && !slices.ContainsFunc(words[:i], func(word string) bool {
					return word == "ssh" || slices.Contains(shells, flash.Program(word))
				})
				inner, innerDetached := quoted.command(word, dir)
				devices, detached = append(devices, inner...), detached || innerDetached
			}
		}
		if len(devices) == before && f.indirect(unwrap(words), dir) {
			devices = append(devices, flash.Any)
		}
	}
	slices.Sort(devices)
	return slices.Compact(devices), detached
}

// runFlash runs a command once it has its devices, and keeps them for as long as it may be using them.
func (s *Shell) runFlash(ctx context.Context, env tool.Env, want flash.Flash, prog program, background bool) (tool.Result, error) {
	doing := func(activity say.Text) {
		if env.Doing != nil {
			env.Doing(activity)
		}
	}
	what := say.Plain(strings.Join(want.Devices, ", "))
	if slices.Contains(want.Devices, flash.Any) {
		what = say.F("the board")
	}
	release, err := s.flashes.Take(ctx, want, func(ahead int) { doing(say.F("Waiting for %s (%d ahead)…", what, ahead)) })
	if err != nil {
		return tool.Result{}, err
	}
	doing(say.F("Flashing %s…", what))
	var started *process
	prog.started = func(p *process) { started = p }
	defer func() {
		if started == nil || !want.Lingers || closed(started.gone) {
			release()
			return
		}
		go func() {
			<-started.gone
			release()
		}()
	}()
	if background {
		return s.background(ctx, env, want.Command, prog, 0)
	}
	return s.foreground(ctx, env, prog, endless)
}
