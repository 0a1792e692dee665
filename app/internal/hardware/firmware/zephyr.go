package firmware

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// zephyrFiles are those that builds are made of. They may be anywhere in a project.
type zephyrFiles struct {
	// boards are .dts files, shields their overlays, and apps the folders of applications.
	boards, shields, apps []string
	// lists are ZMK's build.yaml files, which say which shield goes on which board.
	lists []string
}

// zephyrBuild is a board, or the name of one that is not in the project, with overlays.
type zephyrBuild struct {
	dir, variant, board, revision string
	files                         []string
}

var (
	// zephyrChip finds the SoC in the name of an included file, or of a board.
	zephyrChip     = plain.Pattern(`nrf\d\d[lh]?\d{2,3}|stm32[a-z]+\d[0-9a-z]*|rp2[03]\d0|esp32(?:[chps]\d)?|sam[cdelr]\d\d|ch32v\d{3}|efr32[a-z]+\d+`)
	zephyrModules  = strings.NewReplacer("rpi_pico2", "rp2350", "rpi_pico_", "rp2040_", "nice_nano", "nrf52840", "xiao_ble", "nrf52840", "nucleo_", "stm32")
	zephyrRevision = plain.Pattern(`^(\d+(_\d+){0,2}|[A-Z])$`)
	zephyrHost     = plain.Pattern(`^(native_|qemu_|unit_testing|.*_bsim)`)
)

func stemOf(path string) string { return design.Stem(filepath.Base(path)) }

