package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// computed stands for a part of a word that is known only when the command runs.
const computed = "$_"

// script is a command as the guards read it.
type script struct {
	// calls has the words of each simple call, here-documents among them.
	calls [][]string
	// variables are the assignments that surely reach the call.
	variables []string
	// detached says that it has an &, and rough that it is not bash, and was only split.
	detached, rough bool
}

// Parse reads a command as bash does.
func Parse(command string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(command), "")
}

func readScript(command string) (s script) {
	file, err := Parse(command)
	if s.rough = err != nil; s.rough {
		for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(";&|(){}\n", r) }) {
			if words := strings.Fields(strings.NewReplacer(`"`, " ", "'", " ", "`", " ").Replace(part)); len(words) > 0 {
				s.calls = append(s.calls, words)
			}
		}
		return s
	}
	for node := range syntax.Preorder(file) {
		if assign, ok := node.(*syntax.Assign); ok && assign.Name != nil && assign.Value != nil {
			s.variables = append(s.variables, assign.Name.Value+"="+spell(assign.Value.Parts))
		} else if statement, ok := node.(*syntax.Stmt); ok {
			s.detached = s.detached || statement.Background
			if words := wordsOf(statement); words != nil {
				s.calls = append(s.calls, words)
			}
		}
	}
	if len(s.calls) != 1 {
		s.variables = nil
	}
	return s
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

func sharesWord(words, others []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(others, word) })
}

// hasOption also finds a long option that is abbreviated or has a value, and short ones that are run together.
func hasOption(args []string, options string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		arg, _, _ = strings.Cut(arg, "=")
		return slices.ContainsFunc(strings.Fields(options), func(option string) bool {
			if strings.HasPrefix(option, "--") {
				return arg == option || len(arg) > 2 && strings.HasPrefix(option, arg)
			}
			return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, option[1:])
		})
	})
}
