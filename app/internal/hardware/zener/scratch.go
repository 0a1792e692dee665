package zener

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/evidence"
)

const maxCopy = 2 << 30

// scratchRun is a run of pcb on a copy of a workspace. pcb keeps caches and
// lock data beside the source, and reading a design must not change it.
type scratchRun struct {
	output
	version string
	// root is the workspace, and copy where its copy was.
	root, copy string
}

// restore makes the paths in pcb's words those of the real workspace.
func (r scratchRun) restore(text string) string { return strings.ReplaceAll(text, r.copy, r.root) }

// owns reports whether a location is in the workspace's own files, and not in the standard library or a package.
func (r scratchRun) owns(location string) bool {
	path := strings.TrimPrefix(location, r.copy+string(filepath.Separator))
	first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	return path != "" && !filepath.IsAbs(path) && first != ".pcb" && first != "vendor"
}

// runOnCopy runs "pcb command FILE flags…".
func (p *PCB) runOnCopy(ctx context.Context, project string, b Board, command string, flags ...string) (r scratchRun, err error) {
	path, err := p.locate()
	if err != nil {
		return r, err
	}
	if _, err := readFile(b.File); err != nil {
		return r, err
	}
	temp, err := os.MkdirTemp("", "fanout-zener-")
	if err != nil {
		return r, err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	r = scratchRun{root: workspace(project, b.File)}
	// pcb reports resolved paths, and macOS reaches its temporary folder by a link.
	if r.copy, err = filepath.EvalSymlinks(temp); err != nil {
		return r, err
	}
	evidence.File(ctx, b.File)
	noteSources(ctx, r.root)
	if err := copyTree(ctx, r.root, r.copy); err != nil {
		return r, fmt.Errorf("copying %s for pcb: %w", r.root, err)
	}
	file, err := filepath.Rel(r.root, b.File)
	if err != nil {
		return r, err
	}
	if r.version, err = p.versionIn(ctx, path, r.copy); err != nil {
		return r, err
	}
	r.output, err = p.run(ctx, path, r.copy, append([]string{command, fileArgument(filepath.ToSlash(file))}, flags...)...)
	if r.failure != nil {
		r.failure = errors.New(r.restore(r.failure.Error()))
	}
	return r, err
}

// workspace returns the nearest folder above file whose manifest has
// [workspace], or else the project's.
func workspace(project, file string) string {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if readManifest(filepath.Join(dir, manifestName)).Workspace != nil {
			return dir
		}
	}
	if rel, err := filepath.Rel(project, file); err == nil && filepath.IsLocal(rel) {
		return project
	}
	return filepath.Dir(file)
}

// noteSources records a workspace's own source files as evidence, since only pcb knows which of them a board loads.
func noteSources(ctx context.Context, root string) {
	if !evidence.Wanted(ctx) {
		return
	}
	top := root + string(filepath.Separator)
	// What cannot be read is reported by the copy.
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != top && holdsNoBoards(entry.Name()):
			return filepath.SkipDir
		case isZen(path) || entry.Name() == manifestName:
			evidence.File(ctx, path)
		}
		return ctx.Err()
	})
}

func copyTree(ctx context.Context, from, to string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	var total int64
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err = cmp.Or(err, ctx.Err()); err != nil || path == from {
			return err
		}
		target := filepath.Join(to, strings.TrimPrefix(path, from))
		switch name := entry.Name(); {
		case entry.IsDir() && (path == to || slices.Contains([]string{".git", ".pio", ".venv", "node_modules"}, name) || strings.HasSuffix(name, "-backups")):
			return filepath.SkipDir
		case entry.IsDir():
			return os.Mkdir(target, 0o700)
		case entry.Type()&fs.ModeSymlink != 0:
			return copyLink(path, target, from, to)
		case entry.Type().IsRegular():
			size, err := copyFile(path, target)
			if total += size; total > maxCopy {
				return fmt.Errorf("it holds more than %d GB; give the board a folder of its own, with [workspace] in its pcb.toml", maxCopy>>30)
			}
			return err
		}
		return nil
	})
}

// copyLink keeps a link within the workspace inside the copy, and drops one that dangles.
func copyLink(link, target, from, to string) error {
	resolved, err := filepath.EvalSymlinks(link)
	if err != nil {
		return nil
	}
	if rel, err := filepath.Rel(from, resolved); err == nil && filepath.IsLocal(rel) {
		resolved = filepath.Join(to, rel)
	}
	return os.Symlink(resolved, target)
}

func copyFile(from, to string) (int64, error) {
	in, err := os.Open(from)
	if err != nil {
		return 0, err
	}
	defer func() { _ = in.Close() }()
	out, err := os.Create(to)
	if err != nil {
		return 0, err
	}
	size, err := io.CopyN(out, in, maxCopy+1)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return size, errors.Join(err, out.Close())
}
