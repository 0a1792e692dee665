//go:build linux || darwin

package shell

import (
	"slices"
	"strings"
	"testing"

	"fanout/helpers/tool"
)

func TestEachProgramIsATarget(t *testing.T) {
	for command, want := range map[string]string{
		"git status":                          "git status",
		`"git" 'status' --short # look`:       "git status",
		"make -j8 all 2>&1 | tail -n 20":      "make,tail",
		"git add . && git commit -m 'a; b'":   "git add,git commit",
		"git log main..HEAD >/dev/null; ls &": "git log,ls",
		"idf.py build":                        "idf.py build",
		"idf.py build erase-flash":            "idf.py build erase-flash",
		"cd fw && make\n./test --fast":        "cd fw,make,./test --fast",
		"ls *.c; cat /etc/hosts":              "ls *.c,cat /etc/hosts",
	} {
		if got := strings.Join(targets(command), ","); got != want {
			t.Errorf("%s has the targets %q, want %q", command, got, want)
		}
	}
}

func TestWhatCannotBeBoundedIsOneTarget(t *testing.T) {
	for _, tail := range []string{
		"rm x", "/bin/rm x", `\rm x`, "r{m,} x", "echo $(id)", "echo `id`", `echo "$HOME"`, "cat <(id)", `echo $'\x41'`,
		"echo a > x", "echo a >> x", "echo a >& x", "cat < x", "cat <<E\nx\nE", "A=b make", "A=b", "export A=b",
		"sh -c ls", "env ls", "ls | xargs ls", "sudo ls", "python3.12 x.py", "find . -exec ls ;", "echo x | unknown",
		"git -c core.pager=x log", "git reset --hard", "(ls)", "f() { ls; }", "for a in b; do ls; done", "ls '", "ls\r",
		"ls # \\\nrm x", "printf -v PATH x", "'export' A=b", "mkfs.ext4 x",
	} {
		command := "git status; " + tail
		if got := targets(command); !slices.Equal(got, []string{command}) {
			t.Errorf("%q has the targets %q", command, got)
		}
	}
}

func TestAGrantCoversOnlyOrdinaryArguments(t *testing.T) {
	var grants []tool.Grant
	for name := range routines {
		grants = append(grants, tool.Grant{Effect: tool.Command, Target: name})
	}
	asks := func(command string) bool {
		missing, _ := tool.Decide(tool.ModeDefault, tool.Intent{Effect: tool.Command, Targets: targets(command)}, grants)
		return len(missing) > 0
	}
	if asks("git status -s && make -j4 | grep -i error") {
		t.Error("granted programs ask again")
	}
	for _, command := range []string{
		"git diff --output=x", "git diff --output x", "git diff --out{put,} x", `git diff --out\put x`, "git commit --am", "git commit -nm x", "git commit --no-verify",
		"make CC=./x", "make -sf other", "make --eva x", "make -C ../other", "make -C/tmp", "sort -uo x y",
		"cat ~/.ssh/id", "cat a/../../b", "./git status", "'git status'", "git statusx",
	} {
		if !asks(command) {
			t.Errorf("%s runs unasked", command)
		}
	}
}
