package shell

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// programAt finds no batch file, whose arguments cmd.exe would read as code.
func programAt(path string) string {
	if !strings.EqualFold(filepath.Ext(path), ".exe") {
		path += ".exe"
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return ""
	}
	return path
}

// runGroup runs a program in a job object, which Windows ends with the app.
func runGroup(_ context.Context, cmd *exec.Cmd) error {
	job, err := newJobObject()
	if err != nil {
		return err
	}
	defer job.close()
	cmd.Cancel = job.terminate
	if err := job.start(cmd); err != nil {
		return err
	}
	return cmd.Wait()
}
