package checks

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/program"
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

var (
	fabExtension   = regexp.MustCompile(`(?i)\.(gbr|ger|pho|g[tb][ls]|gko|gml|gm\d+|g[lp]?\d+|drl|xln|exc|txt|pos|csv)$`)
	attribute      = regexp.MustCompile(`TF\.(\w+),([^*\r\n]+)`)
	positionHeader = regexp.MustCompile(`(?i)(pos|mid|center)[ _-]?x.*(pos|mid|center)[ _-]?y|(Footprint|Module) positions`)
)

// readFabFiles knows manufacturing files by their content, since every plugin names them differently.
func readFabFiles(file string) (found []fabFile) {
	zipped := strings.EqualFold(filepath.Ext(file), ".zip")
	if !zipped && !fabExtension.MatchString(file) {
		return nil
	}
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	if !zipped {
		header, _ := disk.Head(file, headerBytes)
		return identify(file, filepath.Dir(file), filepath.Base(file), header, info.ModTime())
	}
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil
	}
	defer archive.Close()
	for _, entry := range archive.File {
		if !fabExtension.MatchString(entry.Name) {
			continue
		}
		if content, err := entry.Open(); err == nil {
			header, _ := io.ReadAll(io.LimitReader(content, headerBytes))
			content.Close()
			found = append(found, identify(file, file, path.Base(entry.Name), header, info.ModTime())...)
		}
	}
	return found
}

func identify(file, place, name string, header []byte, modified time.Time) []fabFile {
	f, text := fabFile{place: place, name: name, file: file, made: modified, modified: modified}, string(header)
	for _, match := range attribute.FindAllStringSubmatch(text, -1) {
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
	case gerber && strings.HasPrefix(f.function, "Component"), !gerber && positionHeader.MatchString(text):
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

// age is how a manufacturing file stands to its board.
type age int

const (
	fresh age = iota
	// committed is fresh as far as git's history can tell.
	committed
	// undated was copied along with the board, which hides which came first.
	undated
	stale
)

// copyTime is how far apart the files of one copy or unpacking are taken to be written.
const copyTime = 5 * time.Second

// disk has the files for the fab, whose dates no revision or edit has.
var disk *design.Files

// ageOf goes by dates, except where a checkout or a copy, not a save, gave the board its own.
func ageOf(ctx context.Context, env program.Environ, f fabFile, board string, saved time.Time) age {
	// A Gerber's own date has whole seconds.
	if !f.made.Before(saved.Truncate(time.Second)) {
		return fresh
	}
	commit, at := lastCommit(ctx, env, board)
	if commit == "" {
		copied := !f.dated || f.modified.Sub(f.made) > copyTime
		if copied && saved.Sub(f.modified).Abs() < copyTime {
			return undated
		}
		return stale
	}
	// A checkout comes after the commit, so an earlier date is that of a true save.
	if saved.Before(at) || !isAsCommitted(ctx, env, board) {
		return stale
	}
	if f.made.After(at) {
		return fresh
	}
	if plotted, _ := lastCommit(ctx, env, f.file); plotted != "" && isAsCommitted(ctx, env, f.file) {
		if later, err := env.Git(ctx, filepath.Dir(board), "rev-list", "-1", plotted+"..HEAD", "--", filepath.Base(board)); err == nil && len(later) == 0 {
			return committed
		}
	}
	return stale
}

// lastCommit returns "" for a file that git does not know.
func lastCommit(ctx context.Context, env program.Environ, path string) (id string, at time.Time) {
	out, _ := env.Git(ctx, filepath.Dir(path), "rev-list", "-1", "--timestamp", "HEAD", "--", filepath.Base(path))
	stamp, id, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	return id, time.Unix(seconds, 0)
}

// isAsCommitted compares the bytes itself, since git status would run the repository's filters.
func isAsCommitted(ctx context.Context, env program.Environ, path string) bool {
	stored, err := env.Git(ctx, filepath.Dir(path), "cat-file", "blob", "HEAD:./"+filepath.Base(path))
	data, unread := disk.Read(path)
	if err != nil || unread != nil {
		return false
	}
	if bytes.HasPrefix(stored, []byte("version https://git-lfs")) {
		return bytes.Contains(stored, fmt.Appendf(nil, "sha256:%x", sha256.Sum256(data)))
	}
	return bytes.Equal(bytes.ReplaceAll(stored, []byte("\r"), nil), bytes.ReplaceAll(data, []byte("\r"), nil))
}
