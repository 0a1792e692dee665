package files

import (
	"strings"
	"testing"

	"fanout/helpers/text"
)

// In Shift-JIS, Windows-1252 lacks the first byte of 抵抗's second character, and has all of 表示.
const (
	resistor = "\x92\xef\x8dR"
	display  = "\x95\\\x8e\xa6"
)

func TestAResultSaysWhichEncodingItAssumed(t *testing.T) {
	b := newBench(t, map[string]string{"a.c": "// 10\xb5F\nint a;\n", "b.c": "// 10µF\n"})
	read := b.call("read_file", args{"path": "a.c"})
	contains(t, read.Text, "1\t// 10µF\n", "assumed to be Windows-1252", "give encoding")
	contains(t, read.Note.String(), "2 lines, assumed to be Windows-1252")
	contains(t, b.call("grep", args{"pattern": "µF"}).Text, "a.c:1:// 10µF\nb.c:1:// 10µF\n", "as Windows-1252, which was assumed: a.c.")
	contains(t, b.call("edit_file", args{"path": "a.c", "old": "int a", "new": "int b"}).Text, "assumed to be Windows-1252")
	b.gives("read_file", args{"path": "b.c", "encoding": "shift_jis"}, "1\t// 10µF\n")
	b.fails("read_file", args{"path": "a.c", "encoding": "klingon"}, "such as Windows-1252")
}

func TestBytesThatDoNotFitNameTheCauseAndTheFix(t *testing.T) {
	b := newBench(t, map[string]string{"a.c": "int a;\n// " + resistor + "\n", "wide": "a\x00b\x00c\x00"})
	contains(t, b.call("read_file", args{"path": "a.c"}).Text, "1\tint a;\n", "first in line 2. It does not fit Windows-1252", "give encoding")
	contains(t, b.call("read_file", args{"path": "a.c", "encoding": "shift_jis"}).Text, "2\t// 抵抗\n", "read as Shift-JIS")
	contains(t, b.call("grep", args{"pattern": "抵抗"}).Text, "No matches", "a.c", "give encoding")
	b.gives("grep", args{"pattern": "抵抗", "encoding": "shift_jis"}, "a.c:2:// 抵抗\n")
	b.fails("edit_file", args{"path": "a.c", "old": "抵抗", "new": "R"}, "does not fit Windows-1252")
	b.fails("read_file", args{"path": "wide"}, "give encoding utf-16le")
	contains(t, b.call("read_file", args{"path": "wide", "encoding": "utf-16le"}).Text, "1\tabc\n")
	contains(t, b.call("read_file", args{"path": "a.c"}).Note.String(), "assumed to be Windows-1252, with \uFFFD")
	b.legacy.Chosen = true
	contains(t, b.call("grep", args{"pattern": "抵抗"}).Text, "as Windows-1252, which some bytes do not fit: a.c.")
}

func TestALogWithStrayBytesIsReadAndSearchedInEveryLanguage(t *testing.T) {
	for _, language := range []string{"en", "ja", "zh", "ru"} {
		b := newBench(t, map[string]string{"uart.log": "boot \xfe\xff\nT = 25 °C\n"})
		b.legacy = text.ForLanguage(language)
		contains(t, b.call("grep", args{"pattern": "25 °C"}).Text, "No matches", "searched as "+b.legacy.Name, "uart.log", "utf-8 for UTF-8 with stray bytes")
		contains(t, b.call("grep", args{"pattern": "25 °C", "encoding": "utf-8"}).Text, "uart.log:2:T = 25 °C\n")
		contains(t, b.call("read_file", args{"path": "uart.log"}).Text, "2\tT = 25 ", "encoding")
		contains(t, b.call("read_file", args{"path": "uart.log", "encoding": "utf-8"}).Text, "1\tboot \uFFFD\uFFFD\n2\tT = 25 °C\n", "first in line 1")
	}
}

