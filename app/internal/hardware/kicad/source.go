package kicad

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/kicad/lock"
	"fanout/app/internal/hardware/sexpr"
	"fanout/app/internal/tools/files"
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
	Variables map[string]string `json:"text_variables"`
}

// readProject reads the files around a design. Without them KiCad applies other rules.
func readProject(b Board) (contents, projectFile, error) {
	files, dir := contents{}, filepath.Dir(b.stem())
	var project projectFile
	if b.Project != "" {
		data, err := readFile(b.Project)
		if err != nil {
			return nil, project, err
		}
		// kicad-cli would fall back to its default rules without a word.
		var mismatch *json.UnmarshalTypeError
		if err := json.Unmarshal(withoutBOM(data), &project); err != nil && !errors.As(err, &mismatch) {
			return nil, project, fmt.Errorf("%s is damaged, so the design's rules are unknown: %w", filepath.Base(b.Project), err)
		}
		files[b.Project] = data
	}
	optional := []string{b.stem() + ".pro"}
	for _, frame := range []string{project.Schematic.Frame, project.Pcbnew.Frame} {
		if frame != "" {
			optional = append(optional, resolve(dir, anchor(frame, dir)))
		}
	}
	for _, name := range tableNames() {
		optional = append(optional, filepath.Join(dir, name))
	}
	for _, path := range optional {
		if data, err := readFile(path); err == nil {
			files[path] = data
		}
	}
	return files, project, nil
}

func readFile(path string) ([]byte, error) { return files.ReadFile(path, sexpr.MaxFile) }

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")) }

// parseFile reads a schematic or board, whose list starts with kind.
func parseFile(path, kind string) ([]byte, *sexpr.Node, error) {
	name := filepath.Base(path)
	if isLegacy(path) {
		return nil, nil, fmt.Errorf("%s is in the format of KiCad 5 or earlier; open it in a current KiCad and save it", name)
	}
	data, err := readFile(path)
	if err != nil {
		return nil, nil, err
	}
	root, err := sexpr.Parse(data)
	switch {
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		err = fmt.Errorf("%s is a Git LFS pointer; run git lfs pull", name)
	case bytes.Contains(data, []byte("\n<<<<<<< ")):
		err = fmt.Errorf("%s is damaged: it holds an unresolved merge conflict", name)
	case errors.Is(err, sexpr.ErrTooMany):
		err = fmt.Errorf("%s is too large: %w", name, err)
	case err != nil:
		err = fmt.Errorf("%s is damaged: %w", name, err)
	case root.Head() != kind:
		err = fmt.Errorf("%s is damaged: it does not start with (%s", name, kind)
	}
	return data, root, err
}

// layout is a board file with the files around it.
type layout struct {
	path    string
	root    *sexpr.Node
	files   contents
	project projectFile
}

// note records the files as evidence. The library tables are left out, as the libraries are.
func (files contents) note(ctx context.Context) {
	for path, data := range files {
		if !slices.Contains(tableNames(), filepath.Base(path)) {
			evidence.Saw(ctx, path, data)
		}
	}
}

// openLayout is readLayout, noting the files as evidence.
func openLayout(ctx context.Context, b Board) (*layout, error) {
	l, err := readLayout(b)
	if err == nil {
		l.files.note(ctx)
	}
	return l, err
}

func readLayout(b Board) (*layout, error) {
	if b.PCB == "" {
		return nil, fmt.Errorf("%s has no board file (%s.kicad_pcb)", b.Name, filepath.Base(b.stem()))
	}
	data, root, err := parseFile(b.PCB, "kicad_pcb")
	if err != nil {
		return nil, err
	}
	files, project, err := readProject(b)
	if err != nil {
		return nil, err
	}
	files[b.PCB] = data
	if rules, err := readFile(b.stem() + ".kicad_dru"); err == nil {
		files[b.stem()+".kicad_dru"] = rules
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &layout{path: b.PCB, root: root, files: files, project: project}, nil
}

func footprints(board *sexpr.Node) []*sexpr.Node {
	return append(board.Children("footprint"), board.Children("module")...)
}

// footprintText returns the Reference or Value, which before KiCad 8 was an fp_text.
func footprintText(footprint *sexpr.Node, name string) string {
	for _, text := range footprint.Children("fp_text") {
		if strings.EqualFold(text.Arg(0), name) {
			return text.Arg(1)
		}
	}
	return footprint.Property(name).Arg(1)
}

// copperLayers lists each layer's names, top first: KiCad's own, then the user's.
func copperLayers(board *sexpr.Node) [][2]string {
	var layers [][2]string
	if table := board.Child("layers"); table != nil {
		for _, layer := range table.Items {
			if slices.Contains([]string{"signal", "power", "mixed", "jumper"}, layer.Arg(1)) && (strings.HasSuffix(layer.Arg(0), ".Cu") || layer.Arg(2) == "" && number(layer.Head()) < 32) {
				layers = append(layers, [2]string{layer.Arg(0), cmp.Or(layer.Arg(2), layer.Arg(0))})
			}
		}
	}
	return layers
}

func headerValue(data []byte, name string) string {
	if match := regexp.MustCompile(`\(` + name + `\s+"?([\d.]+)`).FindSubmatch(data[:min(len(data), 1024)]); match != nil {
		return string(match[1])
	}
	return ""
}

func formatOf(data []byte) string {
	if version := headerValue(data, "version"); version != "" {
		return " (file format " + version + ")"
	}
	return ""
}

// tooNew explains a file that failed to load, if a later KiCad wrote it.
func tooNew(p program, path string, data []byte) string {
	writer := headerValue(data, "generator_version")
	// Formats are dates. KiCad N comes out by March of the year 2016+N, with its format fixed.
	laterFormat := int(number(headerValue(data, "version"))) > (2016+p.major())*10000+400
	if !laterFormat && majorOf(writer) <= p.major() {
		return ""
	}
	by := "a newer KiCad"
	if majorOf(writer) > p.major() {
		by = "KiCad " + writer
	}
	return fmt.Sprintf("%s%s was saved by %s and is newer than the installed kicad-cli %s; install a newer KiCad, or set FANOUT_KICAD_CLI to its kicad-cli", filepath.Base(path), formatOf(data), by, p.version)
}

// unsaved warns of files that KiCad has open.
func unsaved(read contents, exts ...string) []string {
	var open []string
	for _, path := range slices.Sorted(maps.Keys(read)) {
		if slices.Contains(exts, filepath.Ext(path)) && lock.Own(path) != "" {
			open = append(open, filepath.Base(path))
		}
	}
	if len(open) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("KiCad has %s open (there is a lock file): unsaved edits were not seen.", some(open, 5))}
}
