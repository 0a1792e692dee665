package firmware

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// maxSources is how many C files a build may have.
const maxSources = 3000

// cFamily says what a bare number means as a pin.
type cFamily int

const (
	cUnknown cFamily = iota
	cGPIO            // Espressif and Raspberry Pi: 4 is GPIO4
	cNordic          // 37 is P1.05
	cAVR             // analogRead(0) is A0
)

// cFlag is a macro that the build defines.
type cFlag struct {
	Source
	name, value string
	// setting says that it is one of many of the SDK's, and so a pin only if it is used as one.
	setting bool
	// partial says that only some of the programs that a script builds may get it.
	partial bool
}

// cBuild is how a folder's C and C++ files are compiled.
type cBuild struct {
	p   *project
	dir string
	// includes are the folders of headers, and first the headers that precede every file.
	includes, first []string
	flags           []cFlag
	named           []string
	// loose are the flags with a pin's name that the build may or may not have.
	loose []cFlag
	// compiles, if set, says whether a source file is part of the build.
	compiles func(path string) bool
	// optional holds the names of the source files that CMake lists only under a condition.
	optional map[string]bool
	// open says that not all flags are known. Otherwise, maybe holds the names that the build may or may not define.
	open  bool
	maybe map[string]bool
	// undefined says of a name that looks like an SDK's that this build surely lacks it.
	undefined   []func(name string) bool
	family      cFamily
	arduino     bool
	chip, board string
}

// sourceTargets are the builds of a folder. A Pico SDK project that leaves its board to the command line has one for each of its own boards.
func sourceTargets(p *project, dir string) (targets []Target) {
	target := sourceTarget(p, dir)
	if target.Style == "Pico SDK" && target.Board == "" {
		cmake, _ := p.text(filepath.Join(dir, "CMakeLists.txt"))
		if m := picoBoards().FindStringSubmatch(cmake); m != nil && whole.Within(p.dir, filepath.Join(dir, m[1])) {
			for _, header := range p.filesWith(filepath.Join(dir, m[1]), ".h") {
				target := cBuild{p: p, dir: dir, board: stemOf(header)}.target()
				target.Variant = target.Board
				targets = append(targets, target)
			}
		}
	}
	return lo.Ternary(targets == nil, []Target{target}, targets)
}

var picoBoards = plain.Pattern(`(?m)^[^#\n]*PICO_BOARD_HEADER_DIRS\s+"?(?:\$\{\w+_DIR\})?([\w./-]*)`)

// sourceTarget is the build of the C and C++ files in and below a folder. Those that are named are read even if no other includes them.
func sourceTarget(p *project, dir string, named ...string) Target {
	return cBuild{p: p, dir: dir, named: named}.target()
}

func (b cBuild) target() Target {
	p, dir, style := b.p, b.dir, "C"
	entries, _ := p.files.List(dir)
	cmake, _ := p.text(filepath.Join(dir, "CMakeLists.txt"))
	switch {
	case slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isSketch(e.Name()) }):
		style, b.arduino = "Arduino", true
		b.compiles = func(path string) bool {
			return filepath.Dir(path) == dir || strings.HasPrefix(path, filepath.Join(dir, "src")+string(filepath.Separator))
		}
	case strings.Contains(cmake, "IDF_PATH") || strings.Contains(cmake, "idf_component_register"):
		style, b.family, b.chip = "ESP-IDF", cGPIO, idfTarget(p, dir)
	case strings.Contains(cmake, "pico_sdk_init") || strings.Contains(cmake, "pico_stdlib"):
		style, b.family = "Pico SDK", cGPIO
		variables := map[string]string{}
		cmakeFlags("", cmake, variables, map[string]bool{})
		b.board, b.chip = cmp.Or(b.board, variables["PICO_BOARD"]), variables["PICO_PLATFORM"]
	}
	return Target{Dir: p.name(dir), Style: style, Chip: b.chip, Board: b.board, Read: func() (Reading, error) {
		b := b
		tree := b.survey(dir)
		b.readScripts(tree.scripts)
		if style == "ESP-IDF" {
			b.readKconfig(tree.kconfigs, filepath.Join(dir, "sdkconfig"), filepath.Join(dir, "sdkconfig.defaults"))
		} else if header := tree.locate(b.board + ".h"); header != "" {
			b.first = []string{header}
		}
		return b.read(tree)
	}}
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