// filesWith lists a folder's files of one extension.
func (p *project) filesWith(dir, extension string) (paths []string) {
	entries, _ := p.files.List(dir)
	for _, entry := range entries {
		if !entry.IsDir() && filepath.Ext(entry.Name()) == extension && !design.Generated(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// readYAML leaves value as it is, where the file is absent or broken: the build is then listed without it.
func (p *project) readYAML(path string, value any) {
	if content, err := p.text(path); err == nil {
		_ = yaml.Unmarshal([]byte(content), value)
	}
}

// revisions lists a board once for each revision, which board.yml names or else an overlay does.
func (p *project) revisions(dts string) (builds []zephyrBuild) {
	dir, board := filepath.Dir(dts), stemOf(dts)
	var about struct {
		Board struct {
			Revision struct{ Revisions []struct{ Name string } }
		}
	}
	p.readYAML(filepath.Join(dir, "board.yml"), &about)
	var names []string
	for _, revision := range about.Board.Revision.Revisions {
		names = append(names, revision.Name)
	}
	for _, overlay := range p.filesWith(dir, ".overlay") {
		if name, ok := strings.CutPrefix(stemOf(overlay), board+"_"); ok && zephyrRevision().MatchString(name) && about.Board.Revision.Revisions == nil {
			names = append(names, strings.ReplaceAll(name, "_", "."))
		}
	}
	for _, name := range names {
		b := zephyrBuild{dir, board + "@" + name, board, strings.ReplaceAll(name, ".", "_"), []string{dts}}
		builds = append(builds, b.with(p.existing(filepath.Join(dir, board+"_"+b.revision+".overlay"))...))
	}
	if builds == nil {
		return []zephyrBuild{{dir: dir, variant: board, board: board, files: []string{dts}}}
	}
	return builds
}

func (p *project) existing(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return !p.files.Has(path) })
}

func (b zephyrBuild) with(overlays ...string) zephyrBuild {
	b.files = slices.Concat(b.files, overlays)
	return b
}

// isFor says whether a name, such as an overlay's, means this board. Either may have the SoC after the board's own name.
func (b zephyrBuild) isFor(name string) bool {
	return name == b.board || strings.HasPrefix(name, b.board+"_") && zephyrChip().FindString(name) == name[len(b.board)+1:] ||
		strings.HasPrefix(b.board, name+"_") && zephyrChip().MatchString(b.board[len(name):])
}

// builds puts applications' overlays and shields on their boards. A board that gets none is a build by itself.
func (z zephyrFiles) builds(p *project) (builds []zephyrBuild) {
	var boards []zephyrBuild
	for _, dts := range z.boards {
		boards = append(boards, p.revisions(dts)...)
	}
	covered := map[int]bool{}
	for _, app := range z.apps {
		overlays := slices.Concat(p.filesWith(filepath.Join(app, "boards"), ".overlay"), p.filesWith(app, ".overlay"))
		general, taken := p.existing(filepath.Join(app, "app.overlay")), map[string]bool{}
		for i, b := range boards {
			var own []string
			for _, overlay := range overlays {
				if b.isFor(strings.TrimSuffix(stemOf(overlay), "_"+b.revision)) {
					own, taken[overlay] = append(own, overlay), true
				}
			}
			if own == nil { // Zephyr reads app.overlay only for a board that has no overlay of its own
				own = general
			}
			if b.dir = app; len(own) > 0 {
				builds, covered[i] = append(builds, b.with(own...)), true
			}
		}
		for _, overlay := range overlays {
			name := stemOf(overlay)
			if name == "app" && boards == nil {
				builds = append(builds, zephyrBuild{dir: app, variant: name, files: []string{overlay}})
			} else if forBoard := filepath.Dir(overlay) != app || zephyrChip().MatchString(name); forBoard && !taken[overlay] && !zephyrHost().MatchString(name) {
				builds = append(builds, zephyrBuild{dir: app, variant: name, board: name, files: []string{overlay}})
			}
		}
	}
	mounts := z.mounts(p)
	for _, shield := range z.shields {
		dir, name := filepath.Dir(shield), stemOf(shield)
		b := zephyrBuild{dir: dir, variant: name, board: mounts[name]}
		if i := slices.IndexFunc(boards, func(board zephyrBuild) bool { return board.isFor(b.board) }); i >= 0 {
			b.files, covered[i] = boards[i].files, true
		}
		builds = append(builds, b.with(shield).with(p.existing(filepath.Join(dir, "boards", b.board+".overlay"))...))
	}
	for i, b := range boards {
		if !covered[i] {
			builds = append(builds, b)
		}
	}
	return builds
}

// mounts gives the board that each shield is built for.
func (z zephyrFiles) mounts(p *project) map[string]string {
	mounts := map[string]string{}
	for _, path := range z.lists {
		var list struct {
			Board, Shield []string
			Include       []struct{ Board, Shield string }
		}
		p.readYAML(path, &list)
		if len(list.Board) == 1 {
			list.Include = append(list.Include, struct{ Board, Shield string }{list.Board[0], strings.Join(list.Shield, " ")})
		}
		for _, build := range list.Include {
			for _, shield := range strings.Fields(build.Shield) {
				mounts[shield] = cmp.Or(mounts[shield], strings.Join(strings.FieldsFunc(build.Board, func(r rune) bool { return r == '/' }), "_"))
			}
		}
	}
	return mounts
}

// zephyrTarget reads the build at once, since its includes are what name the chip. It also reports whether
// this is firmware at all: Linux has devicetrees too, and many overlays are about memory alone.
func (p *project) zephyrTarget(b zephyrBuild) (target Target, isFirmware bool) {
	c := newPreprocessor(p)
	c.foreign = func(string) bool { return false }
	for dir := filepath.Dir(b.files[0]); whole.Within(p.dir, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		c.includes = append(c.includes, filepath.Join(dir, "dts"), filepath.Join(dir, "dts", "arm"), filepath.Join(dir, "dts", "common"), filepath.Join(dir, "include"))
	}
	tree, err := loadDevicetree(c, b.files)
	chip := cmp.Or(zephyrChip().FindString(strings.Join(c.missing, " ")), zephyrChip().FindString(b.board), zephyrChip().FindString(zephyrModules.Replace(b.board+"_")))
	family := chip
	tree.root.each(func(n *dtNode) {
		if n.prop("psels") != nil || strings.HasPrefix(strings.Join(n.strings("compatible"), ""), "nordic,nrf") {
			family = cmp.Or(family, "nrf")
		}
	})
	whole := filepath.Ext(b.files[0]) == ".dts"
	var reading Reading
	if err == nil {
		reading = readDevicetree(tree, family, whole)
	}
	if len(reading.Assignments)+len(reading.Unresolved) > maxStatements {
		reading, err = Reading{}, say.Errorf("%s assigns more than %d pins", p.name(b.files[0]), maxStatements)
	}
	target = Target{Dir: p.name(b.dir), Variant: b.variant, Style: "Zephyr", Board: b.board, Chip: strings.Replace(strings.ToUpper(chip), "NRF", "nRF", 1)}
	target.Read = func() (Reading, error) { return reading, err }
	if dir := filepath.Dir(b.files[0]); whole {
		return target, chip != "" || len(p.existing(filepath.Join(dir, "board.yml"), filepath.Join(dir, "Kconfig.board"))) > 0
	}
	return target, err != nil || len(reading.Assignments)+len(reading.Unresolved) > 0
}
