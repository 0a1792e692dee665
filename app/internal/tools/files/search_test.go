package files

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fanout/helpers/need"
)

func TestGlobListsByPattern(t *testing.T) {
	b := newBench(t, map[string]string{"a.c": "", "src/b.h": "", "src/hal/c.c": "", "d.pdf": "%PDF-\x00", ".git/e.c": ""})
	b.gives("glob", args{"pattern": "*"}, "a.c\nd.pdf\nsrc/\n")
	b.gives("glob", args{"pattern": "**/*.{c,h}"}, "a.c\nsrc/b.h\nsrc/hal/c.c\n")
	b.gives("glob", args{"pattern": "hal/*.c", "path": "src"}, "src/hal/c.c\n")
	contains(t, b.call("glob", args{"pattern": "*.h"}).Text, "start the pattern with **/")
	b.fails("glob", args{"pattern": "[a"}, "not a valid glob")
	b.fails("glob", args{"pattern": "hal/*"}, "did you mean src/hal?")
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	b := newBench(t, map[string]string{
		".gitignore":    "\uFEFF# note\r\n*.o\r\n!keep.o\r\n/top\r\nbuild/\r\n!build/x\r\nout/**\r\n!out/keep\r\n**/gen/*.c\r\n[!a]z  \r\n{a,b}\r\n\\#x\r\nlib/*\r\n!lib/own\r\n",
		"fw/.gitignore": "!b.o\n/local\n",
	})
	for name := range strings.FieldsSeq(`a.o keep.o top fw/top build/x fw/build out/a out/keep gen/gen/a.c gen/d/a.c az bz a {a,b} #x
		fw/a.o fw/b.o b.o fw/local fw/d/local local lib/x lib/own/a.c lib/own/a.o`) {
		b.put(name, "text")
	}
	want := strings.Fields(".gitignore a az fw/.gitignore fw/b.o fw/build fw/d/local fw/top gen/d/a.c keep.o lib/own/a.c local out/keep")
	got := slices.DeleteFunc(strings.Fields(b.call("glob", args{"pattern": "**"}).Text), func(name string) bool { return strings.HasSuffix(name, "/") })
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	b.gives("glob", args{"pattern": "fw/*.o"}, "fw/b.o\n")
	b.gives("grep", args{"pattern": "text", "path": "build"}, "build/x:1:text\n")

	need.Program(t, "git")
	git := exec.Command("sh", "-c", "git init -q && git ls-files --others --exclude-standard")
	git.Dir, git.Env = b.project, []string{"HOME=" + b.top, "PATH=/usr/bin:/bin:/usr/local/bin"}
	if out, err := git.Output(); err != nil || !slices.Equal(strings.Fields(string(out)), want) {
		t.Errorf("git itself lists %q, %v", out, err)
	}
}

func TestRulesHoldInAFolderWhoseNameLooksLikeAPattern(t *testing.T) {
	b := newBench(t, map[string]string{"rev [B]/.gitignore": "*\n!*/\n!*.c\n", "rev [B]/fw/a.c": "", "rev [B]/fw/a.o": "", "rev B/a.o": ""})
	b.gives("glob", args{"pattern": "**/a.*"}, "rev B/a.o\nrev [B]/fw/a.c\n")
}

func TestGrepFindsLines(t *testing.T) {
	b := newBench(t, map[string]string{
		"a.c": "int VBUS;\r\nvbus = 5;\r\n", "src/b.h": "VBUS\n", "fw.bin": "VBUS\x00\x00\x01",
		"long": strings.Repeat("é", 5000) + "GND" + strings.Repeat("é", 5000),
	})
	b.gives("grep", args{"pattern": "VBUS"}, "a.c:1:int VBUS;\nsrc/b.h:1:VBUS\n")
	b.gives("grep", args{"pattern": "(?i)^vbus.*;$", "path": "a.c"}, "a.c:2:vbus = 5;\n")
	b.gives("grep", args{"pattern": "VBUS", "path": "*.h"}, "src/b.h:1:VBUS\n")
	if text := b.call("grep", args{"pattern": "GND"}).Text; !regexp.MustCompile(`^long:1:…é{50}GNDé+…\n$`).MatchString(text) {
		t.Errorf("got %q", text)
	}
	b.fails("grep", args{"pattern": "main("}, "missing closing )")
	b.fails("grep", args{"pattern": "VBUS", "path": "fw.bin"}, "binary")
}

func TestShortcutNeverHidesAMatch(t *testing.T) {
	for _, pattern := range []string{"(?i)VBus", "gnd|VBUS", "x?VB(US)+", "(abc)*5", "a|", `\d+`, "(?i)µf", "[Vv]BUS|vdd", "(xyz){0,2}B"} {
		if m, err := newMatcher(pattern); err != nil || m.index("VBUS 5 μF") < 0 {
			t.Errorf("%s did not match: %v", pattern, err)
		}
	}
}

func TestManyResultsAreCutInOrder(t *testing.T) {
	b := newBench(t, nil)
	for i := range 1100 {
		b.put(fmt.Sprintf("%04d", i), "net\n")
	}
	contains(t, b.call("glob", args{"pattern": "*"}).Text, "0999\n[The first 1000 of 1100.")
	contains(t, b.call("grep", args{"pattern": "net"}).Text, "0498:1:net\n0499:1:net\n[The first 500 matches.")
}
