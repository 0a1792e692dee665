package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

var (
	sweepers = strings.Fields("stash reset checkout restore switch clean")
	// gitValued are git's own options whose value is the next word.
	gitValued = strings.Fields("-C -c --git-dir --work-tree --namespace --config-env --attr-source")
	// printers take their arguments and input as text, not as commands.
	printers = strings.Fields("echo printf cat tee grep rg man")
	shells   = strings.Fields("sh bash zsh dash ksh fish eval source .")
)

// computed stands for a part of a word that is known only when the command runs.
const computed = "$_"

// sweeping reports whether a command runs git in a way that can discard others'
// edits. It errs towards yes, which only asks the user.
func sweeping(command string) bool {
	if !strings.Contains(strings.ToLower(command), "git") {
		return false
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(command), "")
	if err != nil {
		return sweepingCall(strings.FieldsFunc(command, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(";&|(){}'\"`", r) }), command)
	}
	var calls [][]string
	feedsShell := false
	for node := range syntax.Preorder(file) {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			continue
		}
		if words := wordsOf(statement); len(words) > 0 {
			calls, feedsShell = append(calls, words), feedsShell || slices.Contains(shells, programName(words[0]))
		}
	}
	return slices.ContainsFunc(calls, func(words []string) bool {
		return (feedsShell || !slices.Contains(printers, programName(words[0]))) && sweepingCall(words, command)
	})
}

// wordsOf returns the words of a simple call, followed by its here-documents and the file that it reads.
func wordsOf(statement *syntax.Stmt) (words []string) {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	for _, arg := range call.Args {
		words = append(words, spell(arg.Parts))
	}
	for _, r := range statement.Redirs {
		if r.Hdoc != nil {
			words = append(words, spell(r.Hdoc.Parts))
		} else if r.Op == syntax.WordHdoc || r.Op == syntax.RdrIn {
			words = append(words, spell(r.Word.Parts))
		}
	}
	return words
}

// sweepingCall looks for git at any place, since wrappers such as env and xargs are many.
func sweepingCall(words []string, whole string) bool {
	for i, word := range words {
		if programName(word) != "git" {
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

func programName(word string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/"))), ".exe")
}

// spell returns a word without its quotes.
func spell(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += strings.ReplaceAll(part.Value, `\"`, `"`)
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += spell(part.Parts)
		default:
			text += computed
		}
	}
	return text
}
