package marker

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"fanout/helpers/text"
)

const (
	session = "etherclaw-tier2-1"
	claim   = "[COMPLETED] " + session
)

var legacy = text.ForLanguage("ja")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, want) {
		t.Errorf("%s has %q, want %q", dir, names, want)
	}
}

func TestOnlyTheSessionsOwnMarkerLineCounts(t *testing.T) {
	for text, want := range map[string]string{
		claim: "",
		"notes\n \"" + claim + "\" \r\n\"Evidence: 4 pass\" \r\n":                   "4 pass",
		"[COMPLETED]  '" + session + "'\nTasks: 1\nEvidence: a\nb\nEvidence: \"c\"": "a\nb\n\"c\"",
		"Evidence: first\n" + claim:                                                 "first",
	} {
		if evidence, ok := Parse(text, session); !ok || evidence != want {
			t.Errorf("%q gave %q, %v; want %q", text, evidence, ok, want)
		}
	}
	for _, text := range []string{"", "[COMPLETED]", claim + "0", "not " + claim, claim + " soon", "Evidence: " + claim} {
		if _, ok := Parse(text, session); ok {
			t.Errorf("%q counted", text)
		}
	}
}

func TestFormattedTextIsReadBackExactly(t *testing.T) {
	if got, want := Format(session, []string{"1", "2"}, "a\r\nb"), claim+"\nTasks: 1, 2\nEvidence: a b\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	dir := t.TempDir()
	text := Format(session, slices.Repeat([]string{"🔧🔧🔧🔧"}, 9000), "\xff\x00\uFEFF\n[COMPLETED] other\n"+strings.Repeat("🔧", 3000))
	must(t, Write(dir, session, text))
	if Read(dir, session, legacy) != text {
		t.Error("Read changed the text")
	}
	if evidence, _ := Parse(text, session); utf8.RuneCountInString(evidence) != 2000 {
		t.Errorf("the evidence has %d characters", utf8.RuneCountInString(evidence))
	}
	if _, ok := Parse(text, "other"); ok {
		t.Error("evidence passed for a marker")
	}
}

func TestReadDecodesWhatShellsWrite(t *testing.T) {
	const text = claim + "\r\n完了\r\n"
	files := []string{text, "\uFEFF" + text, claim + "\r\n\x8a\xae\x97\xb9\r\n"}
	var unmarked []string
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		data, err := binary.Append(nil, order, utf16.Encode([]rune("\uFEFF"+text)))
		must(t, err)
		files = append(files, string(data))
		unmarked = append(unmarked, string(data[2:]))
	}
	dir := t.TempDir()
	for _, file := range files {
		must(t, Write(dir, session, file))
		if got := Read(dir, session, legacy); got != claim+"\n完了\n" {
			t.Errorf("%q was read as %q", file, got)
		}
	}
	// UTF-16 with no byte-order mark is not guessed at, but its marker is ASCII and still counts.
	for _, file := range unmarked {
		must(t, Write(dir, session, file))
		if _, ok := Parse(Read(dir, session, legacy), session); !ok {
			t.Errorf("%q did not count", file)
		}
	}
	must(t, Write(dir, session, strings.Repeat("完", 50_000)))
	if got := Read(dir, session, legacy); got != strings.Repeat("完", 21_333) {
		t.Errorf("a long file was read as %d bytes", len(got))
	}
}

func TestClearAndRemoveTakeOnlyStatusFiles(t *testing.T) {
	dir := t.TempDir()
	status := filepath.Join(dir, folder)
	must(t, Clear(dir))
	must(t, Remove(dir, session))
	expectFiles(t, dir)

	must(t, Write(dir, "a", claim))
	must(t, Write(dir, "b", claim))
	must(t, os.WriteFile(filepath.Join(status, "notes"), nil, 0o666))
	must(t, Remove(dir, "a"))
	must(t, Remove(dir, "a"))
	expectFiles(t, status, ".gitignore", "b.status", "notes")
	must(t, Clear(dir))
	expectFiles(t, status, ".gitignore", "notes")
	if Write(dir, "../a", claim) == nil {
		t.Error("a session named a file outside the folder")
	}
}

func TestEnsureRestoresTheIgnoreFile(t *testing.T) {
	dir := t.TempDir()
	ignore := filepath.Join(dir, folder, ".gitignore")
	must(t, Ensure(dir))
	must(t, os.WriteFile(ignore, nil, 0o666))
	must(t, Ensure(dir))
	if data, _ := os.ReadFile(ignore); string(data) != "*\n" {
		t.Errorf(".gitignore has %q", data)
	}
}
