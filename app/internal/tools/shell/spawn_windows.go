package shell

import (
	"errors"
	"io"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"github.com/charmbracelet/x/conpty"
	"golang.org/x/sys/windows"
)

// A pseudo-console paints its screen some time after a program has written to
// it, and has no way to ask whether it has caught up.
const repaint = 100 * time.Millisecond

// spawn starts a program in a job object, which Windows ends with the app.
func spawn(prog program, _ []string, out io.Writer) (*process, error) {
	p, _, err := spawnOn(prog, Size{columns, rows}, out, new(sync.Mutex))
	return p, err
}

// spawnOn holds mu while it closes the job, so that no handle is used after that.
func spawnOn(prog program, size Size, out io.Writer, mu *sync.Mutex) (*process, *conpty.ConPty, error) {
	job, err := newJobObject()
	if err != nil {
		return nil, nil, err
	}
	console, err := conpty.New(size.Columns, size.Rows, 0)
	if err != nil {
		return nil, nil, errors.Join(err, windows.CloseHandle(job))
	}
	drained := make(chan struct{})
	go func() {
		_, _ = io.Copy(out, console)
		close(drained)
	}()
	handle, err := launch(console, job, prog)
	if err != nil {
		return nil, nil, errors.Join(err, windows.CloseHandle(job), console.Close())
	}
	p := newProcess(func() {
		mu.Lock()
		defer mu.Unlock()
		if job != 0 {
			_ = windows.TerminateJobObject(job, 1)
		}
	})
	go func() {
		code := uint32(1)
		_, _ = windows.WaitForSingleObject(handle, windows.INFINITE)
		_ = windows.GetExitCodeProcess(handle, &code)
		_ = windows.CloseHandle(handle)
		p.code = int(code)
		time.Sleep(repaint)
		close(p.exited)
		for hasProcesses(job) {
			time.Sleep(repaint)
		}
		mu.Lock()
		_ = windows.CloseHandle(job)
		job = 0
		mu.Unlock()
		_ = console.Close()
		<-drained
		close(p.gone)
	}()
	return p, console, nil
}

func newJobObject() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

// launch starts the program suspended, so that it is in the job before it can
// start another. Spawn keeps no handle of the thread, so the process is resumed.
func launch(console *conpty.ConPty, job windows.Handle, prog program) (windows.Handle, error) {
	_, raw, err := console.Spawn(prog.Argv[0], prog.Argv, &syscall.ProcAttr{
		Dir: prog.Dir,
		Env: prog.Env,
		Sys: &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED},
	})
	if err != nil {
		return 0, err
	}
	handle := windows.Handle(raw)
	if err = windows.AssignProcessToJobObject(job, handle); err == nil {
		if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(raw); status != 0 {
			err = windows.NTStatus(status)
		}
	}
	if err != nil {
		return 0, errors.Join(err, windows.TerminateProcess(handle, 1), windows.CloseHandle(handle))
	}
	return handle, nil
}

func hasProcesses(job windows.Handle) bool {
	// This is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
	var info struct {
		_      [4]int64
		_, _   uint32
		active uint32
		_      uint32
	}
	err := windows.QueryInformationJobObject(job, windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
	return err == nil && info.active > 0
}
