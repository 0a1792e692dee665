package shell

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/flash"
	"fanout/app/internal/tools/files"
)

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
	makefiles := []string{"GNUmakefile", "makefile", "Makefile"}
	for i := 0; i < len(args); i++ {
		switch arg, valued := args[i], i+1 < len(args); {
		case valued && (arg == "-C" || arg == "--directory"):
			i, dir = i+1, files.Path(dir, args[i+1])
		case strings.HasPrefix(arg, "-C"):
			dir = files.Path(dir, arg[2:])
		case strings.HasPrefix(arg, "--directory="):
			dir = files.Path(dir, strings.TrimPrefix(arg, "--directory="))
		case strings.HasPrefix(arg, "--file="):
			makefiles = []string{strings.TrimPrefix(arg, "--file=")}
		case valued && (arg == "-f" || arg == "--file"):
			i, makefiles = i+1, []string{args[i+1]}
		case strings.Trim(arg, "0123456789") != "" && arg[0] != '-' && !strings.Contains(arg, "="):
			goals = append(goals, arg)
		}
	}
	if named := slices.ContainsFunc(goals, flash.Named); named || !strings.HasSuffix(name, "make") {
		return named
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
