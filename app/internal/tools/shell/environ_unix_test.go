//go:build linux || darwin

package shell

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestNoisyProfilesAreReadOnceAndOnlyWhenNeeded(t *testing.T) {
	b := newBench(t)
	b.write(b.home, ".bash_profile", "echo 'Welcome A=b'; read name; echo run >> ~/runs; export BOARD='two\nlines'; sleep 600 &")
	b.write(b.home, ".bashrc", `case $- in *i*) ;; *) return;; esac; PATH="$HOME:$PATH"; cd /`)
	b.write(b.home, "flash", "#!/bin/sh\necho flashed")
	if _, err := b.prepare("shell", args{"command": "flash"}); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(b.home, "runs")); err == nil {
		t.Error("the profile ran before a command did")
	}
	b.expect(`flash; echo "$BOARD"; pwd`, "flashed\ntwo\nlines\n"+b.env.Project)
	b.expect("cat ~/runs", "run")
}

func TestHangingProfileCostsOnlyWhatItAdds(t *testing.T) {
	b := newBench(t, "OWN=kept")
	b.shell.environ.profileTimeout = 200 * time.Millisecond
	b.write(b.home, ".bash_profile", "sleep 600")
	contains(t, b.call("shell", args{"command": "echo $OWN"}).Text, "did not finish (timed out", "]\nkept")
	b.expect("echo $OWN", "kept")
}

func TestProfileThatStartsAnotherShellFallsBackToLogin(t *testing.T) {
	b := newBench(t)
	b.write(b.home, ".bash_profile", "export BOARD=nrf; case $- in *i*) exec sh;; esac")
	contains(t, b.call("shell", args{"command": "echo $BOARD"}).Text, "did not finish", "]\nnrf")
}

func TestHiddenVariablesReachNoCommand(t *testing.T) {
	b := newBench(t, "DUMMY_KEY=app")
	b.write(b.home, ".bash_profile", `export SEEN="$DUMMY_KEY" DUMMY_KEY=profile`)
	b.setup = `export SEEN="$SEEN$DUMMY_KEY" DUMMY_KEY=setup`
	b.expect(`echo "<$SEEN$DUMMY_KEY>"; grep -as DUMMY_KEY /proc/$PPID/environ; true`, "<>")
}

func TestSetupRunsOnceUntilItChanges(t *testing.T) {
	b := newBench(t)
	b.write(b.env.Project, "export.sh", "echo noise; echo run >> runs; export IDF_PATH=/idf; idf.py() { echo \"idf $1\"; }; cd /")
	b.setup = ". ./export.sh # the SDK's own"
	b.expect("echo $IDF_PATH; idf.py build", "/idf\nidf build")
	b.expect("cat runs", "run")
	b.setup = "export ZEPHYR_BASE=/zephyr"
	b.expect("echo $IDF_PATH$ZEPHYR_BASE", "/zephyr")
}

func TestFailedSetupRunsNothingAndIsTriedAgain(t *testing.T) {
	b := newBench(t)
	b.setup = ". ./export.sh"
	_, err := b.try(t.Context(), "shell", args{"command": "touch ran"})
	if err == nil {
		t.Fatal("the command ran")
	}
	contains(t, err.Error(), "set-up command `. ./export.sh` failed", "exit status 1", "No such file")
	b.write(b.env.Project, "export.sh", "true")
	b.expect("ls", "export.sh")
}

func TestStopDuringSetupIsNotRemembered(t *testing.T) {
	b := newBench(t)
	w := b.witness()
	b.setup = "[ -e second ] || { touch second; echo >alive; sleep 600; }; export READY=yes"
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error)
	go func() {
		_, err := b.try(ctx, "shell", args{"command": "true"})
		done <- err
	}()
	w.awaitStart()
	cancel()
	if err := <-done; err != context.Canceled {
		t.Errorf("got %v", err)
	}
	b.expect("echo $READY", "yes")
}
