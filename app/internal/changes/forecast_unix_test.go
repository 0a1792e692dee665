//go:build linux || darwin

package changes

import (
	"runtime"
	"strings"
	"testing"
)

func TestChangeIsCertainOnlyIfTheCommandSpeltItOut(t *testing.T) {
	for command, want := range map[string]string{
		`echo "new text" > n && rm a`:                 "-a +n",
		`echo -n 3 >> a; printf '%s\n' x > n`:         "~a +n",
		"cat > n <<'END'\n$x \\n\nEND":                "+n",
		"cat <<END > n\n\\$x\nEND":                    "+n",
		"mv a d; cp d/f n":                            "-a +d/a +n",
		"mv d e":                                      "-d/f +e/f",
		"rm -rf d && touch n":                         "-d/f +n",
		`sed -i 's/f(\([0-9]\))/g(\1, &)/' a`:         "~a",
		`sed -E -i 's|[0-9]+|$n|g' a`:                 "~a",
		"sort -r a -o a":                              "~a?",
		"echo $$ > n":                                 "+n?",
		"echo 1 > n; false":                           "+n?",
		"cd d; rm f; cd ..; rm a":                     "-a? -d/f?",
		"false && rm a; unlink a":                     "-a?",
		"true || rm a; unlink a":                      "-a?",
		"echo 1 > a; chmod 700 a":                     "~a?",
		"echo 1 > n; date >> n; echo 2 > o; date > p": "+n? +o +p?",
	} {
		t.Run(command, func(t *testing.T) {
			if strings.HasPrefix(command, "sed") && runtime.GOOS != "linux" {
				t.Skip("it needs GNU sed")
			}
			b := newBench(t, map[string]string{"a": "f(1) f(2)\nf(3)\n", "d/f": "1"})
			_, err := b.try(t.Context(), b.env("t"), "shell", args{"command": command})
			b.must(err)
			b.recordedAs("t", want)
		})
	}
}

func TestSaveDuringACommandIsUncertainWhateverTheCommandNames(t *testing.T) {
	for command, want := range map[string]string{
		"cat a":           "~a?",
		"cp a n":          "~a? +n?",
		"mv a n":          "-a +n?",
		"echo more >> a":  "~a?",
		"touch a":         "~a?",
		"cat a > a.saved": "~a? +a.saved?",
	} {
		t.Run(command, func(t *testing.T) {
			b := newBench(t, map[string]string{"a": "old\n"})
			started, saved := b.gate("started"), b.gate("saved")
			go func() {
				started()
				b.put("a", "old\nthe user's\n")
				saved()
			}()
			b.call("t", "shell", args{"command": "cat ../started ../saved; " + command})
			b.recordedAs("t", want)
		})
	}
}
