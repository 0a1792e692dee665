package firmware

import (
	"bytes"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/whole"
)

// Find lists each build of each firmware in a project. Dir and Variant together tell them apart.
func Find(ctx context.Context, files *design.Files, projectDir string, legacy text.Encoding) []Target {
	return (&project{ctx: ctx, files: files, dir: projectDir, legacy: legacy}).find(projectDir)
}

// Named lists the builds in files or folders that the user names, from the project's folder, even where Find does not look.
// Devicetree files make one build, in their order, and so do C files.
func Named(ctx context.Context, files *design.Files, projectDir string, legacy text.Encoding, names ...string) (targets []Target, err error) {
	p := &project{ctx: ctx, files: files, dir: projectDir, legacy: legacy}
	var trees, sources []string
	for _, name := range names {
		path := filepath.Join(projectDir, filepath.FromSlash(name))
		info, err := files.Stat(path)
		if err != nil || !whole.Within(projectDir, path) {
			return nil, say.Errorf("the project has no file or folder %s", name)
		}
		switch base, extension := filepath.Base(path), strings.ToLower(filepath.Ext(path)); {
		case info.IsDir():
			found := p.find(path)
			if len(found) == 0 {
				return nil, say.Errorf("%s holds no firmware that can be read", name)
			}
			targets = append(targets, found...)
		case extension == ".ioc":
			targets = append(targets, p.cubeMXTarget(path))
		case extension == ".ini":
			targets = append(targets, platformioTargets(p, path)...)
		case base == "info.json" || base == "keyboard.json":
			targets = append(targets, p.keyboardTargets(filepath.Dir(path))...)
		case extension == ".dts" || extension == ".dtsi" || extension == ".overlay":
			trees = append(trees, path)
		case isCode(base):
			sources = append(sources, path)
		default:
			return nil, say.Errorf("%s holds no firmware that can be read", name)
		}
	}
	var builds []zephyrBuild
	if len(trees) == 1 && filepath.Ext(trees[0]) == ".dts" {
		builds = p.revisions(trees[0])
	} else if trees != nil {
		builds = []zephyrBuild{{dir: filepath.Dir(trees[0]), board: stemOf(trees[0]), files: trees}}
	}
	for _, build := range builds {
		target, _ := p.zephyrTarget(build)
		targets = append(targets, target)
	}
	if sources != nil {
		targets = append(targets, p.statedIn(sources))
	}
	return targets, nil
}

// statedIn is what some C files say, when they are read with the rest of their folder.
func (p *project) statedIn(paths []string) Target {
	dir := filepath.Dir(paths[0])
	for slices.ContainsFunc(paths, func(path string) bool { return !whole.Within(dir, path) }) {
		dir = filepath.Dir(dir)
	}
	other := func(at Source) bool { return !slices.Contains(paths, filepath.Join(p.dir, at.File)) }
	target := sourceTarget(p, dir, paths...)
	read := target.Read
	target.Read = func() (Reading, error) {
		r, err := read()
		return Reading{
			slices.DeleteFunc(slices.Clone(r.Assignments), func(a Assignment) bool { return other(a.Source) }),
			slices.DeleteFunc(slices.Clone(r.Unresolved), func(u Unresolved) bool { return other(u.Source) }),
		}, err
	}
	return target
}

var (
	// foreignFolder matches the folders of SDKs, libraries, tests and build output.
	foreignFolder = plain.Pattern(`(?i)^(lib(s|raries|deps|opencm3|usb.*)?|vendor|third[-_]?party|3rd[-_]?party|extern(als?)?|_?dep(s|endencies)|submodules|` +
		`managed_components|middlewares?|cmsis.*|(.*[-_])?sdk([-_].*)?|esp-idf|(.*[-_])?tinyusb|freertos.*|mbed-os|chibios.*|lvgl|.*_(hal|stdperiph)_driver|` +
		`(unit[-_]?)?tests?|(cmake-)?build([-_].*)?|bazel-.*|sysbuild|twister-out.*|venv|site-packages)$`)
	// foreignMarks are in the top folders of SDKs and libraries, whatever those are called.
	foreignMarks = []string{"Kconfig.zephyr", "pico_sdk_init.cmake", "quantum", "library.properties", "library.json", "CMakeCache.txt"}
	cmakeProject = plain.Pattern(`(?im)^\s*project\s*\(`)
	// partFolder matches the folders that are a part of a program, and not its top.
	partFolder = plain.Pattern(`(?i)^(src|sources?|main|core|app|user|inc|include)$`)
)

