package shell

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/flash"
	"fanout/app/internal/secret"
	"fanout/app/internal/tools/files"
	"fanout/app/internal/variables"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

var (
	// blind programs show nothing of the files that they are given.
	blind = strings.Fields("ls stat du wc echo printf test [ touch chmod mkdir which")
	// blindGit are git's commands and options that show no content.
	blindGit = strings.Fields("status check-ignore ls-files --stat --numstat --shortstat --name-only --name-status")
	// sweepsFolders are the programs that read all below a folder, each with the options that make it do so, if it needs one.
	sweepsFolders = map[string]string{
		"grep": "-r -R -d --recursive --dereference-recursive --directories", "egrep": "-r -R", "fgrep": "-r -R", "diff": "", "rg": "", "ag": "", "ack": "",
	}
)

// Secrets returns the paths of the secrets below a folder.
func (s *Shell) Secrets(ctx context.Context, dir string) []string { return s.finder.Below(ctx, dir) }

// Name returns a path as an Intent names it.
func (s *Shell) Name(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return files.Name(s.options.Project, path)
}

// reveal makes a command ask for the secrets that it would read, and returns their paths.
func (s *Shell) reveal(ctx context.Context, intent *tool.Intent, dir string) []string {
	paths := s.exposed(ctx, intent.Subject, dir, intent.Sandboxed)
	if intent.Sandboxed && paths != nil {
		// No approval would open these there.
		stores := s.options.keyStores()
		paths = slices.DeleteFunc(paths, func(path string) bool {
			return !whole.Within(s.options.Project, path) && slices.ContainsFunc(stores, func(store string) bool { return whole.Within(store, path) })
		})
	}
	var names []string
	for _, path := range paths {
		names = append(names, s.Name(path))
	}
	intent.Reveal(names...)
	return paths
}

// keyStores returns the places in the home folder that the sandbox always hides.
func (o Options) keyStores() (paths []string) {
	home := variables.Get(o.Environ, "HOME")
	for _, store := range append([]string{".docker"}, secret.Stores...) {
		paths = append(paths, filepath.Join(home, store))
	}
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		if path := filepath.Join(home, entry.Name()); secret.Path(path) && secret.File(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// exposed returns the secrets that a command's own words would have it read, as
// absolute paths. In the sandbox those in the project are hidden unless they are named.
func (s *Shell) exposed(ctx context.Context, command, dir string, sandboxed bool) (paths []string) {
	for _, words := range readScript(command).calls {
		program, git := flash.Program(words[0]), gitCommand(words)
		if program == "cd" && len(words) == 2 {
			dir = s.pathOf(words[1], dir)
			continue
		}
		if slices.Contains(blind, program) || git != "" && !showsPatch(words) && sharesWord(words, blindGit) {
			continue
		}
		named, folders := s.named(words[1:], dir)
		paths = append(paths, slices.DeleteFunc(slices.Clone(named), func(path string) bool { return !secret.File(path) })...)
		// The first operand may be a pattern that happens to name a file.
		operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
		if inputs, others := s.named(operands[min(1, len(operands)):], dir); inputs == nil && others == nil {
			folders = append(folders, dir)
		}
		options, sweeps := sweepsFolders[program]
		sweeps = sweeps && (options == "" || hasOption(words[1:], options)) || git != "" && sharesWord(words, []string{"--no-index", "--untracked"})
		for _, folder := range folders {
			switch {
			case sweeps && (!sandboxed || !whole.Within(s.options.Project, folder)):
				paths = append(paths, s.finder.Below(ctx, folder)...)
			case slices.Contains([]string{"diff", "show", "grep", "cat-file"}, git), showsPatch(words):
				paths = append(paths, s.tracked(ctx, folder, s.finder.Below(ctx, folder))...)
			}
		}
		for _, word := range words[1:] {
			if len(word) < len(command) && slices.Contains(shells, program) {
				paths = append(paths, s.exposed(ctx, word, dir, sandboxed)...)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// named returns the files and folders that arguments name, also as in --file=PATH and HEAD:PATH.
func (s *Shell) named(args []string, dir string) (files, folders []string) {
	for _, arg := range args {
		for _, word := range slices.Compact([]string{arg, arg[strings.LastIndexAny(arg, "=:@")+1:]}) {
			if word == "" {
				continue
			}
			for _, path := range s.expand(word, dir) {
				if info, err := os.Stat(path); err == nil && info.IsDir() {
					folders = append(folders, path)
				} else if err == nil {
					files = append(files, path)
				}
			}
		}
	}
	return files, folders
}

// expand gives a word as it stands, since it may have been quoted, and what its braces and wildcards make of it.
func (s *Shell) expand(word, dir string) []string {
	paths := []string{s.pathOf(word, dir)}
	for _, pattern := range braces(word) {
		full := s.pathOf(pattern, dir)
		matches, _ := filepath.Glob(full)
		for _, match := range matches {
			// The shell's wildcards match no leading dot.
			if filepath.Base(match)[0] != '.' || filepath.Base(full)[0] == '.' {
				paths = append(paths, match)
			}
		}
	}
	return paths
}

// braces expands the first list in braces, as in .env{,.local}.
func braces(word string) (words []string) {
	before, rest, _ := strings.Cut(word, "{")
	list, after, ok := strings.Cut(rest, "}")
	if !ok {
		return []string{word}
	}
	for item := range strings.SplitSeq(list, ",") {
		words = append(words, before+item+after)
	}
	return words
}

// pathOf takes a variable at the start of a path for the home folder, which it most often is.
func (s *Shell) pathOf(word, dir string) string {
	if first, rest, _ := strings.Cut(word, "/"); first == "~" || first == computed && rest != "" {
		return filepath.Join(variables.Get(s.options.Environ, "HOME"), rest)
	}
	return files.Path(dir, word)
}

// tracked returns those of the paths that are in the index of dir's repository.
func (s *Shell) tracked(ctx context.Context, dir string, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	out, _ := s.Exec(ctx, dir, "git", "-c", "core.fsmonitor=false", "ls-files", "-z")
	index := map[string]bool{}
	for name := range strings.SplitSeq(out, "\x00") {
		index[filepath.Join(dir, name)] = true
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !index[path] })
}

// hidden returns the project's secrets that a sandboxed command may not see. Git would take
// a hidden file that it tracks for a changed one, so a command that runs git sees those.
func (s *Shell) hidden(ctx context.Context, of Options, git bool, approved []string) []string {
	paths := s.finder.Below(ctx, of.Project)
	if git {
		approved = slices.Concat(approved, s.tracked(ctx, of.Project, paths))
	}
	// A home folder is too large to search, and its key stores are hidden in any case.
	if of.Checkout != "" && of.Checkout != of.Project && !whole.Within(of.Checkout, variables.Get(of.Environ, "HOME")) {
		paths = append(paths, s.finder.Below(ctx, of.Checkout)...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(approved, path) })
}

func runsGit(command string) bool {
	return slices.ContainsFunc(readScript(command).calls, func(words []string) bool { return gitCommand(words) != "" })
}

// gitCommand returns "diff" for git -C lib diff, and "" for another program.
func gitCommand(words []string) string {
	if rest := afterGitOptions(words[1:]); flash.Program(words[0]) == "git" && len(rest) > 0 {
		return rest[0]
	}
	return ""
}

func showsPatch(words []string) bool {
	switch gitCommand(words) {
	case "diff", "show", "log", "stash":
		return hasOption(words, "-p -u -U --patch --unified --patch-with-stat")
	case "status":
		return hasOption(words, "-v --verbose")
	}
	return false
}
