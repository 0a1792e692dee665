//go:build linux || darwin

package shell

import (
	"errors"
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
