package firmware

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/plain"
)

func isCMake(name string) bool { return name == "CMakeLists.txt" || filepath.Ext(name) == ".cmake" }
func isBazel(name string) bool { return name == "BUILD" || name == "BUILD.bazel" }
func isMake(name string) bool {
	return strings.EqualFold(name, "Makefile") || filepath.Ext(name) == ".mk" || isBazel(name)
}

var (
	scriptWord    = plain.Pattern(`[\w.]+`)
	scriptComment = plain.Pattern(`(?m)(^|\s)#.*`)
	cmakeGlob     = plain.Pattern(`(?i)\bGLOB|SRC_DIRS|aux_source_directory|\}\.c`)
)

// readScripts takes the macros that CMake or make surely defines. Any other name that they mention may be defined.
func (b *cBuild) readScripts(paths []string) {
	// A folder's own script sets the variables of those below it.
	slices.SortStableFunc(paths, func(x, y string) int { return len(filepath.Dir(x)) - len(filepath.Dir(y)) })
	b.maybe, b.optional, b.open = map[string]bool{}, map[string]bool{}, len(paths) == 0 && !b.arduino
	variables, listed := map[string]string{}, b.p.files.Has(filepath.Join(b.dir, "CMakeLists.txt"))
	var flags []cFlag
	for _, path := range paths {
		script, err := b.p.text(path)
		b.open = b.open || err != nil
		for _, word := range scriptWord().FindAllString(scriptComment().ReplaceAllString(script, ""), -1) {
			b.maybe[word], b.maybe[strings.TrimPrefix(word, "D")] = true, true
		}
		if name := filepath.Base(path); name == "CMakeLists.txt" {
			flags = append(flags, cmakeFlags(b.p.name(path), script, variables, b.optional)...)
		} else if path == filepath.Join(b.dir, name) && strings.EqualFold(name, "Makefile") {
			flags = append(flags, makeFlags(b.p.name(path), script)...)
		}
		listed = listed && !cmakeGlob().MatchString(script)
	}
	for _, flag := range flags {
		if !slices.ContainsFunc(flags, func(other cFlag) bool {
			return other.name == flag.name && (other.value != flag.value || other.partial || strings.Contains(other.value, "$"))
		}) {
			b.flags = append(b.flags, flag)
		} else if namesPin(flag.name) {
			b.loose = append(b.loose, flag)
		}
	}
	if listed && b.compiles == nil {
		b.compiles = func(path string) bool { return b.maybe[filepath.Base(path)] }
	}
}

// noteLoose lists each such flag as a pin that may be used if all its values agree, and as unresolved otherwise.
func (r *cReader) noteLoose(flags []cFlag) {
	for _, same := range lo.PartitionBy(flags, func(f cFlag) string { return f.name }) {
		flag, pin := same[0], pinNamed(same[0].value)
		if slices.ContainsFunc(same, func(f cFlag) bool { return strings.Contains(f.value, "$") }) {
			pin = cPin{unsure: true}
		} else if slices.ContainsFunc(same, func(f cFlag) bool { return f.value != flag.value }) {
			pin = cPin{several: true}
		} else if n, err := strconv.ParseInt(flag.value, 10, 64); err == nil {
			pin = r.pinNumbered(n)
		}
		r.uses = append(r.uses, &cUse{cUseKey: cUseKey{name: flag.name, pin: pin}, Source: flag.Source, idle: true})
	}
}

// undecidedValue stands for a value that a script sets only under a condition.
const undecidedValue = "$?"

// flagOf reads NAME or NAME=VALUE, as it follows -D.
func flagOf(word string, at Source) cFlag {
	name, value, valued := strings.Cut(word, "=")
	if !valued {
		value = "1"
	}
	return cFlag{Source: at, name: name, value: value}
}

var (
	cmakeToken    = plain.Pattern(`#\[\[(?s:.*?)\]\]|#.*|[()]|(?:"(?:\\.|[^"\\])*"|[^\s()#"])+`)
	cmakeVariable = plain.Pattern(`\$\{\w+\}`)
)

// cmakeFlags follows set() and the commands that define macros. It notes which source files are named only within an if().
func cmakeFlags(file, script string, variables map[string]string, optional map[string]bool) (flags []cFlag) {
	var words []token
	line, done, depth, nested, ifs, programs := 1, 0, 0, 0, 0, 0
	var targeted []int
	for _, span := range cmakeToken().FindAllStringIndex(script, -1) {
		line, done = line+strings.Count(script[done:span[0]], "\n"), span[0]
		switch word := script[span[0]:span[1]]; {
		case word == "(":
			depth++
		case word == ")":
			depth = max(depth-1, 0)
		case word[0] != '#':
			word = cmakeVariable().ReplaceAllStringFunc(strings.ReplaceAll(word, `"`, ""), func(use string) string {
				if value, ok := variables[use[2:len(use)-1]]; ok && len(value) < 1000 {
					return value
				}
				return undecidedValue
			})
			words = append(words, token{Source: Source{file, line}, text: word})
		}
		if script[span[0]] != ')' || depth > 0 || len(words) == 0 {
			continue
		}
		command := strings.ToLower(words[0].text)
		ifs += map[string]int{"if": 1, "endif": -1}[command]
		for _, word := range words {
			if name := filepath.Base(word.text); isCode(name) {
				was, met := optional[name]
				optional[name] = ifs > 0 && (was || !met)
			}
		}
		switch command {
		case "if", "foreach", "while", "function", "macro":
			nested++
		case "endif", "endforeach", "endwhile", "endfunction", "endmacro":
			nested--
		case "add_executable":
			programs++
		case "set":
			if nested > 0 || len(words) > 3 && words[3].text != "CACHE" {
				delete(variables, textAt(words, 1))
			} else if value := textAt(words, 2); value != undecidedValue {
				variables[textAt(words, 1)] = value
			}
		case "target_compile_definitions", "add_compile_definitions", "add_definitions":
			for i, word := range words[1:] {
				if command[0] == 't' && i == 0 || slices.Contains([]string{"PRIVATE", "PUBLIC", "INTERFACE"}, word.text) {
					continue
				}
				flag := flagOf(strings.TrimPrefix(word.text, "-D"), word.Source)
				if flag.partial = nested > 0; ifs > 0 {
					flag.value = undecidedValue
				} else if command[0] == 't' {
					targeted = append(targeted, len(flags))
				}
				flags = append(flags, flag)
			}
		}
		words = nil
	}
	for _, i := range targeted {
		flags[i].partial = flags[i].partial || programs > 1
	}
	return flags
}

var makeDefine = plain.Pattern(`[\s=]-D(\w+(?:=[^\s\\]+)?)`)

// makeFlags takes the -D options that a Makefile puts in its variables.
func makeFlags(file, script string) (flags []cFlag) {
	nested, recipe, continued := 0, false, false
	for i, line := range strings.Split(script, "\n") {
		line, _, _ = strings.Cut(strings.TrimRight(line, " \r"), "#")
		if !continued {
			before, _, _ := strings.Cut(line, "=")
			recipe = strings.HasPrefix(line, "\t") || strings.Contains(strings.TrimSuffix(before, ":"), ":")
		}
		continued = strings.HasSuffix(line, `\`)
		switch word, _, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "ifeq", "ifneq", "ifdef", "ifndef", "define":
			nested++
		case "endif", "endef":
			nested--
		}
		for _, match := range makeDefine().FindAllStringSubmatch(line, -1) {
			flag := flagOf(match[1], Source{file, i + 1})
			if nested > 0 || recipe {
				flag.value = undecidedValue
			}
			flags = append(flags, flag)
		}
	}
	return flags
}
