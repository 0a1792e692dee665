package shell

import (
	"strings"
	"testing"
	"unicode/utf8"

	"fanout/helpers/text"
)

func TestTerminalOutputBecomesPlainText(t *testing.T) {
	for raw, want := range map[string]string{
		"a\r\nb\r\r\n": "a\nb",
		"\x1b[1;31merror\x1b(B\x1b[m: 日本語\a":         "error: 日本語",
		"[1/2] long name\x1b[K\r[2/2] b\x1b[K\r\nok": "[2/2] b\nok",
		"10%\x1b[1G99%\r":                        "99%",
		"wait |\b/\b-\bdone":                     "wait done",
		"\x1b]8;;file:///x\x1b\\link\x1b]8;;\a":  "link",
		"noise\x1b]\xff\nboot ok \xff\u009b\x00": "noise\nboot ok \uFFFD",
	} {
		var whole, split output
		_, _ = whole.Write([]byte(raw))
		for i := range len(raw) {
			_, _ = split.Write([]byte{raw[i]})
		}
		if a, b := whole.take(), split.take(); a != want || b != want {
			t.Errorf("%q gave %q whole and %q byte by byte, want %q", raw, a, b, want)
		}
	}
}

func TestEndlessLineTakesBoundedMemory(t *testing.T) {
	var out output
	chunk := []byte(strings.Repeat("抵", 1000))
	for range 1000 {
		_, _ = out.Write(chunk)
	}
	if held := cap(out.head) + cap(out.tail) + cap(out.line); held > 200_000 {
		t.Errorf("%d bytes are held", held)
	}
	if text := out.take(); len(text) > 50_000 || !utf8.ValidString(text) {
		t.Errorf("got %d bytes, valid: %v", len(text), utf8.ValidString(text))
	}
}

func TestEachLineOfOutputIsUTF8OrElseInTheLegacyEncoding(t *testing.T) {
	// In Shift-JIS, つの has the bytes of a control character in UTF-8.
	raw := "error: ‘x’\n\x1b[31m// \x82\xc2\x82\xcc\x95\\\x1b[m\n\xff\xfe 25 °C\n"
	out := output{legacy: text.ForLanguage("ja")}
	for i := range len(raw) {
		_, _ = out.Write([]byte{raw[i]})
	}
	if got := out.take(); !strings.HasPrefix(got, "error: ‘x’\n// つの表\n\uFFFD\uFFFD 25 ﾂｰC\n[Lines that are not UTF-8 were assumed to be Shift-JIS.") {
		t.Errorf("got %q", got)
	}
	if _, _ = out.Write([]byte("ok")); out.take() != "ok" {
		t.Error("the remark outlasts its lines")
	}
}

func TestLegacyOutputKeepsItsLastCharacterWithoutANewline(t *testing.T) {
	// In Shift-JIS, ん ends with a byte that starts a character in UTF-8.
	out := output{legacy: text.ForLanguage("ja")}
	_, _ = out.Write([]byte("\x82\xb9\x82\xf1"))
	if got := out.finish(); !strings.HasPrefix(got, "せん\n") {
		t.Errorf("got %q", got)
	}
}
