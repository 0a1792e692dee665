//go:build linux || darwin

package shell

import (
	"path"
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
	var found []string
	// add reports false if the statement cannot be judged program by program.
	var add func(statement *syntax.Stmt, piped bool) bool
	add = func(statement *syntax.Stmt, piped bool) bool {
		if statement.Coprocess || slices.ContainsFunc(statement.Redirs, touchesFile) {
			return false
		}
		switch cmd := statement.Cmd.(type) {
		case *syntax.BinaryCmd:
			return add(cmd.X, piped) && add(cmd.Y, piped || cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll)
		case *syntax.CallExpr:
			target, ok := callTarget(command, cmd.Args, piped)
			if !slices.Contains(found, target) {
				found = append(found, target)
			}
			return ok && len(cmd.Assigns) == 0
		}
		return false
	}
	if slices.ContainsFunc(file.Stmts, func(statement *syntax.Stmt) bool { return !add(statement, false) }) {
		return []string{command}
	}
	return found
}

// callTarget returns what to grant for one call of a command, if it can be granted by itself.
func callTarget(command string, args []*syntax.Word, piped bool) (string, bool) {
	var words, sources []string
	expands := false
	for i, arg := range args {
		word, pattern, ok := literal(arg.Parts)
		if !ok || pattern && i == 0 {
			return "", false
		}
		words, sources = append(words, word), append(sources, command[arg.Pos().Offset():arg.End().Offset()])
		expands = expands || pattern
	}
	// An unknown program may be an interpreter, and what is piped in its script.
	if len(words) == 0 || unbounded(words) || piped && !slices.Contains(filters, words[0]) {
		return "", false
	}
	if name, known := routine(words); known && !expands {
		return name, true
	}
	return strings.Join(sources, " "), true
}

// literal returns a word without its quotes, unless it holds a substitution.
// It is a pattern if the shell could still make other words of it.
func literal(parts []syntax.WordPart) (text string, pattern, ok bool) {
	ok = true
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text, pattern = text+part.Value, pattern || strings.ContainsAny(part.Value, `*?[{\$`)
		case *syntax.SglQuoted:
			text, ok = text+part.Value, ok && !part.Dollar
		case *syntax.DblQuoted:
			inner, _, fixed := literal(part.Parts)
			text, ok = text+inner, ok && fixed && !part.Dollar
		default:
			ok = false
		}
	}
	return text, pattern, ok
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

// routines are the programs for which one grant covers other arguments too,
// each with the options that make it do more than its name says. A program that
// is not listed is granted with its exact arguments, so a gap here only asks more.
var routines = map[string]string{
	"git status": "", "git add": "", "git rev-parse": "", "git ls-files": "", "git describe": "", "git blame": "",
	"git diff": "--output --ext-diff", "git log": "--output --ext-diff", "git show": "--output --ext-diff",
	"git commit": "-n --amend --no-verify",

	"make":          "-f -E --file --makefile --eval",
	"ninja":         "-f -t",
	"cmake --build": "--",
	"west build":    "-- -t -o -D --target --build-opt --cmake-opt",
	"pio run":       "-t -c --target --project-conf",
	"cargo build":   "-Z --config", "cargo check": "-Z --config", "cargo test": "-Z --config", "cargo clippy": "-Z --config --fix",

	"cat": "", "cut": "", "diff": "", "du": "", "echo": "", "grep": "", "head": "", "ls": "", "nl": "", "pwd": "",
	"sleep": "", "stat": "", "tail": "", "tr": "", "true": "", "wc": "", "which": "",
	"sort": "-o -T --output --compress-program",
}

// filters take what is piped into them as data.
var filters = strings.Fields("cat column cut diff grep head hexdump jq nl rg sort tail tr uniq wc xxd")

// builtins can run code or set variables, and so change what the rest of a command does.
var builtins = strings.Fields(`eval exec source . command builtin trap alias enable hash set shopt unset read mapfile
	readarray printf getopts test [ wait export declare typeset readonly let jobs fc compgen`)

// opaque programs run other code, or destroy things.
var opaque = strings.Fields(`
	sh bash zsh dash ksh fish csh tcsh pwsh busybox
	env xargs parallel find sudo doas su pkexec nohup nice ionice setsid stdbuf timeout time watch script strace
	chroot unshare nsenter flock flatpak docker podman ssh
	python pypy perl ruby node deno bun lua php tclsh awk gawk mawk sed npx uv uvx pipx
	rm rmdir unlink shred mv dd truncate tee mkfs wipefs fdisk parted chmod chown chgrp kill pkill killall`)

var opaqueGit = strings.Fields("reset clean checkout restore stash rebase push rm config bisect submodule filter-branch")

// unbounded reports whether a call may only be granted as part of its whole command.
func unbounded(words []string) bool {
	name := strings.ToLower(path.Base(words[0]))
	if name == "git" && len(words) > 1 {
		return strings.HasPrefix(words[1], "-") || slices.Contains(opaqueGit, words[1])
	}
	// The stem of python3.12 is python, and of mkfs.ext4 mkfs.
	stem, _, _ := strings.Cut(name, ".")
	return slices.Contains(builtins, words[0]) || slices.Contains(opaque, strings.TrimRight(stem, "0123456789"))
}

// routine returns the name under which a call is granted, if its arguments are ordinary.
func routine(words []string) (name string, ok bool) {
	for n := min(2, len(words)); n > 0; n-- {
		name = strings.Join(words[:n], " ")
		if options, listed := routines[name]; listed && !strings.Contains(words[0], " ") {
			return name, !slices.ContainsFunc(words[n:], func(arg string) bool { return unusual(arg, options) })
		}
	}
	return "", false
}

// unusual reports whether an argument sets a variable, names a path outside
// the project, or is one of the options.
func unusual(arg, options string) bool {
	short := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
	if strings.Contains(arg, "=") || strings.HasPrefix(arg, "/") || strings.HasPrefix(arg, "~") ||
		slices.Contains(strings.Split(arg, "/"), "..") || short && (strings.Contains(arg, "/") || strings.Contains(arg, "..")) {
		return true
	}
	return hasOption([]string{arg}, options)
}
