package shell

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"fanout/app/internal/flash"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const flashCaution = "This can change what is on a connected board. It runs outside the sandbox, with no time-out."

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
	calls, variables, detached := simpleCalls(command)
	feedsShell := slices.ContainsFunc(calls, func(words []string) bool {
		return len(words) == 1 && slices.Contains(shells, programName(words[0]))
	})
	for _, words := range calls {
		name := programName(words[0])
		if name == "cd" && len(words) == 2 {
			dir = from(dir, words[1])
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
			if device, ok := flash.Device(word, words[i+1:], slices.Concat(variables, words[:i])); ok {
				devices = append(devices, device)
				break
			}
			if len(word) < len(command) && strings.ContainsFunc(word, unicode.IsSpace) {
				quoted := f
				quoted.prose = !feedsShell && !slices.ContainsFunc(words[:i], func(word string) bool {
					return word == "ssh" || slices.Contains(shells, programName(word))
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

// simpleCalls returns the words of each call, here-documents among them, and the command's assignments.
func simpleCalls(command string) (calls [][]string, variables []string, detached bool) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(command), "")
	if err != nil {
		for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(";&|(){}\n", r) }) {
			if words := strings.Fields(strings.NewReplacer(`"`, " ", "'", " ", "`", " ").Replace(part)); len(words) > 0 {
				calls = append(calls, words)
			}
		}
		return calls, nil, false
	}
	for node := range syntax.Preorder(file) {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			continue
		}
		detached = detached || statement.Background
		if words := wordsOf(statement); len(words) > 0 {
			calls = append(calls, words)
		}
	}
	// With several calls, an assignment may not reach the one that flashes.
	for node := range syntax.Preorder(file) {
		if assign, ok := node.(*syntax.Assign); ok && len(calls) == 1 && assign.Name != nil && assign.Value != nil {
			variables = append(variables, assign.Name.Value+"="+spell(assign.Value.Parts))
		}
	}
	return calls, variables, detached
}

// runFlash runs a command once it has its devices, and keeps them for as long as it may be using them.
func (s *Shell) runFlash(ctx context.Context, env tool.Env, want flash.Flash, prog program, background bool) (tool.Result, error) {
	doing := func(activity string) {
		if env.Doing != nil {
			env.Doing(say.Plain(activity))
		}
	}
	what := strings.Join(want.Devices, " and ")
	if slices.Contains(want.Devices, flash.Any) {
		what = "the board"
	}
	release, err := s.flashes.Take(ctx, want, func(ahead int) { doing(fmt.Sprintf("Waiting for %s (%d ahead)…", what, ahead)) })
	if err != nil {
		return tool.Result{}, err
	}
	doing("Flashing " + what + "…")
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
