//go:build unix

package catalog

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestPipesFoldersAndDeadLinksAreReportedAndTheRestLoads(t *testing.T) {
	project := t.TempDir()
	inside := func(name string) string { return filepath.Join(folder(project), name) }
	write(t, filepath.Join(project, "elsewhere.md"), file())
	must(t, os.MkdirAll(inside("folder.md"), 0o755))
	must(t, syscall.Mkfifo(inside("pipe.md"), 0o644))
	must(t, os.Symlink("gone", inside("dead.md")))
	must(t, os.Symlink("loop.md", inside("loop.md")))
	must(t, os.Symlink("../../elsewhere.md", inside("linked.md")))
	set := in(project).Load()
	if _, ok := set.Find("linked"); !ok || verdicts(set) != "dead.md:frontmatter folder.md:frontmatter loop.md:frontmatter pipe.md:frontmatter" {
		t.Errorf("linked loaded: %v; skipped %s", ok, verdicts(set))
	}
}

func TestPipeInPlaceOfTheFolderIsReported(t *testing.T) {
	project := t.TempDir()
	must(t, os.Mkdir(filepath.Dir(folder(project)), 0o755))
	must(t, syscall.Mkfifo(folder(project), 0o644))
	if got := verdicts(in(project).Load()); got != ".embedr/agents:frontmatter" {
		t.Errorf("skipped %s", got)
	}
}

func TestWatchFollowsLinks(t *testing.T) {
	project, library, elsewhere := t.TempDir(), t.TempDir(), t.TempDir()
	must(t, os.Mkdir(filepath.Dir(folder(project)), 0o755))
	must(t, os.Symlink(library, folder(project)))
	target := filepath.Join(elsewhere, "target.txt")
	must(t, os.Symlink(target, filepath.Join(library, "motor.md")))
	await := watchLabel(t, project)

	write(t, target, file("label: created"))
	await("created")
	write(t, target, file("label: edited"))
	await("edited")
	must(t, os.Remove(filepath.Join(library, "motor.md")))
	await("")
}
