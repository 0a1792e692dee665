package changes

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"fanout/helpers/tool"
)

// syncedPins is how many files of one scan are synced one by one. More would hold up the command's result.
const syncedPins = 64

var errNotKept = errors.New("its content is not kept, as the file was unreadable or past the limits on what Fanout stores")

// store has contents under their hashes. The baseline mirrors the project as
// last scanned, and kept has what a Change refers to.
type store struct {
	dir string

	// mu guards the baseline while a scan reads files side by side.
	mu           sync.Mutex
	baseline     map[string]int64
	baselineSize int64
	// uses counts the nodes that hold each content. The next sweep looks at the suspects.
	uses     map[string]int
	suspects []string

	// fresh lists what the present operation has added to kept.
	fresh []string
	// keptSize is unknown while zero.
	keptSize int64
}

func (s *store) inBaseline(hash string) string { return filepath.Join(s.dir, "baseline", hash) }
func (s *store) inKept(hash string) string     { return filepath.Join(s.dir, "kept", hash) }

func (s *store) prepare() error {
	return errors.Join(os.MkdirAll(s.inBaseline(""), 0o700), os.MkdirAll(s.inKept(""), 0o700))
}

func listing(dir string) (infos []fs.FileInfo) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	return infos
}

func (s *store) listBaseline() {
	s.baseline, s.uses = map[string]int64{}, map[string]int{}
	for _, info := range listing(s.inBaseline("")) {
		s.baseline[info.Name()] = info.Size()
		s.baselineSize += info.Size()
		s.suspects = append(s.suspects, info.Name())
	}
}

// holds goes by the size too, since a crash can cut short a file that was not synced.
func (s *store) holds(hash string, size int64) bool {
	held, ok := s.baseline[hash]
	return ok && held == size
}

func (s *store) hold(hash string, content []byte) error {
	size := int64(len(content))
	s.mu.Lock()
	held := s.holds(hash, size)
	s.mu.Unlock()
	if held {
		return nil
	}
	if err := writeBlob(s.inBaseline(hash), content, false); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.baselineSize += size - s.baseline[hash]
	s.baseline[hash], s.suspects = size, append(s.suspects, hash)
	return nil
}

// sweep drops from the baseline what the project no longer has.
func (s *store) sweep(old, now *node) {
	recount := func(n *node, by int) {
		if n != nil && n.Held {
			s.uses[n.Hash] += by
			s.suspects = append(s.suspects, n.Hash)
		}
	}
	pair("", old, now, func(_ string, old, now *node) bool {
		recount(old, -1)
		recount(now, 1)
		return true
	})
	for _, hash := range s.suspects {
		if s.uses[hash] == 0 {
			_ = os.Remove(s.inBaseline(hash))
			s.baselineSize -= s.baseline[hash]
			delete(s.baseline, hash)
			delete(s.uses, hash)
		}
	}
	s.suspects = nil
}

// keep stores a content durably.
func (s *store) keep(hash string, content []byte) error {
	path := s.inKept(hash)
	info, err := os.Stat(path)
	if err == nil && info.Size() == int64(len(content)) && touch(path) == nil {
		return syncFile(path)
	}
	if err := s.prepare(); err != nil {
		return err
	}
	if err := writeBlob(path, content, true); err != nil {
		return err
	}
	s.fresh = append(s.fresh, hash)
	return nil
}

// pin keeps a content that the baseline has. If it cannot, undo will say so.
func (s *store) pin(hash string) {
	path := s.inKept(hash)
	if _, held := s.baseline[hash]; hash == "" || touch(path) == nil || !held {
		return
	}
	if os.Link(s.inBaseline(hash), path) != nil {
		if content, err := s.get(hash); err != nil || writeBlob(path, content, false) != nil {
			return
		}
	}
	_ = touch(path)
	if s.fresh = append(s.fresh, hash); len(s.fresh) <= syncedPins {
		_ = syncFile(path)
	}
}

// flush makes the new names in kept durable, on systems that can sync a folder.
func (s *store) flush() {
	if dir, err := os.Open(s.inKept("")); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
}

// abandon drops what was kept for a write that did not happen.
func (s *store) abandon() {
	for _, hash := range s.fresh {
		_ = os.Remove(s.inKept(hash))
	}
	s.fresh = nil
}

// finish ends an operation. Past the limit, the contents longest unused go.
func (s *store) finish(limit int64) {
	fresh := s.fresh
	if s.fresh = nil; len(fresh) == 0 {
		return
	}
	if s.keptSize > 0 {
		for _, hash := range fresh {
			if info, err := os.Stat(s.inKept(hash)); err == nil {
				s.keptSize += info.Size()
			}
		}
		if s.keptSize <= limit {
			return
		}
	}
	infos := listing(s.inKept(""))
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	s.keptSize = 0
	for _, info := range infos {
		if s.keptSize+info.Size() <= limit || os.Remove(s.inKept(info.Name())) != nil {
			s.keptSize += info.Size()
		}
	}
}

// get needs no lock, and checks what it returns against the hash.
func (s *store) get(hash string) ([]byte, error) {
	if hash == "" {
		return nil, nil
	}
	for _, path := range []string{s.inKept(hash), s.inBaseline(hash)} {
		if content, err := os.ReadFile(path); err == nil && tool.Hash(content) == hash {
			return content, nil
		}
	}
	return nil, errNotKept
}

func touch(path string) error { return os.Chtimes(path, time.Time{}, time.Now()) }

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func writeBlob(path string, content []byte, durable bool) error {
	temp, err := os.CreateTemp(filepath.Dir(path), "new-")
	if err != nil {
		return err
	}
	if _, err = temp.Write(content); err == nil && durable {
		err = temp.Sync()
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}
