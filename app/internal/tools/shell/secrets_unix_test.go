//go:build linux || darwin

package shell

import (
	"slices"
	"testing"

	"fanout/helpers/tool"
)

// needs checks which files a command asks to read, though its programs are granted.
func (b *bench) needs(command string, names ...string) {
	b.Helper()
	action, err := b.prepare("shell", args{"command": command})
	var granted, want []tool.Grant
	for _, target := range action.Targets {
		granted = append(granted, tool.Grant{Effect: tool.Command, Target: target})
	}
	for _, name := range names {
		want = append(want, tool.Grant{Effect: tool.Read, Target: name})
	}
	if missing, _ := tool.Decide(b.env.Mode, action.Intent, granted); err != nil || !slices.Equal(missing, want) {
		b.Errorf("%s needs %v (%v), want %v", command, missing, err, want)
	}
}

func TestAGrantForAProgramDoesNotCoverReadingASecret(t *testing.T) {
	b := newBench(t)
	b.expect(`git init -q; mkdir src keys; touch src/main.c keys/boot.key .env ~/.netrc; ln -s .env notes; git add src keys`, "[No output.]")
	for _, command := range []string{"cat .env", "head -n1 ./.env | tr a b", "cat notes", "cat .e*", "cat .env{,.x}", "cd src && cat ../.env", "cat < .env", "bash -c 'cat .env'", "git add -f .env"} {
		b.needs(command, ".env")
	}
	for _, command := range []string{"grep -rn x", "grep -r src", "grep --recursive x .", "rg x"} {
		b.needs(command, ".env", "keys/boot.key")
	}
	for _, command := range []string{"git diff --cached", "git log -p", "git show HEAD:keys/boot.key", "diff src keys", "cat keys/*"} {
		b.needs(command, "keys/boot.key")
	}
	b.needs(`cat ~/.netrc "$HOME/.netrc"`, b.shell.Name(b.home+"/.netrc"))
	for _, command := range []string{"cat src/*", "grep -r x src", "ls -l .env", "echo .env >> .gitignore", "git status", "git diff --stat", "git diff src", "git log", "make"} {
		b.needs(command)
	}
}
