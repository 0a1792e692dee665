package changes

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"fanout/app/internal/tools/files"
	"fanout/helpers/tool"
)

const (
	// batch is how many folders are listed between two looks at the limits.
	batch = 128
	// saveAfter is how many files are read before the index is worth storing at once.
	saveAfter = 500
)

// scanner builds the tree of the project as it is now.
type scanner struct {
	*Tracker
	started time.Time
	// blaming is set if there are runs to answer for what it finds.
	blaming bool
	fenced  []string
}

// visit is a file to read or a folder to list, with its node from the last scan, if any.
type visit struct {
	path     string
	old, now *node
	rules    files.Ignores
}

// scan brings the tree up to date, and attributes the differences to the runs.
func (t *Tracker) scan(ctx context.Context) {
	if t.tree == nil {
		t.tree = t.loadTree()
	}
	s := scanner{Tracker: t, started: time.Now(), blaming: len(t.runs) > 0}
	// Without a store, changes are still listed.
	_ = t.store.prepare()
	for _, dir := range t.private {
		if resolved, err := filepath.EvalSymlinks(dir); dir != "" && err == nil {
			s.fenced = append(s.fenced, resolved)
		}
	}
	tree, stale := s.walk(ctx)
	if ctx.Err() != nil {
		return
	}
	s.read(ctx, stale)
	if s.blaming {
		t.attribute(t.withoutWritten(compare(t.tree, tree), tree))
	}
	clear(t.written)
	t.store.sweep(t.tree, tree)
	t.tree = tree
	t.store.finish(t.limits.kept)
	if t.unsaved >= saveAfter {
		t.saveTree()
	}
}

// withoutWritten measures the files that Fanout wrote from what it wrote.
func (t *Tracker) withoutWritten(found []tool.Change, tree *node) []tool.Change {
	found = slices.DeleteFunc(found, func(c tool.Change) bool {
		_, written := t.written[c.Path]
		return written
	})
	for _, name := range slices.Sorted(maps.Keys(t.written)) {
		now, known := tree.lookup(name)
		if info, err := os.Lstat(t.full(name)); !now.exists() && err == nil && !info.IsDir() {
			continue // the file system spells its name in another case
		}
		if known && now != t.written[name] && !unread(now.hash) {
			found = append(found, change(name, t.written[name], now))
		}
	}
	return found
}

// walk goes breadth first, so that the limits cut off the deepest folders.
func (s *scanner) walk(ctx context.Context) (tree *node, stale []visit) {
	tree = &node{Stamp: stamp{Mode: fs.ModeDir}}
	queue, room := []visit{{path: s.project, old: s.tree, now: tree}}, s.limits.entries
	for len(queue) > 0 && room > 0 && ctx.Err() == nil && time.Since(s.started) < s.limits.time {
		folders := queue[:min(len(queue), batch)]
		queue = queue[len(folders):]
		found := make([][]visit, len(folders))
		inParallel(len(folders), func(i int) { found[i] = s.list(folders[i], room) })
		for i, folder := range folders {
			if len(folder.now.Children) > room {
				folder.now.Known, folder.now.Children = false, nil
				continue
			}
			room -= len(folder.now.Children)
			for _, v := range found[i] {
				if v.now.folder() {
					queue = append(queue, v)
				} else {
					stale = append(stale, v)
				}
			}
		}
	}
	return tree, stale
}

