// Package need lets a test say what it cannot run without. Where that is missing the test skips,
// except in CI, which must never pass for having tested nothing.
package need

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	Works(t, name, err)
	return path
}

// Works goes on only if trying to use something, such as a program's libraries, gave no error.
func Works(t testing.TB, what string, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("this test needs %s: %v", what, err)
	} else if err != nil {
		t.Skipf("this test needs %s: %v", what, err)
	}
}
