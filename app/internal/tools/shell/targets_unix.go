//go:build linux || darwin

package shell

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// targets says what the policy must allow for a command to run: one entry for
// each of its programs, or its whole text unless it is plain programs joined
// by ; & && || and |, with nothing computed or redirected.
func targets(command string) []string {
	// The parser and bash disagree about \r, and about a \ that ends a comment.
	doubtful := strings.ContainsFunc(command, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) ||
		strings.Contains(command, "#") && strings.Contains(command, "\\\n")
	file, err := Parse(command)
	if doubtful || err != nil || len(file.Stmts) == 0 {
		return []string{command}
	}
	list := targetList{source: command}
	for _, statement := range file.Stmts {
		if !list.add(statement, false) {
			return []string{command}
		}
	}
	return list.targets
}

type targetList struct {
	source  string
	targets []string
}

// add reports false if the statement cannot be judged program by program.
func (l *targetList) add(statement *syntax.Stmt, piped bool) bool {
	if statement.Coprocess || slices.ContainsFunc(statement.Redirs, touchesFile) {
		return false
	}
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return l.add(command.X, piped) && l.add(command.Y, piped || command.Op == syntax.Pipe || command.Op == syntax.PipeAll)
	case *syntax.CallExpr:
		return len(command.Assigns) == 0 && l.addCall(command.Args, piped)
	}
	return false
}

func (l *targetList) addCall(args []*syntax.Word, piped bool) bool {
	var words, sources []string
	expands := false
	for i, arg := range args {
		word, pattern, ok := literal(arg)
		if !ok || pattern && i == 0 {
			return false
		}
		words, sources = append(words, word), append(sources, l.source[arg.Pos().Offset():arg.End().Offset()])
		expands = expands || pattern
	}
	if len(words) == 0 || unbounded(words) {
		return false
	}
	target, known := routine(words)
	// An unknown program may be an interpreter, and what is piped in its script.
	if piped && !slices.Contains(filters, words[0]) {
		return false
	}
	if !known || expands {
		target = strings.Join(sources, " ")
	}
	if !slices.Contains(l.targets, target) {
		l.targets = append(l.targets, target)
	}
	return true
}

// literal returns a word without its quotes, unless it holds a substitution.
// It is a pattern if the shell could still make other words of it.
func literal(word *syntax.Word) (text string, pattern, ok bool) {
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
			pattern = pattern || strings.ContainsAny(part.Value, `*?[{\$`)
		case *syntax.SglQuoted:
			if part.Dollar {
				return "", false, false
			}
			text += part.Value
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				lit, ok := inner.(*syntax.Lit)
				if !ok || part.Dollar {
					return "", false, false
				}
				text += lit.Value
			}
		default:
			return "", false, false
		}
	}
	return text, pattern, true
}

// touchesFile is false only for the likes of 2>&1 and >/dev/null.
func touchesFile(r *syntax.Redirect) bool {
	if r.N != nil && r.N.Value != "1" && r.N.Value != "2" {
		return true
	}
	switch r.Op {
	case syntax.DplOut:
		return r.Word.Lit() != "1" && r.Word.Lit() != "2"
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.RdrIn:
		return r.Word.Lit() != "/dev/null"
	}
	return true
}
