package shell

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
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
	group, err := newJobObject()
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(group) }()
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	cmd.Cancel = func() error { return windows.TerminateJobObject(group, 1) }
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := resumeIn(group, cmd.Process.Pid); err != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		return errors.Join(errors.New("it could not be put in a job object"), err)
	}
	return cmd.Wait()
}

func resumeIn(group windows.Handle, pid int) error {
	handle, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	if err := windows.AssignProcessToJobObject(group, handle); err != nil {
		return err
	}
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(handle)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}
