package shell

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/tools/files"
	"fanout/app/internal/variables"
	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// gitGuard lets a command commit, but not change what git would run for the user later.
type gitGuard struct {
	view *view
	// program is "" if git is not installed.
	program    string
	env        []string
	seen       map[string]bool
	makeFolder func(path string)
}

// gitEnvironment keeps only what leads git to the user's own settings.
func gitEnvironment(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		return !strings.HasPrefix(variable, "HOME=") && !strings.HasPrefix(variable, "XDG_CONFIG_HOME=") && !strings.HasPrefix(variable, "GIT_CONFIG_")
	})
}

// guard covers the repository that git finds from the project, which may lie outside it.
func (g gitGuard) guard(ctx context.Context, project string) error {
	tree := project
	for gitDirOf(tree) == "" && tree != "/" {
		tree = filepath.Dir(tree)
	}
	dir := gitDirOf(tree)
	if dir != "" && !whole.Within(project, commonDir(dir)) && g.belongs(ctx, dir, tree) {
		g.view.mounts[commonDir(dir)] = writable
		// If the rest of the tree were hidden, git would take it for deleted.
		if _, mounted := g.view.mounts[tree]; !mounted {
			g.view.mounts[tree] = readOnly
		}
	}
	g.guardEntry(project)
	if dir == "" {
		return nil
	}
	if err := g.guardDir(ctx, dir, tree); err != nil {
		return err
	}
	return g.guardDir(ctx, commonDir(dir), filepath.Dir(commonDir(dir)))
}

// belongs checks that a git folder names the tree in turn, so that a made-up
// .git file or link opens no other repository for writing.
func (g gitGuard) belongs(ctx context.Context, dir, tree string) bool {
	entry := filepath.Join(tree, ".git")
	if common := commonDir(dir); common != dir {
		return filepath.Dir(dir) == filepath.Join(common, "worktrees") && pointer(filepath.Join(dir, "gitdir"), "") == entry
	}
	if dir == entry {
		return true
	}
	settings, _ := g.settings(ctx, dir)
	return workTree(settings, dir, "") == tree
}

// guardEntry holds a tree's .git, which is a folder or a file that names one.
func (g gitGuard) guardEntry(tree string) {
	entry := filepath.Join(tree, ".git")
	if isGitDir(entry) {
		g.view.pin(entry)
	} else {
		g.view.protect(entry)
	}
}

// guardDir covers a git folder, with those of its worktrees and submodules.
func (g gitGuard) guardDir(ctx context.Context, dir, tree string) error {
	if g.seen[dir] {
		return nil
	}
	g.seen[dir] = true
	settings, err := g.settings(ctx, dir)
	if err != nil {
		return err
	}
	if tree = workTree(settings, dir, tree); gitDirOf(tree) == dir {
		g.guardEntry(tree)
	}
	// A commondir file would send git elsewhere for both its config and its hooks.
	for _, name := range []string{"config", "commondir", "gitdir"} {
		g.view.protect(filepath.Join(dir, name))
	}
	g.guardHooks(filepath.Join(dir, "hooks"))
	for _, s := range settings {
		switch {
		case s.key == "extensions.worktreeconfig":
			g.view.protect(filepath.Join(dir, "config.worktree"))
		case s.value == "":
		case s.key == "core.hookspath" && tree != "":
			g.guardHooks(g.expand(s.value, tree))
		case s.key == "include.path", strings.HasPrefix(s.key, "includeif.") && strings.HasSuffix(s.key, ".path"):
			g.view.protect(g.expand(s.value, filepath.Dir(s.file)))
		}
	}
	worktrees, err := gitDirsIn(filepath.Join(dir, "worktrees"))
	modules, modulesErr := gitDirsIn(filepath.Join(dir, "modules"))
	if err = errors.Join(err, modulesErr); err != nil {
		return err
	}
	for _, inner := range slices.Concat(worktrees, modules) {
		innerTree := ""
		if entry := pointer(filepath.Join(inner, "gitdir"), ""); entry != "" {
			innerTree = filepath.Dir(entry)
		}
		if err := g.guardDir(ctx, inner, innerTree); err != nil {
			return err
		}
	}
	return nil
}

// guardHooks follows links, as a hook is often one to a script in the project.
func (g gitGuard) guardHooks(dir string) {
	if parent := resolved(filepath.Dir(dir)); parent != "" && g.view.at(parent) == writable {
		g.makeFolder(dir)
	}
	g.view.protect(dir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			g.view.protect(filepath.Join(dir, entry.Name()))
		}
	}
}

func (g gitGuard) expand(path, base string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join("/", variables.Get(g.env, "HOME"), rest)
	}
	return files.Path(base, path)
}

type gitSetting struct{ file, key, value string }

// settings asks git, which alone knows its includes. Listing them runs nothing.
func (g gitGuard) settings(ctx context.Context, dir string) (settings []gitSetting, err error) {
	if g.program == "" {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	// Without the include, git would skip the config of a folder whose HEAD a command has broken.
	include := "include.path=" + filepath.Join(commonDir(dir), "config")
	list := exec.CommandContext(ctx, g.program, "-c", include, "--git-dir", dir, "config", "--list", "--show-origin", "-z")
	list.Env, list.Dir = append([]string{}, g.env...), "/"
	out, err := list.Output()
	if err != nil {
		return nil, say.Errorf("git cannot read the config in %s: %w", dir, err)
	}
	for fields := strings.Split(string(out), "\x00"); len(fields) > 1; fields = fields[2:] {
		key, value, _ := strings.Cut(fields[1], "\n")
		settings = append(settings, gitSetting{files.Path("/", strings.TrimPrefix(fields[0], "file:")), key, value})
	}
	return settings, nil
}

func workTree(settings []gitSetting, dir, usual string) string {
	for _, s := range slices.Backward(settings) {
		if s.key == "core.worktree" && commonDir(dir) == dir {
			return resolved(files.Path(dir, s.value))
		}
	}
	return usual
}

// gitDirOf is "" unless tree is the top of a working tree.
func gitDirOf(tree string) string {
	entry := filepath.Join(tree, ".git")
	for _, dir := range []string{resolved(entry), pointer(entry, "gitdir: ")} {
		if dir != "" && isGitDir(dir) {
			return dir
		}
	}
	return ""
}

// isGitDir goes by files that a command cannot remove, and counts a folder that it has made unreadable.
func isGitDir(dir string) bool {
	return slices.ContainsFunc([]string{"config", "commondir"}, func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err == nil && !info.IsDir() || errors.Is(err, fs.ErrPermission)
	})
}

func commonDir(dir string) string { return cmp.Or(pointer(filepath.Join(dir, "commondir"), ""), dir) }

// gitDirsIn looks at any depth, as submodules nest and their names can have slashes.
func gitDirsIn(root string) (dirs []string, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil || !entry.IsDir():
			return err
		case isGitDir(path):
			dirs = append(dirs, path)
		case slices.Contains([]string{"objects", "refs", "logs"}, entry.Name()) && slices.Contains(dirs, filepath.Dir(path)):
			return fs.SkipDir
		}
		return nil
	})
	return dirs, err
}

// pointer returns the existing path that one of git's one-line files names, or "".
func pointer(file, prefix string) string {
	data, err := files.ReadFile(file, 8<<10)
	if path, ok := strings.CutPrefix(strings.TrimSpace(string(data)), prefix); err == nil && filepath.IsAbs(file) && ok && path != "" {
		return resolved(files.Path(filepath.Dir(file), path))
	}
	return ""
}
