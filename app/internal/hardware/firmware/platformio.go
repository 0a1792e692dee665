package firmware

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// maxOptions is how many bytes the options of one environment may come to, and maxEnvironments how many of those a project may have.
const (
	maxOptions      = 256 << 10
	maxEnvironments = 1000
)

// pioConfig is a platformio.ini with its extra_configs. An option's value is its lines, each with its place.
type pioConfig struct {
	p        *project
	dir      string
	sections map[string]map[string][]token
	envs     []string
	// spent is how much one environment's options have come to, since they may refer to each other in a circle.
	spent int
}

// platformioTargets lists the environments of a platformio.ini, with those of default_envs first.
func platformioTargets(p *project, iniPath string) (targets []Target) {
	ini := &pioConfig{p: p, dir: filepath.Dir(iniPath), sections: map[string]map[string][]token{}}
	err := ini.load(iniPath)
	for _, pattern := range ini.list("platformio", "extra_configs") {
		for _, path := range ini.glob(pattern) {
			err = cmp.Or(err, ini.load(path))
		}
	}
	if err == nil && len(ini.envs) == 0 {
		err = say.Errorf("%s has no [env:NAME] section", p.name(iniPath))
	} else if len(ini.envs) > maxEnvironments {
		err = say.Errorf("%s has more than %d environments", p.name(iniPath), maxEnvironments)
	}
	if err != nil {
		return []Target{{Dir: p.name(ini.dir), Style: "PlatformIO", Read: func() (Reading, error) { return Reading{}, err }}}
	}
	defaults := ini.list("platformio", "default_envs")
	for _, first := range []bool{true, false} {
		for _, env := range ini.envs {
			if ini.spent = 0; slices.Contains(defaults, env) == first && ini.one("env:"+env, "platform") != "native" {
				targets = append(targets, ini.target(env))
			}
		}
	}
	return targets
}

var pioComment = plain.Pattern(`^\s*[#;].*|\s[#;].*`)

func (ini *pioConfig) load(path string) error {
	content, err := ini.p.text(path)
	file, section, key, keyIndent := ini.p.name(path), "", "", 0
	for i, raw := range strings.Split(content, "\n") {
		line := strings.TrimSpace(pioComment().ReplaceAllString(raw, ""))
		indent, cut := len(raw)-len(strings.TrimLeft(raw, " \t")), strings.IndexAny(line, "=:")
		switch {
		case line == "":
			continue
		case key != "" && indent > keyIndent:
		case line[0] == '[' && strings.Contains(line, "]"):
			section, key = line[1:strings.LastIndexByte(line, ']')], ""
			if ini.sections[section] == nil {
				ini.sections[section] = map[string][]token{}
				if env, ok := strings.CutPrefix(section, "env:"); ok {
					ini.envs = append(ini.envs, env)
				}
			}
			continue
		case cut <= 0 || section == "":
			return say.Errorf("%s, line %d: expected a [section] or an option such as board = uno", file, i+1)
		default:
			key, keyIndent, line = strings.ToLower(strings.TrimSpace(line[:cut])), indent, strings.TrimSpace(line[cut+1:])
			ini.sections[section][key] = nil
		}
		ini.sections[section][key] = append(ini.sections[section][key], token{Source: Source{file, i + 1}, text: line})
	}
	return err
}

