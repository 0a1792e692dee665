package datasheet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/web"
	"fanout/helpers/tool"
)

const (
	maxPDF       = 100 << 20
	downloadWait = 3 * time.Minute
	// refreshAfter bounds how long a revised datasheet goes unnoticed.
	refreshAfter = 7 * 24 * time.Hour
)

// source is where a PDF is. The intent's Subject is its name.
type source struct {
	intent tool.Intent
	open   func(context.Context) (file, error)
}

// file is the content of a source.
type file struct {
	data []byte
	// downloaded is zero for a path.
	downloaded time.Time
	// fresh marks a download that is not in the cache yet.
	fresh bool
	// stale is why an old download could not be renewed.
	stale error
}

// remarks follow the source's name in a result.
func (f file) remarks() (text string) {
	if !f.downloaded.IsZero() {
		text = f.downloaded.UTC().Format(" (downloaded 2006-01-02 15:04 UTC)")
	}
	if f.stale != nil {
		text += fmt.Sprintf("\nThis copy may be out of date. Downloading it again failed: %v.", f.stale)
	}
	if cutShort(f.data) {
		text += "\nThe file is cut short, so pages or parts of them may be missing."
	}
	return text
}

// redirect is the URL, on a host that is not approved yet, to which a source leads.
type redirect string

func (r redirect) Error() string {
	return fmt.Sprintf("redirects to another host. To go on, read %.2000s", string(r))
}

func (r *Reader) locate(disk *files.Disk, project, text string) (source, error) {
	if text == "" {
		return source{}, errors.New("source must be the URL or path of a PDF")
	}
	// Digi-Key's links leave out the scheme.
	if strings.HasPrefix(text, "//") || strings.Contains(text, "://") {
		address, err := web.ParseURL(text)
		if err != nil {
			return source{}, err
		}
		address.Fragment = ""
		intent := web.Intent(address)
		intent.Activity = activity
		return source{intent, func(ctx context.Context) (file, error) { return r.fetch(ctx, address) }}, nil
	}
	full, name, err := disk.Locate(project, text)
	return source{
		intent: tool.Intent{Effect: tool.Read, Targets: []string{name}, Verb: "read", Subject: name, Activity: activity},
		open: func(context.Context) (file, error) {
			if now, _, err := disk.Locate(project, full); err != nil || now != full {
				return file{}, errors.New("it now leads somewhere else; call the tool again")
			}
			data, err := readFile(full)
			return file{data: data}, err
		},
	}, err
}

func readFile(path string) ([]byte, error) {
	// Merely opening a serial port can reset the board behind it, so look first.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file; a URL begins with https://")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a folder, device or pipe, not a file")
	}
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	return readPDF(opened, info.Size())
}

func (r *Reader) fetch(ctx context.Context, address *url.URL) (file, error) {
	var kept file
	entry := r.cache.Path([]byte(address.String()), ".pdf")
	if info, err := os.Stat(entry); err == nil {
		kept.data, _ = os.ReadFile(entry) // what cannot be read counts as cut short
		kept.downloaded = info.ModTime()
	}
	ok := !cutShort(kept.data)
	if ok && time.Since(kept.downloaded) < refreshAfter {
		return kept, nil
	}
	limited, cancel := context.WithTimeout(ctx, downloadWait)
	defer cancel()
	data, err := download(limited, address)
	switch {
	case err == nil:
		return file{data: data, downloaded: time.Now(), fresh: true}, nil
	case ctx.Err() != nil:
		return file{}, ctx.Err()
	case limited.Err() != nil:
		err = fmt.Errorf("the download took more than %g minutes", downloadWait.Minutes())
	}
	if ok {
		kept.stale = err
		return kept, nil
	}
	return file{}, err
}

func download(ctx context.Context, address *url.URL) ([]byte, error) {
	response, err := web.Get(ctx, address, "application/pdf, */*;q=0.8")
	if err != nil {
		return nil, fmt.Errorf("it could not be fetched: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	if next, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		return nil, redirect(next.String())
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s; look for another copy", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return readPDF(response.Body, response.ContentLength)
}

// readPDF refuses what is not a PDF, since the engine gives one error for all of it.
func readPDF(from io.Reader, size int64) (data []byte, err error) {
	if size <= maxPDF {
		data, err = io.ReadAll(io.LimitReader(from, maxPDF+1))
	}
	switch {
	case size > maxPDF || len(data) > maxPDF:
		return nil, errors.New("it is larger than the limit of 100 MB")
	case err != nil:
		return nil, fmt.Errorf("it is cut short after %d bytes: %w", len(data), err)
	case len(data) == 0:
		return nil, errors.New("it is empty")
	}
	start := data[:min(len(data), 1024)]
	if bytes.Contains(start, []byte("%PDF-")) {
		return data, nil
	}
	media, _, _ := strings.Cut(http.DetectContentType(start), ";")
	if media == "text/html" || bytes.Contains(bytes.ToLower(start), []byte("<html")) {
		return nil, errors.New("it is a web page, not a PDF: perhaps a viewer, a login or a check for robots; look in it for the PDF's own link, or find another copy")
	}
	return nil, fmt.Errorf("it is %s, not a PDF", media)
}

// cutShort reports whether a PDF lacks its end marker. Some writers pad after it.
func cutShort(pdf []byte) bool {
	pdf = bytes.TrimRight(pdf, "\x00 \r\n")
	return !bytes.Contains(pdf[max(0, len(pdf)-1024):], []byte("%%EOF"))
}
