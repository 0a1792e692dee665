package secret

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// settled is the age at which a folder's time can stand for its entries.
const settled = 2 * time.Second

var (
	// passedOver hold git's objects, published packages and the system's own files.
	passedOver = []string{".git", "node_modules", "site-packages", "/proc", "/sys", "/dev"}
	// keyLike are the extensions of the files that a Finder looks into.
	keyLike = []string{"", ".pem", ".asc", ".crt", ".priv", ".txt", ".json", ".bak", ".old"}
)

// Finder lists the secrets below folders, ignored by git or not. It reads a folder again only once that has changed.
type Finder struct{ listings sync.Map }

type listing struct {
	modified time.Time
	folders  []string
	// suspects are the files whose names make them likely or possible secrets.
	suspects []*suspect
}

// suspect remembers a verdict on one version of a file.
type suspect struct {
	path string
	// named is set if its name makes it likely.
	named bool
	mu    sync.Mutex
	seen  time.Time
	key   bool
}

// Below returns the paths of the secrets in dir, at any depth. It enters no link.
func (f *Finder) Below(ctx context.Context, dir string) (paths []string) {
	found := f.list(dir)
	for _, each := range found.suspects {
		if each.holdsKey() {
			paths = append(paths, each.path)
		}
	}
	for _, folder := range found.folders {
		if ctx.Err() == nil {
			paths = append(paths, f.Below(ctx, folder)...)
		}
	}
	return paths
}

func (f *Finder) list(dir string) (found listing) {
	info, err := os.Stat(dir)
	if err != nil {
		return found
	}
	if known, ok := f.listings.Load(dir); ok && known.(listing).modified.Equal(info.ModTime()) {
		return known.(listing)
	}
	found.modified = info.ModTime()
	old := time.Since(found.modified) > settled
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.IsDir():
			if !slices.Contains(passedOver, entry.Name()) && !slices.Contains(passedOver, path) {
				found.folders = append(found.folders, path)
			}
		case entry.Type()&^fs.ModeSymlink != 0:
		case Path(path), slices.Contains(keyLike, strings.ToLower(filepath.Ext(path))):
			found.suspects = append(found.suspects, &suspect{path: path, named: Path(path)})
		}
	}
	if old && err == nil {
		f.listings.Store(dir, found)
	}
	return found
}

func (s *suspect) holdsKey() bool {
	info, err := os.Stat(s.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > headSize && !s.named {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.seen.Equal(info.ModTime()) {
		if s.key = s.named && File(s.path) || Content(head(s.path)); time.Since(info.ModTime()) > settled {
			s.seen = info.ModTime()
		}
	}
	return s.key
}
