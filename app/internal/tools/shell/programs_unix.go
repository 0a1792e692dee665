//go:build linux || darwin

package shell

import (
	"path"
	"slices"
	"strings"
)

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