func isSketch(name string) bool { return hasExtension(name, ".ino") }
func isHeader(name string) bool { return hasExtension(name, ".h", ".hh", ".hpp", ".hxx") }
func isCode(name string) bool {
	return isHeader(name) || hasExtension(name, ".c", ".cc", ".cpp", ".cxx", ".ino")
}

// cTree is a firmware's own files.
type cTree struct {
	sources, scripts, kconfigs []string
	headers                    map[string][]string // by base name
}

// exampleFolder matches the folders whose programs are no part of the one above them.
var exampleFolder = plain.Pattern(`(?i)^(examples?|samples?|demos?|docs?|tools?)$`)

func (b *cBuild) survey(dirs ...string) cTree {
	tree, met := cTree{headers: map[string][]string{}}, map[string]bool{}
	for _, dir := range dirs {
		b.p.files.Walk(dir, func(path string, entry fs.DirEntry) bool {
			name := entry.Name()
			if met[path] {
				return false
			} else if met[path] = true; entry.IsDir() {
				// A folder with a build of its own is another firmware.
				return !foreignFolder().MatchString(name) && !exampleFolder().MatchString(name) && b.p.ctx.Err() == nil && len(tree.sources) <= maxSources &&
					!b.p.holds(path, append(foreignMarks, "platformio.ini", name+".ino")...)
			}
			switch {
			case isHeader(name):
				tree.headers[name] = append(tree.headers[name], path)
			case isCode(name):
				tree.sources = append(tree.sources, path)
			case strings.HasPrefix(name, "Kconfig"):
				tree.kconfigs = append(tree.kconfigs, path)
			case isCMake(name) || isMake(name):
				tree.scripts = append(tree.scripts, path)
			}
			return false
		})
	}
	return tree
}

// locate finds the header that an #include names, if only one fits.
func (t cTree) locate(name string) (found string) {
	for _, path := range t.headers[filepath.Base(name)] {
		if strings.HasSuffix(filepath.ToSlash(path), "/"+name) {
			if found != "" {
				return ""
			}
			found = path
		}
	}
	return found
}

// units lists the files to compile. A sketch's main file is first, and a folder of headers alone has those.
func (b *cBuild) units(tree cTree) []string {
	units := slices.DeleteFunc(slices.Clone(tree.sources), func(path string) bool { return b.compiles != nil && !b.compiles(path) })
	if len(tree.sources) == 0 && b.named == nil {
		for _, paths := range tree.headers {
			units = append(units, paths...)
		}
		slices.Sort(units)
	}
	if at := slices.Index(units, filepath.Join(b.dir, filepath.Base(b.dir)+".ino")); at > 0 {
		units = slices.Concat(units[at:at+1], units[:at], units[at+1:])
	}
	return append(units, b.named...)
}

var (
	cSDKName = plain.Pattern(`^(_|ARDUINO|ESP(32|8266|_)|IDF_|CONFIG_|SOC_|STM32|HAL_|NRF|PICO_|RASPBERRYPI_|TARGET_|CORE_TEENSY|TEENSY|SAM[DE]\d|CH32|USBCON$|F_CPU$|LED_BUILTIN$)`)
	cGuard   = plain.Pattern(`(?i)_(H|HPP|INCLUDED)_*$`)
)

