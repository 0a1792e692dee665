//go:build unix

package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const ann, bob = "etherclaw-tier2-0", "etherclaw-tier2-1"

var both = []string{ann, bob}

// bench is a user with an empty environment, no git identity and a project of one commit.
type bench struct {
	*testing.T
	Repo
	home string
	// intercept, if set, may answer for a program.
	intercept func(dir string, argv []string) error
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	b := &bench{T: t, home: realPath(t.TempDir())}
	b.Repo = Repo{Exec: b.exec, Project: filepath.Join(b.home, "my project"), Branch: "fanout/1", Folder: filepath.Join(b.home, "runs", "1")}
	b.write(b.Project, "main.c", "one\n")
	b.write(b.Project, "回路.txt", "one\n")
	b.git(b.Project, "init", "-q", "-b", "main", "--template=")
	b.commit(b.Project)
	return b
}

func started(t *testing.T) *bench {
	b := newBench(t)
	b.start()
	return b
}

func (b *bench) start() {
	b.Helper()
	origin, err := Inspect(b.Context(), b.Exec, b.Project)
	b.ok(err)
	b.Origin = *origin
	b.ok(b.Prepare(b.Context(), both))
}

// exec finds gh only where a test has put a stand-in.
func (b *bench) exec(ctx context.Context, dir string, argv ...string) (string, error) {
	if b.intercept != nil {
		if err := b.intercept(dir, argv); err != nil {
			return "", err
		}
	}
	program := argv[0]
	if program == "gh" {
		if program = filepath.Join(b.home, "gh"); !exists(program) {
			return "", exec.ErrNotFound
		}
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, argv[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = []string{"HOME=" + b.home, "PATH=/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1", "LANG=C.UTF-8", "LANGUAGE=de"}
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, &stderr)
	}
	return string(out), err
}

func (b *bench) ok(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) equal(got, want any) {
	b.Helper()
	if fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
		b.Fatalf("got %#v, want %#v", got, want)
	}
}

func (b *bench) refused(err error, reason string) {
	b.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		b.Fatalf("got the error %v, want one with %q", err, reason)
	}
}

func (b *bench) try(dir string, args ...string) (string, error) {
	own := []string{"git", "-c", "user.name=Person", "-c", "user.email=person@example.com"}
	out, err := b.exec(b.Context(), dir, append(own, args...)...)
	return strings.TrimSpace(out), err
}

func (b *bench) git(dir string, args ...string) string {
	b.Helper()
	out, err := b.try(dir, args...)
	b.ok(err)
	return out
}

func (b *bench) commit(dir string) string {
	b.Helper()
	b.git(dir, "add", "-A")
	b.git(dir, "commit", "-q", "-m", "By hand")
	return b.git(dir, "rev-parse", "HEAD")
}

func (b *bench) write(dir, name, text string) {
	b.Helper()
	path := filepath.Join(dir, name)
	b.ok(os.MkdirAll(filepath.Dir(path), 0o777))
	b.ok(os.WriteFile(path, []byte(text), 0o666))
}

func (b *bench) script(dir, name, text string) {
	b.Helper()
	// A child writes it, as a file that this process has open could be busy when another test forks.
	_, err := b.exec(b.Context(), b.home, "sh", "-c", `mkdir -p "${1%/*}" && printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"`, "sh", filepath.Join(dir, name), text)
	b.ok(err)
}

func (b *bench) read(dir, name string) string { return string(readRegular(filepath.Join(dir, name))) }

func (b *bench) admin(worker string) string {
	return b.git(b.Dir(worker), "rev-parse", "--absolute-git-dir")
}

func (b *bench) staleLock(dir, name string) {
	b.Helper()
	b.write(dir, name, "")
	b.ok(os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-time.Minute)))
}

func (b *bench) deliver(worker string) string {
	b.Helper()
	commit, err := b.Update(b.Context(), worker, "Work")
	b.ok(err)
	b.ok(b.Land(b.Context(), commit))
	return commit
}

func (b *bench) conflicts(worker string, files ...string) {
	b.Helper()
	_, err := b.Update(b.Context(), worker, "Work")
	if conflict, ok := errors.AsType[*Conflict](err); !ok || !slices.Equal(conflict.Files, files) {
		b.Fatalf("got %v, want a conflict in %q", err, files)
	}
}

func (b *bench) tidy(want ...string) {
	b.Helper()
	kept, err := b.Tidy(b.Context(), both)
	b.ok(err)
	b.equal(kept, want)
}

func (b *bench) branches(dir string) string {
	return strings.Join(strings.Fields(b.git(dir, "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/tags")), " ")
}