// maxFolders is how many folders are searched, the shallowest first, and maxGlances how many C files are looked into for a sign of firmware.
const (
	maxFolders = 2000
	maxGlances = 500
)

// listing is what a folder holds, without the folders of others' code.
type listing struct{ folders, files []string }

// search gathers what one walk finds.
type search struct {
	*project
	targets []Target
	zephyr  zephyrFiles
	listed  map[string]listing
	glances int
}

// programs are the plain C programs in and below a folder.
type programs struct {
	dirs []string
	// loose says that there are sources that belong to none of them, and main that main.c is among those.
	loose, main bool
}

func (p *project) find(dir string) []Target {
	s := &search{project: p, listed: map[string]listing{}}
	s.list(dir)
	found := s.visit(dir, true, false)
	for _, build := range s.zephyr.builds(p) {
		if target, isFirmware := p.zephyrTarget(build); isFirmware {
			s.targets = append(s.targets, target)
		}
	}
	for _, dir := range found.dirs {
		s.program(dir)
	}
	if found.loose && len(s.targets) == 0 && !p.holds(dir, foreignMarks...) {
		s.program(dir)
	}
	builds := map[string]int{}
	for _, target := range s.targets {
		builds[target.Dir]++
	}
	for i, target := range s.targets {
		if builds[target.Dir] == 1 && (target.Style == "Zephyr" || target.Style == "STM32CubeMX") {
			s.targets[i].Variant = ""
		}
	}
	slices.SortStableFunc(s.targets, func(a, b Target) int { return text.Natural(a.Dir, b.Dir) })
	return s.targets
}

func (s *search) list(top string) {
	for queue := []string{top}; len(queue) > 0 && len(s.listed) < maxFolders && s.ctx.Err() == nil; queue = queue[1:] {
		var l listing
		foreign := false
		s.files.Walk(queue[0], func(path string, entry fs.DirEntry) bool {
			if foreign = foreign || slices.Contains(foreignMarks, entry.Name()); !entry.IsDir() {
				l.files = append(l.files, entry.Name())
			} else if !foreignFolder().MatchString(entry.Name()) {
				l.folders = append(l.folders, path)
			}
			return false
		})
		if foreign && queue[0] != top {
			l = listing{}
		}
		s.listed[queue[0]], queue = l, append(queue, l.folders...)
	}
}

// program lists a folder's C files if they assign pins, since only that tells firmware from a program for a PC.
func (s *search) program(dir string) {
	for _, target := range sourceTargets(s.project, dir) {
		plain := target.Style == "C"
		if plain && !s.speaksOfPins(dir) {
			return
		} else if target.Variant != "" { // which is read only if it is chosen
			s.targets = append(s.targets, target)
		} else if reading, err := target.Read(); len(reading.Assignments) > 0 || !plain && (err != nil || len(reading.Unresolved) > 0) {
			target.Read = func() (Reading, error) { return reading, err }
			s.targets = append(s.targets, target)
		}
	}
}

// firmwareSigns are words of which any C that assigns pins has one.
var firmwareSigns = []string{"GPIO", "gpio", "_PIN ", "_PIN\t", " PIN_", "pinMode", "Arduino.h", "mbed.h", "avr/io.h"}

