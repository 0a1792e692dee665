//go:build unix

package marker

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestFolderThatIsALinkOrFIFOIsNotUsed(t *testing.T) {
	other, linked, piped := t.TempDir(), t.TempDir(), t.TempDir()
	must(t, Write(other, session, claim))
	must(t, os.Symlink(filepath.Join(other, folder), filepath.Join(linked, folder)))
	must(t, syscall.Mkfifo(filepath.Join(piped, folder), 0o666))
	for _, dir := range []string{linked, piped} {
		if Read(dir, session, legacy) != "" || Ensure(dir) == nil || Write(dir, session, "changed") == nil {
			t.Errorf("%s was used", dir)
		}
		must(t, Clear(dir))
		must(t, Remove(dir, session))
	}
	if Read(other, session, legacy) != claim {
		t.Error("the link's target was changed")
	}
}

func TestFileThatIsALinkOrFIFOIsReplacedUnread(t *testing.T) {
	dir := t.TempDir()
	must(t, Write(dir, session, claim))
	must(t, os.Symlink(session+extension, filepath.Join(dir, folder, "link.status")))
	must(t, syscall.Mkfifo(filepath.Join(dir, folder, "pipe.status"), 0o666))
	for _, name := range []string{"link", "pipe"} {
		if text := Read(dir, name, legacy); text != "" {
			t.Errorf("the %s was read as %q", name, text)
		}
		must(t, Write(dir, name, "new"))
		if Read(dir, name, legacy) != "new" || Read(dir, session, legacy) != claim {
			t.Errorf("the %s was written through", name)
		}
	}
}
