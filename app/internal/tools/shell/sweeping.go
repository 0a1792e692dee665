package shell

import (
	"slices"
	"strings"
	"unicode"

	"fanout/app/internal/flash"
)

var (
	sweepers = strings.Fields("stash reset checkout restore switch clean")
	// gitValued are git's own options whose value is the next word.
	gitValued = strings.Fields("-C -c --git-dir --work-tree --namespace --config-env --attr-source")
	// printers take their arguments and input as text, not as commands.
	printers = strings.Fields("echo printf cat tee grep rg man")
	shells   = strings.Fields("sh bash zsh dash ksh fish eval source .")
)

// sweeping reports whether a command runs git in a way that can discard others'
// edits. It errs towards yes, which only asks the user.
func sweeping(command string) bool {
	if !strings.Contains(strings.ToLower(command), "git") {
		return false
	}
	s := readScript(command)
	if s.rough {
		return sweepingCall(slices.Concat(s.calls...), command)
	}
	feedsShell := slices.ContainsFunc(s.calls, func(words []string) bool { return slices.Contains(shells, flash.Program(words[0])) })
	return slices.ContainsFunc(s.calls, func(words []string) bool {
		return (feedsShell || !slices.Contains(printers, flash.Program(words[0]))) && sweepingCall(words, command)
	})
}

// sweepingCall looks for git at any place, since wrappers such as env and xargs are many.
func sweepingCall(words []string, whole string) bool {
	for i, word := range words {
		if flash.Program(word) != "git" {
			if len(word) < len(whole) && strings.ContainsFunc(word, unicode.IsSpace) && sweeping(word) {
				return true
			}
			continue
		}
		switch rest := afterGitOptions(words[i+1:]); {
		case len(rest) == 0, len(rest) > 1 && rest[0] == "stash" && (rest[1] == "list" || rest[1] == "show"):
		case slices.Contains(sweepers, rest[0]), strings.Contains(rest[0], computed):
			return true
		case i == 0 && rest[0] != "submodule" && !slices.Contains(rest[1:], "git"):
			// The rest is data, such as a commit message.
			return false
		}
	}
	return false
}

func afterGitOptions(args []string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if slices.Contains(gitValued, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}
