package checks

import (
	"archive/zip"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

const headerBytes = 2048

var gerberFile, drillFile, positionFile = say.Plain("Gerber"), say.F("drill"), say.F("position")

// fabFile is a file for the fab, loose or in a zip.
type fabFile struct {
	kind say.Text
	name string
	// place is its folder or zip.
	place string
	// board and function are what a Gerber says of itself: main, and Copper,L1,Top.
	board, function string
	// file is the one on disk, and modified its date. made is the earlier of that and its own date, if it is dated.
	file           string
	made, modified time.Time
	dated          bool
}

// fabReader knows manufacturing files by their content, since every plugin names them differently.
type fabReader struct{ extension, attribute, position *regexp.Regexp }

func newFabReader() fabReader {
	return fabReader{
		extension: regexp.MustCompile(`(?i)\.(gbr|ger|pho|g[tb][ls]|gko|gml|gm\d+|g[lp]?\d+|drl|xln|exc|txt|pos|csv)$`),
		attribute: regexp.MustCompile(`TF\.(\w+),([^*\r\n]+)`),
		position:  regexp.MustCompile(`(?i)(pos|mid|center)[ _-]?x.*(pos|mid|center)[ _-]?y|(Footprint|Module) positions`),
	}
}

func (r fabReader) read(file string) []fabFile {
	zipped := strings.EqualFold(filepath.Ext(file), ".zip")
	if !zipped && !r.extension.MatchString(file) {
		return nil
	}
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	if !zipped {
		header, _ := disk.Head(file, headerBytes)
		return r.identify(file, filepath.Dir(file), filepath.Base(file), header, info.ModTime())
	}
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil
	}
	defer archive.Close()
	var found []fabFile
	for _, entry := range archive.File {
		if !r.extension.MatchString(entry.Name) {
			continue
		}
		if content, err := entry.Open(); err == nil {
			header, _ := io.ReadAll(io.LimitReader(content, headerBytes))
			content.Close()
			found = append(found, r.identify(file, file, path.Base(entry.Name), header, info.ModTime())...)
		}
	}
	return found
}

func (r fabReader) identify(file, place, name string, header []byte, modified time.Time) []fabFile {
	f, text := fabFile{place: place, name: name, file: file, made: modified, modified: modified}, string(header)
	for _, match := range r.attribute.FindAllStringSubmatch(text, -1) {
		switch match[1] {
		case "ProjectId":
			f.board, _, _ = strings.Cut(match[2], ",")
		case "FileFunction":
			f.function = match[2]
		case "CreationDate":
			// Copying or zipping an old plot does not make it new.
			made, err := time.Parse(time.RFC3339, match[2])
			if f.dated = err == nil; f.dated && made.Before(f.made) {
				f.made = made
			}
		}
	}
	gerber := strings.Contains(text, "%FS")
	switch {
	case strings.HasPrefix(text, "M48") || strings.Contains(text, "\nM48") || gerber && strings.Contains(f.function, "Plated"):
		f.kind = drillFile
	case gerber && strings.HasPrefix(f.function, "Component"), !gerber && r.position.MatchString(text):
		f.kind = positionFile
	case gerber && !strings.HasPrefix(f.function, "Drillmap"):
		f.kind = gerberFile
	default:
		return nil
	}
	return []fabFile{f}
}

// owner returns the board that the file was made from: one that it names, and of
// those the nearest. A file that could be either of two boards' belongs to neither.
func (f fabFile) owner(boards []design.Board) (owner design.Board) {
	generic := true
	for _, word := range strings.FieldsFunc(strings.ToLower(design.Stem(f.name)), func(r rune) bool { return strings.ContainsRune("-_. 0123456789", r) }) {
		generic = generic && strings.Contains(" pos position positions cpl pnp pick and place placement centroid xy all both top bottom front back jlc jlcpcb drill pth npth f b in cu edge cuts outline ", " "+word+" ")
	}
	words := func(text string) string {
		return "-" + strings.NewReplacer("_", "-", " ", "-", ".", "-").Replace(strings.ToLower(text)) + "-"
	}
	best := 0
	for _, b := range boards {
		name := filepath.Base(design.Stem(b.PCB))
		score := 1
		switch {
		case f.board != "" && design.Squash(f.board) == design.Squash(name):
			score = 1 << 30
		case f.board != "" && !strings.Contains(f.board, `\`):
			// It names another board. A backslash is an escape for a name that is not ASCII.
			continue
		case strings.Contains(words(design.Stem(f.name)), words(name)):
			score = len(name) << 12
		case !generic:
			continue
		}
		dir := filepath.Dir(b.PCB)
		if design.Within(dir, f.place) {
			score++
		}
		for !design.Within(dir, f.place) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
		if score += 2 * len(dir); score > best {
			best, owner = score, b
		} else if score == best {
			owner = design.Board{}
		}
	}
	return owner
}