// foreign reports whether something that is not read here may define a name.
func (b *cBuild) foreign(name string) bool {
	if b.maybe[name] {
		return true
	} else if cGuard().MatchString(name) || slices.ContainsFunc(b.undefined, func(lacks func(string) bool) bool { return lacks(name) }) {
		return false
	}
	// A pin's name under #ifndef is a default, which holds unless the build is seen to give another.
	return cSDKName().MatchString(name) || b.open && !namesPin(name)
}

func (b *cBuild) read(tree cTree) (Reading, error) {
	units := b.units(tree)
	if len(units) > maxSources {
		return Reading{}, say.Errorf("%s has more than %d source files", b.p.name(b.dir), maxSources)
	}
	r, c := b.compile(tree, units)
	if c.stopped && !b.open && c.err == nil {
		// The sources demand a flag that was not found, so there are flags that are not known.
		b.open = true
		r, c = b.compile(tree, units)
	}
	if c.err != nil {
		return Reading{}, c.err
	}
	for _, header := range c.missing {
		b.recognise(header)
	}
	if slices.ContainsFunc(c.defined, func(m *macro) bool { return strings.HasPrefix(m.name, "PICO_DEFAULT_") }) {
		b.family = cGPIO
	}
	r.findUses()
	r.noteLoose(b.loose)
	return r.reading(), b.p.ctx.Err()
}

// compile preprocesses each file. A header is read once, and its macros stay; a source file's go with it.
func (b *cBuild) compile(tree cTree, units []string) (*cReader, *preprocessor) {
	c, r := newPreprocessor(b.p), newCReader(b)
	c.includes, c.locate = b.includes, tree.locate
	for _, flag := range b.flags {
		c.define(flag.name, flag.value, flag.Source)
	}
	if slices.ContainsFunc(units, func(path string) bool { return filepath.Ext(path) != ".c" }) {
		c.define("__cplusplus", "201703L", Source{})
	}
	flags := slices.Clone(c.defined)
	for i, path := range slices.Concat(b.first, units) {
		if i == len(b.first) {
			c.foreign = b.foreign
		}
		before := len(c.defined)
		if b.optional[filepath.Base(path)] {
			c.branches = []*branch{{}}
		}
		code, err := c.read(path)
		if c.leave(0); c.err != nil {
			break
		} else if err != nil {
			r.unread = append(r.unread, Unresolved{Source{b.p.name(path), 1}, filepath.Base(path), say.Of(err)})
		}
		for _, m := range c.defined[before:] {
			r.addMacro(c, m)
		}
		for _, m := range c.defined[before:] {
			if c.macros[m.name] == m && i >= len(b.first) && m.File == b.p.name(path) && !isSketch(path) && len(tree.sources) > 0 {
				delete(c.macros, m.name)
			}
		}
		r.addCode(code)
	}
	settings := map[string]bool{}
	for _, flag := range b.flags {
		settings[flag.name] = flag.setting
	}
	for _, m := range flags {
		if d := r.addMacro(c, m); d != nil {
			d.flag, d.quiet = true, d.quiet || settings[m.name]
		}
	}
	return r, c
}

var (
	cGPIOHeader   = plain.Pattern(`^(pico/|hardware/(gpio|pio|i2c|spi|uart|pwm|adc)\.h|driver/(gpio|i2c|spi_master|uart|ledc|adc|rtc_io|i2s)\.h|esp_|ESP32|ESP8266)`)
	cNordicHeader = plain.Pattern(`^(hal/)?nrfx?[_.]`)
)

// recognise learns the platform from an SDK's header.
func (b *cBuild) recognise(header string) {
	switch {
	case header == "Arduino.h":
		b.arduino = true
	case b.family != cUnknown || b.board != "":
	case cGPIOHeader().MatchString(header):
		b.family = cGPIO
	case cNordicHeader().MatchString(header):
		b.family = cNordic
	case strings.HasPrefix(header, "avr/") && header != "avr/pgmspace.h":
		b.family = cAVR
	}
}