// list fills in a folder that has at most room names, and returns those that need a visit.
func (s *scanner) list(folder visit, room int) (next []visit) {
	dir, err := os.OpenFile(folder.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	var entries []fs.DirEntry
	for err == nil && len(entries) <= room {
		var more []fs.DirEntry
		more, err = dir.ReadDir(room + 1)
		entries = append(entries, more...)
	}
	if err != io.EOF {
		return nil
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	rules := folder.rules
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" || e.Name() == ".git" }) {
		rules = rules.Enter(folder.path)
	}
	sameRules := folder.old != nil && folder.old.judged && slices.Equal(folder.old.rules, rules)
	now, stampOf := folder.now, stamper(dir)
	now.Known, now.judged, now.rules, now.Children = true, true, rules, make([]*node, 0, len(entries))
	for _, entry := range entries {
		name := entry.Name()
		if name == ".git" || strings.HasPrefix(name, files.TempPrefix) || name[0] == '~' && strings.HasSuffix(name, ".lck") {
			continue
		}
		old := folder.old.child(name)
		alike := old != nil && old.folder() == entry.IsDir()
		ignored := alike && old.ignored
		if !alike || !sameRules {
			ignored = rules.Match(filepath.Join(folder.path, name), entry.IsDir())
		}
		if ignored && s.blaming && old != nil && old.Known {
			// A command cannot hide what it does to a file by also ignoring it.
			ignored, now.judged = false, false
		}
		if ignored {
			now.Children = append(now.Children, &node{Name: name, Stamp: stamp{Mode: entry.Type()}, ignored: true})
			continue
		}
		stamp, err := stampOf(entry)
		switch {
		case errors.Is(err, fs.ErrNotExist), err == nil && stamp.Mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
		case err != nil:
			now.Children = append(now.Children, &node{Name: name})
		case old != nil && old.Known && !old.folder() && old.Stamp == stamp && !old.Racy && (old.Held || s.blaming || !s.fits(stamp.Size)):
			now.Children = append(now.Children, old)
		default:
			v := visit{filepath.Join(folder.path, name), old, &node{Name: name, Stamp: stamp}, rules}
			if now.Children = append(now.Children, v.now); !slices.Contains(s.fenced, v.path) {
				next = append(next, v)
			}
		}
	}
	return next
}

func (s *scanner) fits(size int64) bool {
	return size <= s.limits.file && s.store.baselineSize+size <= s.limits.baseline
}

// read hashes files and copies them to the baseline, the smallest first, so that the limits leave out the fewest.
func (s *scanner) read(ctx context.Context, stale []visit) {
	slices.SortFunc(stale, func(a, b visit) int { return cmp.Compare(a.now.Stamp.Size, b.now.Stamp.Size) })
	room, deadline := s.limits.baseline-s.store.baselineSize, time.Now().Add(s.limits.time)
	// What a command has changed is worth keeping even if the baseline is full.
	var spare int64
	if s.blaming {
		spare = s.limits.baseline
	}
	totals, total := make([]int64, len(stale)), int64(0)
	for i, v := range stale {
		if v.old == nil || !v.old.Held || v.old.Stamp != v.now.Stamp {
			total += v.now.Stamp.Size
		}
		totals[i] = total
	}
	inParallel(len(stale), func(i int) {
		old, n := stale[i].old, stale[i].now
		n.Known, n.Hash = true, n.Stamp.standIn()
		if s.blaming && old != nil && old.Hash == n.Hash {
			return
		}
		if n.Stamp.Size <= s.limits.file && totals[i] <= room+spare && ctx.Err() == nil && time.Now().Before(deadline) {
			if content, err := contentAt(stale[i].path, n.Stamp.Mode, s.limits.file); err == nil {
				n.Hash, n.Racy = tool.Hash(content), n.Stamp.racy(s.started)
				n.Held = s.store.hold(n.Hash, content) == nil
				return
			}
		}
		if old != nil && old.Known && old.Stamp == n.Stamp {
			n.Hash, n.Held, n.Racy = old.Hash, old.Held, old.Racy
		}
	})
	s.unsaved += len(stale)
	for i, v := range stale {
		// The sweep drops these from the baseline, after any Change has pinned them.
		v.now.Held = v.now.Held && totals[i] <= room
	}
}

var errTooLarge = errors.New("it is too large to keep")

// contentAt returns a file's bytes, or a link's target.
func contentAt(path string, mode fs.FileMode, limit int64) ([]byte, error) {
	if mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(path)
		return []byte(target), err
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|noFollow, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(content)) > limit {
		return nil, errTooLarge
	}
	return content, err
}

func inParallel(n int, do func(i int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0), 8) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	group.Wait()
}