func TestNewTextBeyondASCIINeedsAnEncodingThatIsChosenOrPlain(t *testing.T) {
	english, japanese, chinese := text.ForLanguage("en"), text.ForLanguage("ja"), text.ForLanguage("zh_CN")
	chosen := text.Encoding{Name: "Windows-1252", Chosen: true}
	for name, c := range map[string]struct {
		legacy                text.Encoding
		file, argument, added string
		// written is empty if the edit is refused.
		written string
		asks    bool
	}{
		"Shift-JIS, in Japan":                 {japanese, resistor, "", "表示", display, false},
		"half-width kana, in Japan":           {japanese, "\xba\xdd", "", "表示", "", false},
		"half-width kana, named":              {japanese, "\xba\xdd", "shift_jis", "表示", display, true},
		"UTF-8 and a stray byte, in Japan":    {japanese, "25 °C \xb5", "", "表示", "", false},
		"UTF-8 and a stray byte, in China":    {chinese, "25 °C \xb5F", "", "表示", "", false},
		"Windows-1252, in China":              {chinese, "Gr\xf6\xdfe", "", "表示", "", false},
		"Shift-JIS, in China":                 {chinese, "\x83\x82\x81\x5b\x83\x5e\x81\x5b", "", "表示", "", false},
		"GBK, in Japan":                       {japanese, "\xe0\xa1\xe0\xa2", "", "表示", "", false},
		"GBK, in China":                       {chinese, "\xb5\xe7\xd7\xe8", "", "表示", "\xb1\xed\xca\xbe", false},
		"Shift-JIS, elsewhere":                {english, resistor, "", "µ", "", false},
		"Shift-JIS that Windows-1252 takes":   {english, display, "", "µ", "", false},
		"Shift-JIS, against the setting":      {chosen, resistor, "", "µ", "", false},
		"Shift-JIS, named":                    {english, resistor, "shift_jis", "表示", display, false},
		"ASCII into anything":                 {english, display, "", "y", "y", false},
		"Windows-1252, assumed":               {english, "10\xb5F", "", "±", "", false},
		"Windows-1252, chosen":                {chosen, "10\xb5F", "", "±", "\xb1", false},
		"Windows-1252, on the model's word":   {english, "10\xb5F", "windows-1252", "±", "\xb1", true},
		"Windows-1252, in Japan":              {japanese, "10\xb5F", "", "表示", "", false},
		"another than the setting":            {chosen, "10\xb5F", "windows-1251", "Ж", "\xc6", true},
		"stray bytes":                         {japanese, "\xff", "", "µ", "", false},
		"stray bytes, on the model's word":    {japanese, "\xff", "utf-8", "µ", "µ", true},
		"an ASCII file":                       {japanese, "a", "", "表示", "表示", false},
		"an ASCII file, on the model's word":  {japanese, "a", "shift_jis", "表示", display, true},
		"a UTF-8 file, whatever a model says": {japanese, "µ", "shift_jis", "表示", "表示", false},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"a": c.file + " x\n"})
			b.legacy = c.legacy
			edit := args{"path": "a", "old": " x", "new": " " + c.added, "encoding": c.argument}
			if c.written == "" {
				b.fails("edit_file", edit, "call again with encoding")
				b.fails("write_file", args{"path": "a", "content": "x " + c.added + c.added}, "call again with encoding")
				b.holds("a", c.file+" x\n")
				return
			}
			if action := b.action("edit_file", edit); action.Once != c.asks || strings.Contains(action.Caution.String(), "This writes text in") != c.asks {
				t.Errorf("the intent is %+v", action.Intent)
			}
			b.call("edit_file", edit)
			b.holds("a", c.file+" "+c.written+"\n")
		})
	}
}

func TestANewFileInALegacyEncodingAsks(t *testing.T) {
	b := newBench(t, nil)
	write := args{"path": "a", "content": "表示\r\n", "encoding": "shift_jis"}
	if action := b.action("write_file", write); !action.Once || !strings.Contains(action.Diff, "+表示") {
		t.Errorf("the intent is %+v", action.Intent)
	}
	b.call("write_file", write)
	b.holds("a", display+"\r\n")
}

func TestAnEditIsNotWrittenIfItsEncodingHasBecomeUnsure(t *testing.T) {
	b := newBench(t, map[string]string{"a": "µ x"})
	action := b.action("edit_file", args{"path": "a", "old": "x", "new": "±", "encoding": "windows-1252"})
	b.put("a", display+" x")
	if _, err := action.Run(t.Context()); err == nil {
		t.Error("it was written unasked")
	}
	b.holds("a", display+" x")
}

func TestAKeyInUTF16AsksWithOrWithoutItsMark(t *testing.T) {
	key := strings.Join(strings.Split("PuTTY-User-Key-File-3: dummy\n", ""), "\x00") + "\x00"
	b := newBench(t, map[string]string{"marked": "\xff\xfe" + key, "bare": key})
	for _, path := range []string{"marked", "bare"} {
		if b.action("read_file", args{"path": path, "encoding": "utf-16le"}).Secrets == nil {
			t.Errorf("%s is read unasked", path)
		}
	}
	contains(t, b.call("grep", args{"pattern": "dummy", "encoding": "utf-16le"}).Text, "No matches", "2 files were left out")
}
