package files

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/whole"
)

const maxLinks = 40

// place is a path that a call names. It need not exist.
type place struct {
	project string
	// path is absolute, with links resolved.
	path string
	// name is the path as the policy and the model see it.
	name string
	// alias is another path to the same file, where a link may lie between them.
	alias string
	// folder is set by a walk, which finds only folders and regular files.
	folder bool
}

// Name returns a path as an Intent's Targets have it: with slashes, and relative if it is inside the project.
func Name(project, full string) string {
	if rel, err := filepath.Rel(project, full); err == nil && filepath.IsLocal(rel) {
		full = rel
	}
	return filepath.ToSlash(full)
}

// Path returns the path that a name stands for in a folder.
func Path(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func placeAt(project, resolved string) place {
	return place{project: project, path: resolved, name: Name(project, resolved)}
}

func (p place) inProject() bool { return filepath.IsLocal(filepath.FromSlash(p.name)) }

func (p place) base() string { return filepath.Base(p.path) }

// unmoved fails if a link has appeared on the path since it was judged.
func (p place) unmoved() error {
	if now, err := resolve(p.path, maxLinks); err != nil || now != p.path {
		return say.Errorf("%s now leads somewhere else, so nothing was done; call the tool again", p.name)
	}
	return nil
}

// locate finds the place that a model means by name.
func (d *Disk) locate(project, name string) (place, error) {
	if strings.TrimSpace(name) == "" || strings.ContainsRune(name, 0) || len(name) > 4096 {
		return place{}, say.Errorf("path must name a file: relative to the project, or absolute")
	}
	full := filepath.FromSlash(name)
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/")) {
		full = home + full[1:]
	}
	full, err := anchor(project, full)
	if err != nil {
		return place{}, say.Errorf("%s: %w", name, err)
	}
	resolved, err := resolve(full, maxLinks)
	if err != nil {
		return place{}, say.Errorf("%s: %w", name, err)
	}
	if closed := d.fence(project); closed(resolved) {
		return place{}, say.Errorf("%s holds Fanout's own settings or data, which tools cannot read or change", name)
	}
	p := placeAt(project, resolved)
	p.alias = full
	return p, nil
}

// resolve is filepath.EvalSymlinks for a path whose end may be missing or a
// dangling link. The path is not cleaned first, since ".." after a link leaves
// the link's target.
func resolve(full string, links int) (string, error) {
	if resolved, err := filepath.EvalSymlinks(full); err == nil {
		return resolved, nil
	}
	dir, base := filepath.Split(strings.TrimRight(filepath.FromSlash(full), string(filepath.Separator)))
	if dir == "" || base == "" {
		return filepath.Clean(full), nil
	}
	parent, err := resolve(dir, links)
	if err != nil {
		return "", err
	}
	joined := filepath.Join(parent, base)
	target, err := os.Readlink(joined)
	switch {
	case err != nil:
		return joined, nil
	case links == 0:
		return "", say.Errorf("its symbolic links form a loop")
	case !filepath.IsAbs(target):
		target = parent + string(filepath.Separator) + target
	}
	return resolve(target, links-1)
}

// fence reports whether a resolved path is closed to the tools of one project.
type fence func(resolved string) bool

// fence resolves the private folders anew, as they may be made after start-up.
func (d *Disk) fence(project string) fence {
	var private []string
	for _, dir := range d.Private {
		if full, err := filepath.Abs(dir); dir != "" && err == nil {
			if resolved, err := resolve(full, maxLinks); err == nil {
				private = append(private, resolved)
			}
		}
	}
	return func(resolved string) bool {
		// The demo's project lies in the data folder. The reverse, a home
		// folder opened as a project, must not open up the keys.
		closes := func(dir string) bool {
			return whole.Within(folded(dir), folded(resolved)) && (!whole.Within(dir, project) || !whole.Within(project, resolved))
		}
		// The app's environment can hold keys too.
		return slices.ContainsFunc(private, closes) || strings.HasPrefix(resolved, "/proc/") && path.Base(resolved) == "environ"
	}
}

// folded spells alike the paths that may name one file. It suits only a check that closes.
func folded(path string) string {
	if runtime.GOOS == "linux" {
		return path
	}
	// On Windows, Within takes a name with a colon, which is a stream of a file, to be nowhere.
	volume := filepath.VolumeName(path)
	return strings.ToLower(volume + strings.ReplaceAll(path[len(volume):], ":", "_"))
}
