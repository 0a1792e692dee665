package text

import (
	"slices"
	"strings"
	"testing"
)

func TestAFileIsUnicodeOrElseInTheLegacyEncoding(t *testing.T) {
	chosen := func(name string) Encoding {
		encoding, err := Named(name)
		if err != nil {
			t.Fatal(err)
		}
		return encoding
	}
	for _, c := range []struct {
		data       string
		legacy     Encoding
		text, name string
		assumed    bool
	}{
		{"10µF", ForLanguage("ja_JP.UTF-8"), "10µF", "UTF-8", false},
		{"\xef\xbb\xbfa", Encoding{}, "a", "UTF-8", false},
		{"\xff\xfe\xb5\x00", chosen("gbk"), "µ", "UTF-16", false},
		{"\xff\xfe\x00\x00a\x00\x00\x00", Encoding{}, "a", "UTF-32", false},
		{"a\x00b\x00", chosen("utf-16le"), "ab", "UTF-16LE", false},
		{"10\xb5F", Encoding{}, "10µF", "Windows-1252", true},
		{"\x92\xef\x8dR", ForLanguage("ja"), "抵抗", "Shift-JIS", true},
		{"\x92\xef\x8dR", chosen("sjis"), "抵抗", "Shift-JIS", false},
		{"\xb5\xe7\xd7\xe8", ForLanguage("zh_CN"), "电阻", "GBK", true},
		{"\xb9\x71\xaa\xfd", ForLanguage("zh-Hant-TW"), "電阻", "Big5", true},
	} {
		if got, err := Decode([]byte(c.data), c.legacy); err != nil || got.Text != c.text || got.Encoding != c.name || got.Assumed != c.assumed {
			t.Errorf("%q: got %+v, %v", c.data, got, err)
		}
	}
	for _, name := range Encodings() {
		chosen(name)
	}
}

func TestBytesThatDoNotFitAreRefusedWithTheirLine(t *testing.T) {
	if _, err := Decode([]byte("a\n\x92\xef\x8dR"), ForLanguage("en_US")); err == nil || !strings.Contains(err.Error(), "line 2 is not Windows-1252") {
		t.Errorf("got %v", err)
	}
	if _, err := Named("klingon"); err == nil || !strings.Contains(err.Error(), "Shift-JIS") {
		t.Errorf("got %v", err)
	}
}

func TestNamesAreInTheOrderThatPeopleExpect(t *testing.T) {
	want := []string{"0", "1", "2", "10", "A1", "A10", "C3", "R0", "R1", "R2", "R10", "R10A", "R100", "U1"}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, Natural); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := Clip("抵抗器", 2) + Clip("ab", 2); got != "抵抗…ab" {
		t.Errorf("got %s", got)
	}
}
