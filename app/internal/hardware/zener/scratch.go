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
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

const maxCopy = 2 << 30

// scratchRun is a run of pcb on a copy of a workspace. pcb keeps caches and
// lock data beside the source, and reading a design must not change it.
type scratchRun struct {
	version string
	// root is the workspace, and copy where its copy was.
	root, copy string
	copied     int64
	// stamps has pcb itself and all that was copied, by path. linksOut says that pcb could read more than that.
	stamps   map[string]string
	linksOut bool
}

// restore makes the paths in pcb's words those of the real workspace.
func (r scratchRun) restore(text string) string { return strings.ReplaceAll(text, r.copy, r.root) }

// owns reports whether a location is in the workspace's own files, and not in the standard library or a package.
func (r scratchRun) owns(location string) bool {
	path := strings.TrimPrefix(location, r.copy+string(filepath.Separator))
	first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	return path != "" && !filepath.IsAbs(path) && first != cacheFolder && first != vendorFolder
}

// stamp changes when a file does, or a folder's list of names. The workspace's own source files go by
// their content, and are noted as evidence, since only pcb knows which of them a board loads.
func (r scratchRun) stamp(ctx context.Context, files *design.Files, path string) string {
	if files == nil && (IsZen(path) || filepath.Base(path) == manifestName) && r.owns(design.Relative(r.root, path)) {
		if data, err := files.Read(path); err == nil {
			evidence.Saw(ctx, path, data)
			return tool.Hash(data)
		}
	}
	return design.Stamp(path)
}

// holds reports whether a run on the working tree would be the same now.
func (r scratchRun) holds(ctx context.Context, b design.Board) bool {
	for path, was := range r.stamps {
		if r.stamp(ctx, nil, path) != was {
			return false
		}
	}
	return !r.linksOut && r.root == workspace(b) && ctx.Err() == nil
}

// runOnCopy runs "pcb command FILE flags…", and decodes what that prints.
func (p *PCB) runOnCopy(ctx context.Context, b design.Board, into any, command string, flags ...string) (r scratchRun, err error) {
	path, err := p.locate()
	_, unread := opener(b)(b.Zen)
	if err = cmp.Or(err, unread); err != nil {
		return r, err
	}
	temp, err := os.MkdirTemp("", "fanout-zener-")
	if err != nil {
		return r, err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	r.root = workspace(b)
	r.stamps = map[string]string{path: design.Stamp(path), r.root: design.Stamp(r.root)}
	// pcb reports resolved paths, and macOS reaches its temporary folder by a link.
	if r.copy, err = filepath.EvalSymlinks(temp); err != nil {
		return r, err
	}
	if err := r.copyFolder(ctx, b.Files, r.root); err != nil {
		return r, say.Errorf("copying %s for pcb: %w", r.root, err)
	}
	if r.version, err = p.versionIn(ctx, path, r.copy); err != nil {
		return r, err
	}
	if err := p.ask(ctx, path, r.copy, into, append([]string{command, fileArgument(design.Relative(r.root, b.Zen))}, flags...)...); err != nil {
		return r, say.Errorf("%s", say.Of(err).Map(r.restore))
	}
	return r, nil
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
	if whole.Within(project, file) {
		return project
	}
	return filepath.Dir(file)
}

// uncopied are the folders that are large and hold no part of a design. Other hidden ones may.
var uncopied = plain.Pattern(`^(\.git|\.pio|\.venv|node_modules|.*-backups)$`)

func (r *scratchRun) copyFolder(ctx context.Context, files *design.Files, dir string) error {
	entries, err := files.List(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if err = cmp.Or(err, ctx.Err()); err != nil || entry.IsDir() && (path == r.copy || uncopied().MatchString(entry.Name())) {
			continue
		}
		r.stamps[path] = r.stamp(ctx, files, path)
		switch target := filepath.Join(r.copy, design.Relative(r.root, path)); {
		case entry.IsDir():
			err = cmp.Or(os.Mkdir(target, 0o700), r.copyFolder(ctx, files, path))
		// A link in a revision does not lead to the file on disk.
		case entry.Type().IsRegular() || files != nil && files.Has(path):
			err = r.copyFile(files, path, target)
		case entry.Type()&fs.ModeSymlink != 0:
			err = r.copyLink(path, target)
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
	if root, _ := filepath.EvalSymlinks(r.root); whole.Within(root, resolved) {
		resolved = filepath.Join(r.copy, design.Relative(root, resolved))
	} else {
		r.linksOut = true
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
