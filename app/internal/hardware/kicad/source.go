package kicad

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"strconv"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/kicad/lock"
	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/say"
)

// projectFile is what is needed of a .kicad_pro.
type projectFile struct {
	Board struct {
		DesignSettings struct {
			Severities map[string]string `json:"rule_severities"`
		} `json:"design_settings"`
	}
	ERC struct {
		Severities map[string]string `json:"rule_severities"`
	}
	Schematic struct {
		Frame    string `json:"page_layout_descr_file"`
		Variants []struct{ Name string }
	}
	Pcbnew struct {
		Frame string `json:"page_layout_descr_file"`
	}
	Nets struct {
		Classes []struct {
			design.NetClass
			Nets []string
		}
		Patterns    []struct{ Netclass, Pattern string } `json:"netclass_patterns"`
		Assignments map[string]any                       `json:"netclass_assignments"`
	} `json:"net_settings"`
	Variables map[string]string `json:"text_variables"`
}

// readProject reads the files around a design. Without them KiCad applies other rules.
func readProject(b design.Board, read reader) (project projectFile, err error) {
	dir := filepath.Dir(stemOf(b))
	if b.Project != "" {
		data, err := read(b.Project)
		if err != nil {
			return project, err
		}
		// kicad-cli would fall back to its default rules without a word.
		var mismatch *json.UnmarshalTypeError
		if err := json.Unmarshal(withoutBOM(data), &project); err != nil && !errors.As(err, &mismatch) {
			return project, say.Errorf("%s is damaged, so the design's rules are unknown: %w", filepath.Base(b.Project), err)
		}
	}
	optional := []string{stemOf(b) + ".pro"}
	for _, frame := range []string{project.Schematic.Frame, project.Pcbnew.Frame} {
		if frame != "" {
			optional = append(optional, resolve(dir, anchor(frame, dir)))
		}
	}
	for _, name := range tableNames {
		optional = append(optional, filepath.Join(dir, name))
	}
	// To read a file is to put it in the copy.
	for _, path := range optional {
		_, _ = read(path)
	}
	return project, nil
}

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")) }

// parseFile reads a schematic or board, whose list starts with kind.
func parseFile(read reader, path, kind string) (*sexpr.Node, error) {
	name := filepath.Base(path)
	if isLegacy(path) {
		return nil, say.Errorf("%s is in the format of KiCad 5 or earlier; open it in a current KiCad and save it", name)
	}
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	root, err := sexpr.Parse(data)
	switch {
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		err = say.Errorf("%s is a Git LFS pointer; run git lfs pull", name)
	case bytes.Contains(data, []byte("\n<<<<<<< ")):
		err = say.Errorf("%s is damaged: it holds an unresolved merge conflict", name)
	case errors.Is(err, sexpr.ErrTooMany):
		err = say.Errorf("%s is too large: %w", name, err)
	case err != nil:
		err = say.Errorf("%s is damaged: %w", name, err)
	case root.Head() != kind:
		err = say.Errorf("%s is damaged: it does not start with (%s", name, kind)
	}
	return root, err
}

func headerValue(data []byte, name string) string {
	if match := regexp.MustCompile(`\(` + name + `\s+"?([\d.]+)`).FindSubmatch(data[:min(len(data), 1024)]); match != nil {
		return string(match[1])
	}
	return ""
}

func withFormat(path string, data []byte) say.Text {
	if version := headerValue(data, "version"); version != "" {
		return say.F("%s (file format %s)", filepath.Base(path), version)
	}
	return say.Plain(filepath.Base(path))
}

// tooNew explains a file that failed to load, if a later KiCad wrote it.
func tooNew(p install, path string, data []byte) error {
	by := say.F("a newer KiCad")
	// Formats are dates. KiCad N comes out by March of the year 2016+N, with its format fixed.
	if writer := headerValue(data, "generator_version"); majorOf(writer) > p.major() {
		by = say.Plain("KiCad " + writer)
	} else if int(number(headerValue(data, "version"))) <= (2016+p.major())*10000+400 {
		return nil
	}
	return say.Errorf("%s was saved by %s and is newer than the installed kicad-cli %s; install a newer KiCad, or set FANOUT_KICAD_CLI to its kicad-cli", withFormat(path, data), by, p.version)
}

// Unsaved warns of the sheets and boards among some files that KiCad has open.
func Unsaved(b design.Board, paths ...string) []say.Text {
	var open []string
	for _, path := range paths {
		if ext := filepath.Ext(path); b.Files == nil && (ext == ".kicad_sch" || ext == ".kicad_pcb") && lock.Own(path) != "" {
			open = append(open, filepath.Base(path))
		}
	}
	if len(open) == 0 {
		return nil
	}
	return []say.Text{say.F("KiCad has %s open (there is a lock file): unsaved edits were not seen.", design.Some(open, 5))}
}

func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}
