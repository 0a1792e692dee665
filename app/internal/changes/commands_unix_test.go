//go:build linux || darwin

package changes

import (
	"context"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"fanout/helpers/tool"
)

func TestEveryKindOfChangeIsUndoneAndRestored(t *testing.T) {
	b := newBench(t, map[string]string{"edit": "1\n", "gone": "\x00\x01\x02\x03", "mode": "1", "dir/f": "1", "file": "1", "plain": "edit"})
	b.must(os.Symlink("edit", b.full("link")))
	b.must(os.Chmod(b.full("gone"), 0o640))
	was := b.snapshot()
	result, err := b.try(t.Context(), b.env("t"), "shell", args{"command": `echo 2 >>edit; rm -r gone dir file link plain; chmod 755 mode
		ln -s mode link; ln -s edit plain; ln -s .. dir; mkdir -p file/in; : >file/in/new; exit 3`})
	if err != nil || !result.Failed || !b.ledger("t")[0].Scanned {
		t.Fatal(result, err, b.ledger("t"))
	}
	b.recordedAs("t", "+dir? -dir/f? ~edit? -file? +file/in/new? -gone? ~link? ~mode? ~plain?")
	is := b.snapshot()
	made := b.revert(b.ledger("t"))
	b.isAs(was)
	b.revert(made)
	b.isAs(is)
}

func TestStoppedCommandIsRecorded(t *testing.T) {
	b := newBench(t, nil)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	env := b.env("t")
	env.Output = func(string) { stop() }
	_, err := b.try(ctx, env, "shell", args{"command": "echo 1 >a; echo ready; sleep 600"})
	b.must(err)
	b.recordedAs("t", "+a?")
}

// gate makes a pipe beside the project, and returns a function that meets a command which reads it.
func (b *bench) gate(name string) func() {
	path := filepath.Join(b.top, name)
	b.must(syscall.Mkfifo(path, 0o600))
	return func() { b.must(os.WriteFile(path, nil, 0o600)) }
}

func TestBackgroundCommandIsRecordedWhenItEnds(t *testing.T) {
	b := newBench(t, nil)
	open := b.gate("gate")
	b.call("t", "shell", args{"command": "cat ../gate; echo 1 >a", "background": true})
	open()
	b.call("t", "shell_output", args{"id": "bg-1", "wait_s": 60})
	b.recordedAs("t", "+a?")
	b.put("user", "1")
	b.Close()
	b.recordedAs("t", "+a?")
}

func TestStragglerIsRecordedUnasked(t *testing.T) {
	b := newBench(t, nil)
	open, env, found := b.gate("gate"), b.env("t"), make(chan []tool.Change, 1)
	env.Record = func(changes []tool.Change) { found <- changes }
	_, err := b.try(t.Context(), env, "shell", args{"command": "(cat ../gate; : >a) &"})
	b.must(err)
	open()
	if got := <-found; len(got) != 1 || got[0].Path != "a" || !got[0].Uncertain {
		t.Errorf("got %v", got)
	}
}

func TestCloseRecordsWhatStillRuns(t *testing.T) {
	b := newBench(t, nil)
	start, written := b.gate("start"), b.gate("written")
	b.call("t", "shell", args{"command": "cat ../start; echo 1 >a; cat ../written; sleep 600", "background": true})
	start()
	written()
	b.Close()
	b.recordedAs("t", "+a?")
}

func TestUndoFollowsNoNewLink(t *testing.T) {
	b := newBench(t, map[string]string{"d/f": "1\n", "../far/f": "2\n"})
	b.edit("t", "d/f", "1", "2")
	b.must(os.Remove(b.full("d/f")))
	b.must(os.Symlink("../../far/f", b.full("d/f")))
	b.collides("t", "d/f", "symbolic link")
	b.must(os.RemoveAll(b.full("d")))
	b.must(os.Symlink("../far", b.full("d")))
	b.collides("t", "d/f", "symbolic link")
	b.holds("../far/f", "2\n")
}

func TestUndoKeepsTheUsersMode(t *testing.T) {
	b := newBench(t, map[string]string{"a": "1\n"})
	b.must(os.Chmod(b.full("a"), 0o700))
	want := b.snapshot()
	b.must(os.Chmod(b.full("a"), 0o644))
	b.edit("t", "a", "1", "2")
	b.must(os.Chmod(b.full("a"), 0o700))
	b.revert(b.ledger("t"))
	b.isAs(want)
}
