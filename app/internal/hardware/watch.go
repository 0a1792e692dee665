package hardware

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/partdata"
	"fanout/helpers/tool"
)

const (
	// lookEvery is how soon a saved file is noticed. A project so large that this would take over a hundredth of a core is looked at less often.
	lookEvery, lookAtLeastEvery = 250 * time.Millisecond, 3 * time.Second
	// settled is the age at which a file's time and size can stand for its content.
	settled = 2 * time.Second
)

var (
	// supporting matches the files beside a design that checks read: library tables, Zener's manifests and what is sent to a fab.
	supporting = regexp.MustCompile(`(?i)(-lib-table|/pcb\.(toml|sum)|\.(zip|gbr|gbx|gbrjob|ger|pho|g[tb][lsop]|gko|gml|gm\d+|g[lp]?\d+l?|drl|xln|exc|pos))$`)
	// firmwareMark matches the files that make a folder a firmware. Its other files are watched once they have been read.
	firmwareMark = regexp.MustCompile(`(?i)(/(platformio\.ini|prj\.conf|keyboard\.json)|\.(ioc|ino|dts|overlay))$`)
	// partsTable goes by the name, or the folder's, so that a log of measurements does not keep the results out of date.
	partsTable = regexp.MustCompile(`(?i)(bom|部品表|pos|cpl|place|pnp|gerber|drill|fab)[^/]*(/[^/]*)?\.(csv|tsv|xlsx|txt)$`)
)

// Watch gives a project's electronics a revision, which moves whenever a file that a result may rest on changes, appears
// or goes. It polls, because editors save by replacing files, in folders that come and go, but only while somebody waits.
type Watch struct {
	bench    *Workbench
	mu       sync.Mutex
	revision int64
	files    map[string]sighting
	folders  map[string]folder
	// read has the files that results have rested on, whatever their names and places.
	read map[string]bool
}

type sighting struct {
	info fs.FileInfo
	// hash is kept while a second save could have the same time and size.
	hash string
}

type folder struct {
	// info is nil while a second change could have the same time.
	info           fs.FileInfo
	files, folders []string
}

// NewWatch starts from the time, so that a revision of another process is never current.
func NewWatch(bench *Workbench) *Watch {
	return &Watch{bench: bench, revision: time.Now().UnixMicro(), read: map[string]bool{}}
}

// Revision looks at the files now.
func (w *Watch) Revision() int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	files, folders, moved := make(map[string]sighting, len(w.files)), make(map[string]folder, len(w.folders)), false
	look := func(path string) {
		if now, changed := w.files[path].again(path); now.info != nil {
			files[path], moved = now, moved || changed
		}
	}
	var enter func(dir string)
	enter = func(dir string) {
		folders[dir] = w.list(dir)
		for _, path := range folders[dir].files {
			look(path)
		}
		for _, path := range folders[dir].folders {
			enter(path)
		}
	}
	enter(w.bench.Dir)
	for path := range w.read {
		if _, done := files[path]; !done {
			look(path)
		}
	}
	if moved || len(files) != len(w.files) {
		w.revision++
	}
	w.files, w.folders = files, folders
	return w.revision
}

func isYoung(info fs.FileInfo) bool { return time.Since(info.ModTime()).Abs() < settled }

func isSame(a, b fs.FileInfo) bool {
	return a != nil && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b)
}

// again looks at a file once more. A sighting with a hash alone is compared by that.
func (old sighting) again(path string) (now sighting, changed bool) {
	info, err := os.Stat(path)
	if err != nil {
		return now, true
	}
	now.info = info
	young, hash := isYoung(info), ""
	if young || old.hash != "" {
		data, _ := (*design.Files)(nil).Read(path) // one that cannot be read is empty
		if hash = tool.Hash(data); young {
			now.hash = hash
		}
	}
	if old.hash != "" {
		return now, hash != old.hash
	}
	return now, !isSame(old.info, info)
}

// list reads a folder only if it has changed. It follows no link to another.
func (w *Watch) list(dir string) (listed folder) {
	info, err := os.Stat(dir)
	if err != nil {
		return listed
	} else if isSame(w.folders[dir].info, info) {
		return w.folders[dir]
	} else if !isYoung(info) {
		listed.info = info
	}
	cards := w.bench.absolute(partdata.CardFolder)
	settings := filepath.Dir(cards)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		name, extension := "/"+w.bench.Name(path), strings.ToLower(filepath.Ext(path))
		switch {
		case path == settings || path == cards:
			listed.folders = append(listed.folders, path)
		case dir == settings || dir == cards:
			if extension == ".toml" {
				listed.files = append(listed.files, path)
			}
		case design.Generated(entry.Name()):
		case entry.IsDir():
			listed.folders = append(listed.folders, path)
		// A .kicad_prl holds only what KiCad's window shows.
		case isDesign(path) && extension != ".kicad_prl", supporting.MatchString(name), firmwareMark.MatchString(name), partsTable.MatchString(name):
			listed.files = append(listed.files, path)
		}
	}
	return listed
}

// Wait returns the revision when it is no longer the given one, or when ctx ends.
func (w *Watch) Wait(ctx context.Context, since int64) int64 {
	for {
		start := time.Now()
		if now := w.Revision(); now != since {
			return now
		}
		select {
		case <-ctx.Done():
			return since
		case <-time.After(min(max(lookEvery, 100*time.Since(start)), lookAtLeastEvery)):
		}
	}
}

// Steady does some work until the files have stood still during it, so that all of its result is of one revision, which
// it returns. Work that a save overtakes is cancelled. Whatever files it reads are watched from then on.
func (w *Watch) Steady(ctx context.Context, work func(context.Context) error) (revision int64, err error) {
	for {
		before := w.Revision()
		within, cancel := context.WithCancel(ctx)
		go func() {
			w.Wait(within, before)
			cancel()
		}()
		result, err := evidence.Gather(w.bench.Disk, w.bench.Dir, func(ctx context.Context) (tool.Result, error) { return tool.Result{}, work(ctx) })(within)
		cancel()
		if w.follow(result.Evidence); w.Revision() == before || ctx.Err() != nil {
			return before, err
		}
	}
}

func (w *Watch) follow(read []tool.Evidence) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, file := range read {
		path := w.bench.absolute(file.Source)
		if _, known := w.files[path]; !known && !w.read[path] {
			w.files[path], w.read[path] = sighting{hash: file.Hash}, true
		}
	}
}