// speaksOfPins looks at the start of the C files in and below a folder, which costs far less than reading them as C.
func (s *search) speaksOfPins(dir string) bool {
	for queue := []string{dir}; len(queue) > 0; queue = append(queue[1:], s.listed[queue[0]].folders...) {
		for _, name := range s.listed[queue[0]].files {
			if !isCode(name) || s.glances >= maxGlances {
				continue
			}
			s.glances++
			head, _ := s.files.Head(filepath.Join(queue[0], name), 16<<10)
			if slices.ContainsFunc(firmwareSigns, func(sign string) bool { return bytes.Contains(head, []byte(sign)) }) {
				return true
			}
		}
	}
	return false
}

// visit notes the firmware in a folder. Its C files are no firmware of their own if they are claimed by one above.
func (s *search) visit(dir string, top, claimed bool) (found programs) {
	folders, files, has := s.listed[dir].folders, s.listed[dir].files, map[string]bool{}
	for _, path := range slices.Concat(folders, files) {
		has[filepath.Base(path)] = true
	}
	if s.isKeyboard(dir, has) {
		s.targets = append(s.targets, s.qmkTargets(dir)...)
		return found
	}
	claimed = s.note(dir, files, has) || claimed
	before := len(s.targets) + len(s.zephyr.apps)
	for _, folder := range folders {
		below := s.visit(folder, false, claimed)
		found = programs{append(found.dirs, below.dirs...), found.loose || below.loose, found.main || below.main}
	}
	if claimed {
		return programs{}
	}
	found.loose = found.loose || slices.ContainsFunc(files, isCode)
	found.main = found.main || has["main.c"] || has["main.cc"] || has["main.cpp"]
	switch {
	case !found.loose:
	case len(s.targets)+len(s.zephyr.apps) > before: // they are the code of a firmware that is described further down
		found.loose, found.main = false, false
	case s.isProgram(dir, files):
		// Programs below it are its own parts, unless it has no main.c and they may be what it builds.
		if found.main || found.dirs == nil || slices.ContainsFunc(files, isCode) {
			found = programs{dirs: []string{dir}}
		}
	case found.main && (top || !partFolder().MatchString(filepath.Base(dir))):
		found = programs{dirs: []string{dir}}
	}
	return found
}

// note takes down the files that describe a firmware, and reports whether the folder's sources are that firmware's.
func (s *search) note(dir string, files []string, has map[string]bool) (claims bool) {
	for _, name := range files {
		switch path := filepath.Join(dir, name); {
		case strings.EqualFold(filepath.Ext(name), ".ioc"):
			s.targets, claims = append(s.targets, s.cubeMXTarget(path)), true
		case filepath.Ext(name) == ".dts":
			s.zephyr.boards = append(s.zephyr.boards, path)
		case filepath.Ext(name) == ".overlay" && has["Kconfig.shield"]:
			s.zephyr.shields = append(s.zephyr.shields, path)
		case name == "build.yaml":
			s.zephyr.lists = append(s.zephyr.lists, path)
		}
	}
	if has["prj.conf"] || has["app.overlay"] {
		s.zephyr.apps, claims = append(s.zephyr.apps, dir), true
	}
	if has["platformio.ini"] && !claims {
		s.targets, claims = append(s.targets, platformioTargets(s.project, filepath.Join(dir, "platformio.ini"))...), true
	}
	return claims || has["Kconfig"] && (has["boards"] || has["dts"] || has["zephyr"]) // a module of Zephyr's
}

// isProgram reports whether a folder is where a build starts.
func (s *search) isProgram(dir string, files []string) bool {
	return s.files.Has(filepath.Join(dir, ".cproject")) || slices.ContainsFunc(files, func(name string) bool {
		if name == "CMakeLists.txt" {
			content, _ := s.text(filepath.Join(dir, name))
			return cmakeProject().MatchString(content)
		}
		return strings.EqualFold(name, "Makefile") || isBazel(name) || name == "sdkconfig" || name == "sdkconfig.defaults" ||
			hasExtension(name, ".ino", ".uvproj", ".uvprojx", ".cproj", ".ewp", ".emproject")
	})
}
