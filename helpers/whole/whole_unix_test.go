//go:build unix

package whole

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAWrittenFileHasTheRightModeAndLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "own", "file")
	has := func(err error, mode fs.FileMode, content string) fs.FileInfo {
		t.Helper()
		info, _ := os.Lstat(path)
		got, _ := os.ReadFile(path)
		if left, _ := os.ReadDir(filepath.Dir(path)); err != nil || info.Mode() != mode || string(got) != content || len(left) != 1 {
			t.Fatalf("got %v, %q and %d files, with %v", info.Mode(), got, len(left), err)
		}
		return info
	}
	has(Replace(path, []byte("1")), 0o600, "1")
	old := has(Write(path, []byte("2"), Options{Mode: new(fs.FileMode(0o777))}), 0o777, "2")
	has(Write(path, []byte("3"), Options{Old: old}), 0o777, "3")

	if err := Write(path, []byte("elsewhere"), Options{Old: old, Mode: new(fs.ModeSymlink)}); err != nil {
		t.Fatal(err)
	}
	if target, err := os.Readlink(path); target != "elsewhere" {
		t.Errorf("the link leads to %q, %v", target, err)
	}
	if err := Replace(filepath.Dir(path), nil); err == nil || strings.Contains(err.Error(), TempPrefix) {
		t.Errorf("replacing a folder gave %v", err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("a failure left %v", left)
	}
}
