package shell

import (
	"context"
	"maps"
	"path/filepath"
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

// takeDevices waits for a flash command's turn, and tells the user of the wait.
func (s *Shell) takeDevices(ctx context.Context, env tool.Env, want flash.Flash) (release func(), err error) {
	if env.Doing == nil {
		env.Doing = func(say.Text) {}
	}
	what := say.Plain(strings.Join(want.Devices, ", "))
	if slices.Contains(want.Devices, flash.Any) {
		what = say.F("the board")
	}
	if release, err = s.flashes.Take(ctx, want, func(ahead int) { env.Doing(say.F("Waiting for %s (%d ahead)…", what, ahead)) }); err == nil {
		env.Doing(say.F("Flashing %s…", what))
	}
	return release, err
}

const (
	// maxRecipe bounds the size of a script or Makefile that is looked into, and maxRecipes their number.
	maxRecipe  = 1 << 20
	maxRecipes = 200
)

var (
	// wrappers run the first of their words that is no option, number or assignment.
	wrappers = append(strings.Fields(`sudo doas env exec time timeout nice nohup stdbuf xargs uv poetry pipenv run npx
		python py perl ruby node pwsh powershell`), shells...)
	// runners take the names of targets.
	runners = strings.Fields("make gmake mingw32-make ninja just task rake invoke scons mage mise npm pnpm yarn bun meson bazel xmake")
	// targetOptions are how other build tools are given one.
	targetOptions = map[string]string{"cmake": "-t --target", "west": "-t --target", "pio": "-t --target", "platformio": "-t --target"}

	shellScript = regexp.MustCompile(`^#!.*\b(ba|z|da|k)?sh\b`)
)

// unwrap returns a call from the word that names what it really runs.
func unwrap(words []string) []string {
	for len(words) > 1 && (slices.Contains(wrappers, strings.TrimRight(flash.Program(words[0]), "0123456789.")) || words[0] == "." ||
		words[0] == "" || strings.ContainsAny(words[0][:1], "-0123456789") || strings.Contains(words[0], "=")) {
		words = words[1:]
	}
	return words
}

// indirect reports whether a call flashes by way of a target or a script: by its name, or by what it holds.
func (f flashSearch) indirect(words []string, dir string) bool {
	name, args := flash.Program(words[0]), words[1:]
	if options, ok := targetOptions[name]; ok {
		return slices.ContainsFunc(flash.Values(args, options, name == "cmake"), flash.Named)
	}
	if !slices.Contains(runners, name) {
		// A compiler's output is often called so.
		if name != "program" && name != "prog" && !strings.ContainsAny(name, " \n") && !flash.Known(name) && flash.Named(words[0]) &&
			(!f.prose || strings.ContainsAny(words[0], "./")) {
			return true
		}
		script := f.text(files.Path(dir, words[0]), "")
		return (strings.HasSuffix(name, ".sh") || shellScript.MatchString(script)) && f.flashes(script, dir)
	}
	var goals []string
	for i, arg := range args {
		// The word before it may be an option that takes a folder or a file.
		valued := slices.Contains([]string{"-C", "--directory", "-f", "--file"}, words[i])
		if !valued && strings.Trim(arg, "0123456789") != "" && arg[0] != '-' && !strings.Contains(arg, "=") {
			goals = append(goals, arg)
		}
	}
	if named := slices.ContainsFunc(goals, flash.Named); named || !strings.HasSuffix(name, "make") {
		return named
	}
	for _, inner := range flash.Values(args, "-C --directory", false) {
		dir = files.Path(dir, inner)
	}
	makefiles := flash.Values(args, "-f --file", false)
	if makefiles == nil {
		makefiles = []string{"GNUmakefile", "makefile", "Makefile"}
	}
	m := makefile{variables: maps.Clone(makeDefaults), rules: map[string]*rule{}}
	load := func(name string) string { return f.text(files.Path(dir, name), strings.Join(goals, " ")) }
	for _, name := range makefiles {
		m.parse(load(name), load)
	}
	if goals == nil {
		goals = []string{m.expand("$(.DEFAULT_GOAL)")}
	}
	for ; len(goals) > 0; goals = goals[1:] {
		if r := m.rules[goals[0]]; r != nil {
			delete(m.rules, goals[0])
			if r.namedForFlashing(goals[0]) || slices.ContainsFunc(r.recipe, func(line string) bool { return f.flashes(m.expand(line), dir) }) {
				return true
			}
			goals = append(goals, r.needs...)
		}
	}
	return false
}

func (f flashSearch) flashes(command, dir string) bool {
	f.prose = false
	devices, _ := f.command(command, dir)
	return devices != nil
}

// text returns a file's text the first time that it is wanted for a purpose.
func (f flashSearch) text(path, purpose string) string {
	key := filepath.Clean(path) + "\x00" + purpose
	if f.read[key] || len(f.read) >= maxRecipes {
		return ""
	}
	content, err := files.ReadFile(path, maxRecipe)
	if err != nil {
		return ""
	}
	f.read[key] = true
	return files.Syntax(content)
}
