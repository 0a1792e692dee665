package datasheet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/web"
	"fanout/helpers/say"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

const (
	maxPDF       = 100 << 20
	downloadWait = 3 * time.Minute
	// refreshAfter bounds how long a revised datasheet goes unnoticed.
	refreshAfter = 7 * 24 * time.Hour
)

type opener func(context.Context) (file, error)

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

// errRedirect is for a host that is not approved yet.
var errRedirect = say.Errorf("redirects to another host")

// locate returns an intent whose Subject is the source's name.
func (r *Reader) locate(disk *files.Disk, project, source string) (tool.Intent, opener, error) {
	if source == "" {
		return tool.Intent{}, nil, say.Errorf("source must be the URL or path of a PDF")
	}
	// Digi-Key's links leave out the scheme.
	if strings.HasPrefix(source, "//") || strings.Contains(source, "://") {
		address, err := web.ParseURL(source)
		if err != nil {
			return tool.Intent{}, nil, err
		}
		address.Fragment = ""
		return web.Intent(address), func(ctx context.Context) (file, error) { return r.fetch(ctx, address) }, nil
	}
	full, name, err := disk.Locate(project, source)
	return tool.Intent{Effect: tool.Read, Targets: []string{name}, Verb: "read", Subject: name}, func(context.Context) (file, error) {
		if now, _, err := disk.Locate(project, full); err != nil || now != full {
			return file{}, say.Errorf("it now leads somewhere else; call the tool again")
		}
		switch data, err := whole.Read(full, maxPDF+1); {
		case errors.Is(err, fs.ErrNotExist):
			return file{}, say.Errorf("there is no such file; a URL begins with https://")
		case errors.Is(err, whole.ErrNotFile):
			return file{}, say.Errorf("it is a folder, device or pipe, not a file")
		default:
			return file{data: data}, cmp.Or(err, whyNoPDF(data))
		}
	}, err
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
	limited, cancel := context.WithTimeoutCause(ctx, downloadWait, say.Errorf("the download took more than %g minutes", downloadWait.Minutes()))
	defer cancel()
	data, err := download(limited, address)
	if err == nil {
		return file{data: data, downloaded: time.Now(), fresh: true}, nil
	}
	if kept.stale = cmp.Or(ctx.Err(), context.Cause(limited), err); ok && ctx.Err() == nil {
		return kept, nil
	}
	return file{}, kept.stale
}

func download(ctx context.Context, address *url.URL) ([]byte, error) {
	response, err := web.Get(ctx, address, "application/pdf, */*;q=0.8")
	if err != nil {
		return nil, say.Errorf("it could not be fetched: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	switch next, err := response.Location(); {
	case err == nil && response.StatusCode/100 == 3:
		return nil, say.Errorf("%w. To go on, read %.2000s", errRedirect, next)
	case response.StatusCode != http.StatusOK:
		return nil, say.Errorf("the server answered %d %s; look for another copy", response.StatusCode, http.StatusText(response.StatusCode))
	case response.ContentLength > maxPDF:
		return nil, errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxPDF+1))
	if err != nil {
		return nil, say.Errorf("it is cut short after %d bytes: %w", len(data), err)
	}
	return data, whyNoPDF(data)
}

var errTooLarge = say.Errorf("it is larger than the limit of 100 MB")

// whyNoPDF says more than the engine, which gives one error for all of it.
func whyNoPDF(data []byte) error {
	start := data[:min(len(data), 1024)]
	switch media, _, _ := strings.Cut(http.DetectContentType(start), ";"); {
	case len(data) > maxPDF:
		return errTooLarge
	case len(data) == 0:
		return say.Errorf("it is empty")
	case bytes.Contains(start, []byte("%PDF-")):
		return nil
	case media == "text/html" || bytes.Contains(bytes.ToLower(start), []byte("<html")):
		return say.Errorf("it is a web page, not a PDF: perhaps a viewer, a login or a check for robots; look in it for the PDF's own link, or find another copy")
	default:
		return say.Errorf("it is %s, not a PDF", media)
	}
}

// cutShort reports whether a PDF lacks its end marker. Some writers pad after it.
func cutShort(pdf []byte) bool {
	pdf = bytes.TrimRight(pdf, "\x00 \r\n")
	return !bytes.Contains(pdf[max(0, len(pdf)-1024):], []byte("%%EOF"))
}
