package datasheet

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"fanout/helpers/say"
)

// memoryPages is 1 GB, in WebAssembly's pages.
const memoryPages = 1 << 14

// engine runs PDFium in WebAssembly, for one job at a time.
type engine struct {
	dir string
	// stuck is how long a job may go without progress; idle, how long PDFium outlives the last.
	stuck, idle time.Duration
	life        context.Context
	end         context.CancelFunc

	// slot is held by whoever uses the fields below.
	slot     chan struct{}
	pool     pdfium.Pool
	compiled wazero.CompilationCache
	kill     context.CancelFunc
	retire   *time.Timer
}

func newEngine(dir string) *engine {
	life, end := context.WithCancel(context.Background())
	return &engine{dir: dir, stuck: time.Minute, idle: time.Minute, life: life, end: end, slot: make(chan struct{}, 1)}
}

// opened is a PDF inside the engine.
type opened struct {
	pdfium.Pdfium
	doc   references.FPDF_DOCUMENT
	pages int
	// progress tells the engine that the job is not stuck.
	progress func()
}

func (o opened) page(index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: o.doc, Index: index}}
}

// with runs a job on a PDF. A stopped caller does not wait for PDFium to be
// compiled, so it must not touch what the job writes unless the error is nil.
func (e *engine) with(ctx context.Context, pdf []byte, job func(opened) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(e.life, func() { cancel(say.Errorf("the PDF reader is closed")) })()
	select {
	case e.slot <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	done := make(chan error, 1)
	go func() {
		defer func() { <-e.slot }()
		done <- e.run(ctx, cancel, pdf, job)
	}()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

func (e *engine) run(ctx context.Context, cancel context.CancelCauseFunc, pdf []byte, job func(opened) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = say.Errorf("the PDF engine failed: %v", cause)
			e.release()
		}
	}()
	if err := e.start(); err != nil {
		return say.Errorf("the PDF engine did not start: %w", err)
	}
	watchdog := time.AfterFunc(e.stuck, func() {
		cancel(say.Errorf("the PDF engine was stuck for %g s and was stopped; the file may be damaged", e.stuck.Seconds()))
	})
	defer watchdog.Stop()
	spare := context.AfterFunc(ctx, e.kill)
	err = e.open(ctx, pdf, func() { watchdog.Reset(e.stuck) }, job)
	if !spare() || e.life.Err() != nil {
		e.release()
	} else {
		e.retire.Reset(e.idle)
	}
	return err
}

// open gives each job a new instance, so that no PDF can affect the next.
func (e *engine) open(ctx context.Context, pdf []byte, progress func(), job func(opened) error) error {
	instance, err := e.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return say.Errorf("the PDF engine did not start: %w", err)
	}
	defer func() { _ = instance.Close() }()
	doc, err := instance.OpenDocument(&requests.OpenDocument{File: &pdf})
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return say.Errorf("the PDF is encrypted and needs a password or certificate; ask the user for an unlocked copy")
	case err != nil && cutShort(pdf):
		return say.Errorf("the PDF is cut short after %d bytes; get it again, or find another copy", len(pdf))
	case err != nil:
		return say.Errorf("the PDF is damaged (%.200v); find another copy", err)
	}
	pages := orEmpty(instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})).PageCount
	if pages < 1 {
		return say.Errorf("the PDF has no pages; find another copy")
	}
	return job(opened{Pdfium: instance, doc: doc.Document, pages: pages, progress: progress})
}

func (e *engine) start() error {
	if e.pool != nil || e.life.Err() != nil {
		return e.life.Err()
	}
	err := e.compile(e.dir)
	if err != nil && e.dir != "" && e.life.Err() == nil {
		// The compiled copy is damaged, or cannot be written.
		_ = os.RemoveAll(e.dir)
		err = e.compile("")
	}
	if err == nil {
		e.retire = time.AfterFunc(e.idle, func() { e.releaseWithin(time.Second) })
	}
	return err
}

func (e *engine) compile(dir string) (err error) {
	compiled := wazero.NewCompilationCache()
	if dir != "" {
		if compiled, err = wazero.NewCompilationCacheWithDir(dir); err != nil {
			return err
		}
	}
	ctx, kill := context.WithCancel(experimental.WithCompilationWorkers(e.life, min(runtime.GOMAXPROCS(0), 4)))
	e.compiled, e.kill = compiled, kill
	e.pool, err = webassembly.Init(webassembly.Config{
		Context: ctx, MaxIdle: 1, MaxTotal: 1, Stdout: io.Discard, Stderr: io.Discard,
		// Left nil, this would mount the whole disk.
		FSConfig: wazero.NewFSConfig(),
		RuntimeConfig: wazero.NewRuntimeConfig().WithCompilationCache(compiled).WithCloseOnContextDone(true).
			WithMemoryLimitPages(memoryPages).WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	})
	if err != nil {
		e.release()
	}
	return err
}

func (e *engine) release() {
	if e.retire != nil {
		e.retire.Stop()
	}
	if e.pool != nil {
		_ = e.pool.Close()
	}
	if e.compiled != nil {
		e.kill()
		_ = e.compiled.Close(context.Background())
	}
	e.pool, e.compiled = nil, nil
}

// releaseWithin gives up on a job that holds on: that job sees to the release.
func (e *engine) releaseWithin(wait time.Duration) {
	select {
	case e.slot <- struct{}{}:
		e.release()
		<-e.slot
	case <-time.After(wait):
	}
}

func (e *engine) close() {
	e.end()
	e.releaseWithin(2 * time.Second)
}
