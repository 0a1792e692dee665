package zener

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/evidence"
	"fanout/helpers/say"
)

const maxCopy = 2 << 30

// scratchRun is a run of pcb on a copy of a workspace. pcb keeps caches and
// lock data beside the source, and reading a design must not change it.
type scratchRun struct {
	output
	version string
	// root is the workspace, and copy where its copy was.
	root, copy string
	copied     int64
}

// restore makes the paths in pcb's words those of the real workspace.
func (r scratchRun) restore(text string) string { return strings.ReplaceAll(text, r.copy, r.root) }

// owns reports whether a location is in the workspace's own files, and not in the standard library or a package.
func (r scratchRun) owns(location string) bool {
	path := strings.TrimPrefix(location, r.copy+string(filepath.Separator))
	first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	return path != "" && !filepath.IsAbs(path) && first != cacheFolder && first != vendorFolder
}

// runOnCopy runs "pcb command FILE flags…".
func (p *PCB) runOnCopy(ctx context.Context, b design.Board, command string, flags ...string) (r scratchRun, err error) {
	path, err := p.locate()
	if err != nil {
		return r, err
	}
	if _, err := opener(b)(b.Zen); err != nil {
		return r, err
	}
	temp, err := os.MkdirTemp("", "fanout-zener-")
	if err != nil {
		return r, err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	r = scratchRun{root: workspace(b)}
	// pcb reports resolved paths, and macOS reaches its temporary folder by a link.
	if r.copy, err = filepath.EvalSymlinks(temp); err != nil {
		return r, err
	}
	if err := r.copyFolder(ctx, b.Files, r.root); err != nil {
		return r, say.Errorf("copying %s for pcb: %w", r.root, err)
	}
	file, err := filepath.Rel(r.root, b.Zen)
	if err != nil {
		return r, err
	}
	if r.version, err = p.versionIn(ctx, path, r.copy); err != nil {
		return r, err
	}
	r.output, err = p.run(ctx, path, r.copy, append([]string{command, fileArgument(filepath.ToSlash(file))}, flags...)...)
	if r.failure != nil {
		r.failure = say.Errorf("%s", say.Of(r.failure).Map(r.restore))
	}
	return r, err
}

// workspace returns the nearest folder above a board whose manifest has
// [workspace], or else the project's.
func workspace(b design.Board) string {
	project, file := projectOf(b), b.Zen
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if readManifest(b.Files, filepath.Join(dir, manifestName)).Workspace != nil {
			return dir
		}
	}
	if design.Within(project, file) {
		return project
	}
	return filepath.Dir(file)
}

// copyFolder notes the workspace's own source files as evidence, since only pcb knows which of them a board loads.
func (r *scratchRun) copyFolder(ctx context.Context, files *design.Files, dir string) error {
	entries, err := files.List(dir)
	for _, entry := range entries {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			break
		}
		path := filepath.Join(dir, entry.Name())
		name := design.Relative(r.root, path)
		switch target := filepath.Join(r.copy, name); {
		case entry.IsDir() && (path == r.copy || design.Generated(entry.Name()) && entry.Name() != cacheFolder):
		case entry.IsDir():
			if err = os.Mkdir(target, 0o700); err == nil {
				err = r.copyFolder(ctx, files, path)
			}
		// A link in a revision does not lead to the file on disk.
		case entry.Type().IsRegular() || files != nil && files.Has(path):
			err = r.copyFile(files, path, target)
		case entry.Type()&fs.ModeSymlink != 0:
			err = r.copyLink(path, target)
		}
		if (IsZen(name) || entry.Name() == manifestName) && r.owns(name) && files == nil {
			evidence.File(ctx, path)
		}
	}
	return err
}

// copyLink keeps a link within the workspace inside the copy, and drops one that dangles.
func (r *scratchRun) copyLink(link, target string) error {
	resolved, err := filepath.EvalSymlinks(link)
	if err != nil {
		return nil
	}
	if root, _ := filepath.EvalSymlinks(r.root); design.Within(root, resolved) {
		resolved = filepath.Join(r.copy, design.Relative(root, resolved))
	}
	return os.Symlink(resolved, target)
}

func (r *scratchRun) copyFile(files *design.Files, from, to string) error {
	in, err := files.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	size, err := io.Copy(out, io.LimitReader(in, maxCopy+1))
	if r.copied += size; r.copied > maxCopy {
		err = say.Errorf("it holds more than %d GB; give the board a folder of its own, with [workspace] in its pcb.toml", maxCopy>>30)
	}
	return errors.Join(err, out.Close())
}
