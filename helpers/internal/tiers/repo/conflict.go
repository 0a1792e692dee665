package repo

import (
	"bytes"
	"encoding/gob"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// conflictsFile is in a worktree's git folder, as git forgets a conflict once its file is staged.
const conflictsFile = "fanout-conflicts"

var markerLine = regexp.MustCompile(`^(?:(?:<{7,}|>{7,}|\|{7,})(?: .*)?|={7})$`)

// Conflict is a merge that a Worker must resolve. Files are relative to the top of its worktree.
type Conflict struct{ Files []string }

func (c *Conflict) Error() string {
	return "merge conflict in " + strings.Join(c.Files, ", ") + "; resolve each file, leave no conflict markers, and stage it with git add or git rm"
}

// conflicted is what is known of a file from when its conflict was first seen.
type conflicted struct {
	// Blobs are its versions in the merge.
	Blobs []string
	// Lookalikes are lines of those versions that only look like markers.
	Lookalikes []string
	// Marked is set if git wrote markers, so that their removal shows that it is resolved.
	Marked bool
}

// conflict returns a *Conflict if any stands, staged and committed or not.
func (w *worktree) conflict() error {
	unmerged, record, known := w.unmerged(), filepath.Join(w.admin, conflictsFile), map[string]conflicted{}
	// Gob keeps file names that are not UTF-8. With no record, nothing is known.
	_ = gob.NewDecoder(bytes.NewReader(readRegular(record))).Decode(&known)
	for path, blobs := range unmerged {
		if !slices.Equal(known[path].Blobs, blobs) {
			known[path] = w.describe(path, blobs)
		}
	}
	var files []string
	for path, file := range known {
		if w.hasMarkers(path, file) || !file.Marked && unmerged[path] != nil {
			files = append(files, path)
		}
	}
	if len(files) == 0 {
		return nil
	}
	var data bytes.Buffer
	w.fail(gob.NewEncoder(&data).Encode(known))
	w.write(record, data.String())
	slices.Sort(files)
	return &Conflict{Files: files}
}

// unmerged gives the blobs of each file that the index has in conflict.
func (w *worktree) unmerged() map[string][]string {
	blobs := map[string][]string{}
	for _, entry := range w.git().list("ls-files", "--unmerged", "-z") {
		about, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 {
			blobs[path] = append(blobs[path], fields[1])
		}
	}
	return blobs
}

func (w *worktree) describe(path string, blobs []string) conflicted {
	file := conflicted{Blobs: blobs}
	if w.hasMarkers(path, file) {
		for _, blob := range blobs {
			file.Lookalikes = append(file.Lookalikes, markers(w.git().run("cat-file", "blob", blob))...)
		}
		file.Marked = w.hasMarkers(path, file)
	}
	return file
}

func (w *worktree) hasMarkers(path string, file conflicted) bool {
	text := string(readRegular(filepath.Join(w.path, path)))
	return slices.ContainsFunc(markers(text), func(line string) bool { return !slices.Contains(file.Lookalikes, line) })
}

func markers(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); markerLine.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines
}
