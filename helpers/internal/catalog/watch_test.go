package catalog

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// watchLabel starts Watch and returns a function that waits for a call at
// which the type "motor" has a label, or is gone if the label is empty.
func watchLabel(t *testing.T, project string) (await func(label string)) {
	t.Helper()
	labels, done := make(chan string, 100), make(chan struct{})
	go func() {
		defer close(done)
		in(project).Watch(t.Context(), func() {
			motor, _ := in(project).Load().Find("motor")
			labels <- motor.Label.String()
		})
	}()
	t.Cleanup(func() { <-done })
	await = func(want string) {
		t.Helper()
		for {
			select {
			case got := <-labels:
				if got == want {
					return
				}
			case <-time.After(30 * time.Second):
				t.Fatalf("never told of the label %q", want)
			}
		}
	}
	await("")
	return await
}

func TestWatchSeesEveryWayOfSaving(t *testing.T) {
	project := t.TempDir()
	agents, motor := folder(project), filepath.Join(folder(project), "motor.md")
	await := watchLabel(t, project)

	write(t, motor, file("label: folder created"))
	await("folder created")

	write(t, motor, file("label: written in place"))
	await("written in place")

	write(t, motor+".tmp", file("label: saved by rename"))
	must(t, os.Rename(motor+".tmp", motor))
	await("saved by rename")

	write(t, filepath.Join(project, "new", "motor.md"), file("label: folder replaced"))
	must(t, os.Rename(agents, filepath.Join(project, "old")))
	must(t, os.Rename(filepath.Join(project, "new"), agents))
	await("folder replaced")

	write(t, motor, file("label: edited in the new folder"))
	await("edited in the new folder")

	must(t, os.RemoveAll(filepath.Dir(agents)))
	await("")

	write(t, motor, file("label: created again"))
	await("created again")
}

func TestWatchWaitsForAProjectThatIsNotThereYet(t *testing.T) {
	project := filepath.Join(t.TempDir(), "later")
	await := watchLabel(t, project)
	write(t, filepath.Join(folder(project), "motor.md"), file("label: arrived"))
	await("arrived")
}
