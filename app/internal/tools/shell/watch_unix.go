//go:build linux || darwin

package shell

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"fanout/app/internal/tools/files"
	"fanout/helpers/whole"
)

// restore undoes changes to watched paths, and says so. It deletes nothing,
// since the user may have made the change while the command ran.
func restore(paths []watched, screen io.Writer) {
	for _, w := range paths {
		if held, stays := w.hold(); stays {
			for _, path := range held {
				_, _ = fmt.Fprintf(screen, "\n[%s%s.]\n", files.Name(filepath.Dir(w.Path), path), heldRemark)
			}
			continue
		}
		aside := func(path string) error {
			name := path + ".blocked-" + strings.ToLower(rand.Text()[:6])
			err := os.Rename(path, name)
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			} else if err == nil {
				_, _ = fmt.Fprintf(screen, "\n[%s%s%s.]\n", path, asideRemark, filepath.Base(name))
			}
			return err
		}
		err := w.restore(aside)
		if errors.Is(err, fs.ErrPermission) {
			// A command can take away the right to change the folder.
			if info, statErr := os.Stat(filepath.Dir(w.Path)); statErr == nil && os.Chmod(filepath.Dir(w.Path), info.Mode()|0o700) == nil {
				err = w.restore(aside)
			}
		}
		if err != nil {
			_, _ = fmt.Fprintf(screen, "\n[The sandbox could not undo a change to %s: %v. Tell the user.]\n", w.Path, err)
		}
	}
}

// hold reports whether the path has changed and may stay. It returns the instructions there, which it has noted as held.
func (w watched) hold() (held []string, stays bool) {
	if link, _ := os.Readlink(w.Path); w.Hold == "" || stamp(w.Path) == "" || link != "" && link == w.Link {
		return nil, false
	}
	note := func(path string) bool {
		// A later command could save it again under its other name.
		if info, err := os.Lstat(path); err != nil || info.Sys().(*syscall.Stat_t).Nlink > 1 {
			return false
		}
		return os.MkdirAll(w.Hold, 0o700) == nil && os.WriteFile(holdFile(w.Hold, path), []byte(stamp(path)), 0o600) == nil
	}
	if filepath.Ext(w.Path) == ".md" {
		return []string{w.Path}, note(w.Path)
	}
	if _, err := os.ReadDir(filepath.Join(w.Path, "skills")); errors.Is(err, fs.ErrPermission) {
		return nil, false
	}
	for _, skill := range skillsIn(w.Path) {
		folder, err := filepath.EvalSymlinks(skill)
		file := filepath.Join(folder, "SKILL.md")
		if err == nil {
			_, err = os.Lstat(file)
		}
		switch {
		case errors.Is(err, fs.ErrPermission):
			return nil, false
		case err != nil || !whole.Within(filepath.Dir(w.Path), folder):
			// No command can have written outside the project.
		case note(file):
			held = append(held, filepath.Join(skill, "SKILL.md"))
		default:
			return nil, false
		}
	}
	return held, true
}

// skillsIn lists what may be skills in a folder such as .claude.
func skillsIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(filepath.Join(dir, "skills"))
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, "skills", entry.Name()))
	}
	return paths
}

func (w watched) restore(aside func(path string) error) error {
	if link, _ := os.Readlink(w.Path); link != "" && link == w.Link {
		return nil
	}
	info, err := os.Lstat(w.Path)
	if err == nil && w.Repository && info.IsDir() && disarm(w.Path, aside) == nil {
		return nil
	}
	if err == nil {
		err = aside(w.Path)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err == nil && w.Link != "" {
		err = os.Symlink(w.Link, w.Path)
	}
	return err
}

var (
	gitSection = regexp.MustCompile(`^\[(\w+)( "[^"\\]*")?\]$`)
	// plainSetting matches what git init, a first commit and a first push write. None of it names a program.
	plainSetting = regexp.MustCompile(`(?i)^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|precomposeunicode|autocrlf|eol)|` +
		`extensions\.(objectformat|refstorage)|user\.(name|email)|branch\.(remote|merge|rebase|vscode-merge-base)|remote\.fetch|submodule\.active|lfs\.repositoryformatversion) = [^\\]*$|` +
		`^(remote|submodule)\.url = (https://|ssh://|\w+@)[^\\]*$`)
)

// disarm leaves a git folder that has appeared, which may be the user's, and sets aside only what would make git run a program.
// An empty folder in its place would keep commands out, but builds take any .git for a repository.
func disarm(dir string, aside func(path string) error) error {
	suspects := []string{filepath.Join(dir, "commondir")}
	hooks := filepath.Join(dir, "hooks")
	if info, err := os.Lstat(hooks); err == nil && info.IsDir() {
		entries, err := os.ReadDir(hooks)
		if err != nil {
			return err
		}
		// Git runs no hook with a dot in its name, which covers its samples and what was set aside.
		for _, entry := range slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return strings.Contains(entry.Name(), ".") }) {
			suspects = append(suspects, filepath.Join(hooks, entry.Name()))
		}
	} else {
		suspects = append(suspects, hooks)
	}
	for _, path := range suspects {
		if err := aside(path); err != nil {
			return err
		}
	}
	return disarmConfig(filepath.Join(dir, "config"), aside)
}

func disarmConfig(path string, aside func(path string) error) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return aside(path)
	}
	text, err := files.ReadFile(path, 1<<20)
	if err != nil {
		return err
	}
	var plain, section string
	for line := range strings.Lines(string(text)) {
		content := strings.TrimSpace(line)
		if heading := gitSection.FindStringSubmatch(content); heading != nil {
			section = heading[1]
		} else if content != "" && !plainSetting.MatchString(section+"."+content) {
			continue
		}
		plain += line
	}
	// A later command could change it under another name.
	if plain == string(text) && info.Sys().(*syscall.Stat_t).Nlink == 1 {
		return nil
	}
	if err := aside(path); err != nil {
		return err
	}
	return whole.Create(path, []byte(plain), 0o666)
}