// glob lists the files that fit a pattern.
func (ini *pioConfig) glob(pattern string) (found []string) {
	base, rest := doublestar.SplitPattern(strings.ReplaceAll(pattern, `\`, "/"))
	dir := ini.folder(base)
	ini.p.files.Walk(dir, func(path string, entry fs.DirEntry) bool {
		name := design.Relative(dir, path)
		if fits, _ := doublestar.Match(rest, name); fits && !entry.IsDir() {
			found = append(found, path)
		}
		return strings.Contains(rest, "**") || strings.Count(name, "/") < strings.Count(rest, "/")
	})
	return found
}

// raw finds an option in a section, in those that it extends, of which the last comes first, or in [env].
func (ini *pioConfig) raw(section, key string) []token {
	queue, met := []string{section}, map[string]bool{}
	if strings.HasPrefix(section, "env:") {
		queue = []string{"env", section}
	}
	for len(queue) > 0 {
		name := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; met[name] {
			continue
		} else if lines, ok := ini.sections[name][key]; ok {
			return lines
		}
		met[name], queue = true, append(queue, pioList(ini.sections[name]["extends"])...)
	}
	return nil
}

var pioReference = plain.Pattern(`\$\{([^.}]+)\.([^}]+)\}`)

// option is an option's lines with ${section.key} filled in. What cannot be, such as ${sysenv.X}, stays.
func (ini *pioConfig) option(section, key string) []token {
	return ini.fill(section, ini.raw(section, key))
}

func (ini *pioConfig) fill(this string, lines []token) (out []token) {
	for _, line := range lines {
		if ini.spent += 1 + len(line.text); ini.spent > maxOptions {
			return nil
		}
		done, current := 0, token{Source: line.Source}
		for _, at := range pioReference().FindAllStringSubmatchIndex(line.text, -1) {
			section, key := line.text[at[2]:at[3]], line.text[at[4]:at[5]]
			if section == "this" {
				section = this
			}
			value := ini.raw(section, strings.ToLower(key))
			if key == "__env__" {
				value = []token{{text: strings.TrimPrefix(this, "env:")}}
			}
			if ini.spent += 500; value == nil || ini.spent > maxOptions {
				continue
			}
			current.text, done = current.text+line.text[done:at[0]], at[1]
			value = ini.fill(this, value)
			if len(value) == 1 && !strings.HasPrefix(value[0].text, "-D") {
				current.text += value[0].text
			} else {
				out, current = append(append(out, current), value...), token{Source: line.Source}
			}
		}
		current.text += line.text[done:]
		out = append(out, current)
	}
	return out
}

func pioList(lines []token) (items []string) {
	for _, line := range lines {
		for item := range strings.SplitSeq(line.text, ",") {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

func (ini *pioConfig) list(section, key string) []string { return pioList(ini.option(section, key)) }
func (ini *pioConfig) one(section, key string) string {
	return strings.Join(ini.list(section, key), ",")
}

// folder is a folder that the file names, which is never outside the project.
func (ini *pioConfig) folder(name string) string {
	for _, prefix := range []string{"$PROJECT_DIR", "${PROJECT_DIR}", "${platformio.project_dir}"} {
		name = strings.TrimPrefix(name, prefix)
	}
	if dir := filepath.Join(ini.dir, strings.ReplaceAll(name, `\`, "/")); whole.Within(ini.p.dir, dir) {
		return dir
	}
	return ini.dir
}

func (ini *pioConfig) target(env string) Target {
	section := "env:" + env
	src := ini.folder(cmp.Or(ini.one("platformio", "src_dir"), "src"))
	include := ini.folder(cmp.Or(ini.one("platformio", "include_dir"), "include"))
	frameworks := ini.list(section, "framework")
	b := cBuild{p: ini.p, dir: src, includes: []string{include, src}, arduino: slices.Contains(frameworks, "arduino"),
		chip: ini.one(section, "board_build.mcu"), board: ini.one(section, "board")}
	b.setPlatform(ini.one(section, "platform"))
	b.addFlags(ini, slices.Concat(ini.option(section, "build_flags"), ini.option(section, "build_src_flags"), ini.option(section, "src_build_flags")))
	for _, word := range pioWords(ini.option(section, "build_unflags")) {
		b.flags = slices.DeleteFunc(b.flags, func(f cFlag) bool {
			return word.text == "-D"+f.name || word.text == "-D"+f.name+"="+f.value
		})
	}
	dirs := []string{src, include}
	if filter := cmp.Or(ini.one(section, "build_src_filter"), ini.one(section, "src_filter")); filter != "" {
		b.compiles = pioFilter(src, filter)
		for _, rule := range pioRule().FindAllStringSubmatch(filter, -1) {
			if base, _ := doublestar.SplitPattern(rule[2] + "/*"); rule[1] == "+" && strings.HasPrefix(base, "..") {
				dirs = append(dirs, ini.folder(path.Join(design.Relative(ini.dir, src), base)))
			}
		}
	}
	libs, circular := ini.folder(cmp.Or(ini.one("platformio", "lib_dir"), "lib")), ini.spent > maxOptions
	return Target{Dir: ini.p.name(ini.dir), Variant: env, Style: "PlatformIO", Chip: b.chip, Board: b.board, Read: func() (Reading, error) {
		if circular {
			return Reading{}, say.Errorf("the options of the environment %s refer to each other in a circle, or come to more than %d kB", env, maxOptions>>10)
		}
		b := b
		tree := b.survey(dirs...)
		// The project's own libraries, which have no manifest, may hold its header of pins.
		for name, paths := range b.survey(libs).headers {
			if tree.headers[name] == nil && len(tree.sources) > 0 {
				tree.headers[name] = paths
			}
		}
		if b.flags = slices.Clip(b.flags); slices.Contains(frameworks, "espidf") {
			b.readKconfig(tree.kconfigs, filepath.Join(ini.dir, "sdkconfig."+env), filepath.Join(ini.dir, "sdkconfig.defaults"))
		}
		return b.read(tree)
	}}
}

var (
	pioWord   = plain.Pattern(`(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^\s"'\\])+`)
	pioQuotes = strings.NewReplacer(`\"`, `"`, `"`, "", "'", "")
)

// pioWords splits flags as a shell does, and joins an option such as -D to its value.
func pioWords(lines []token) (words []token) {
	for _, line := range lines {
		for _, word := range pioWord().FindAllString(line.text, -1) {
			if word = pioQuotes.Replace(word); slices.Contains([]string{"-D", "-U", "-I", "-include"}, textAt(words, len(words)-1)) {
				words[len(words)-1].text += word
			} else {
				words = append(words, token{Source: line.Source, text: word})
			}
		}
	}
	return words
}

func (b *cBuild) addFlags(ini *pioConfig, lines []token) {
	for _, word := range pioWords(lines) {
		if header, ok := strings.CutPrefix(word.text, "-include"); ok {
			if path := ini.folder(strings.TrimSpace(header)); b.p.files.Has(path) {
				b.first = append(b.first, path)
			}
			continue
		}
		switch option, value := word.text[:min(2, len(word.text))], strings.TrimSpace(word.text[min(2, len(word.text)):]); option {
		case "-D":
			b.flags = append(b.flags, flagOf(value, word.Source))
		case "-U":
			b.flags = slices.DeleteFunc(b.flags, func(f cFlag) bool { return f.name == value })
		case "-I":
			b.includes = append(b.includes, ini.folder(value))
		default:
			// A command's output, or a variable of the user's, may hold any flag.
			b.open = b.open || strings.HasPrefix(option, "!") || option == "${"
		}
	}
}

var pioRule = plain.Pattern(`([+-])<([^>]*)>`)

// pioFilter is build_src_filter: the last rule that fits a file, or a folder above it, holds.
func pioFilter(src, filter string) func(string) bool {
	rules := pioRule().FindAllStringSubmatch(filter, -1)
	return func(file string) bool {
		// A filter that starts from another's, which is not set, starts from the default: all files.
		in := strings.Contains(filter, "${")
		name, _ := filepath.Rel(src, file)
		for _, rule := range rules {
			// A star does not reach out of the folder of sources.
			pattern := path.Clean(strings.ReplaceAll(rule[2], `\`, "/"))
			if fits, _ := doublestar.Match(strings.TrimPrefix(pattern+"/**", "./"), filepath.ToSlash(name)); fits && strings.HasPrefix(pattern, "..") == strings.HasPrefix(name, "..") {
				in = rule[1] == "+"
			}
		}
		return in
	}
}
