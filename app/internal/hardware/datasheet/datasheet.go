// Package datasheet reads PDFs, from the web or from disk, as text and as images.
package datasheet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"fanout/app/internal/hardware/shelf"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const (
	// textSuffix changes whenever extraction does, which drops older text.
	textSuffix = ".text1.json"
	keepFor    = 90 * 24 * time.Hour
)

var activity = say.F("Reading a datasheet…")

// Options configure a Reader.
type Options struct {
	// Cache is a folder of the Reader's own, for downloads, their text and the
	// compiled PDF engine. It need not exist. If empty, nothing is kept.
	Cache string
}

// Reader reads PDFs. It is safe for concurrent use.
type Reader struct {
	// cache has downloads by their URL, and texts by their PDF.
	cache  shelf.Shelf
	engine *engine
}

// New returns a Reader. It does no work: the PDF engine starts on first use.
func New(options Options) *Reader {
	r := &Reader{cache: shelf.Shelf{Dir: options.Cache, KeepFor: keepFor}, engine: newEngine("")}
	if options.Cache != "" {
		r.engine.dir = filepath.Join(options.Cache, "engine")
	}
	return r
}

// Close ends the PDF engine and whatever it is doing.
func (r *Reader) Close() { r.engine.close() }

// Request is what to read, as a model asks it.
type Request struct {
	Source string `json:"source" jsonschema:"URL or path"`
	Search string `json:"search,omitempty" jsonschema:"text to find"`
	Page   int    `json:"page,omitempty" jsonschema:"page to see as text and image, from 1"`
}

// Read prepares the reading of a PDF on the web, or of one that disk lets a project see.
func (r *Reader) Read(disk *files.Disk, project string, args Request) (tool.Action, error) {
	args.Search = strings.TrimSpace(args.Search)
	switch {
	case args.Page < 0:
		return tool.Action{}, errors.New("pages count from 1")
	case len(args.Search) > maxSearch:
		return tool.Action{}, fmt.Errorf("search has %d bytes; the limit is %d", len(args.Search), maxSearch)
	}
	from, err := r.locate(disk, project, strings.TrimSpace(args.Source))
	if err != nil {
		return tool.Action{}, err
	}
	return tool.Action{Intent: from.intent, Run: func(ctx context.Context) (tool.Result, error) {
		result, err := r.read(ctx, from, args)
		if moved, ok := errors.AsType[redirect](err); ok {
			return tool.Result{Text: from.intent.Subject + " " + moved.Error(), Note: say.F("redirected")}, nil
		}
		if err != nil {
			return tool.Result{}, fmt.Errorf("%s: %w", from.intent.Subject, err)
		}
		return result, nil
	}}, nil
}

func (r *Reader) read(ctx context.Context, from source, args Request) (tool.Result, error) {
	pdf, doc, err := r.load(ctx, from)
	if err != nil {
		return tool.Result{}, err
	}
	var result tool.Result
	switch {
	case args.Page > 0:
		image, err := r.render(ctx, pdf.data, args.Page, nil, pageSide)
		if err != nil {
			return tool.Result{}, err
		}
		result = doc.page(args.Page)
		result.Images = append(result.Images, image)
		if args.Search != "" {
			result.Text += "\n\n[To search, leave out page.]"
		}
	case args.Search != "":
		result = doc.search(args.Search)
	default:
		result = doc.overview()
	}
	result.Facts = []tool.Fact{{Subject: from.intent.Subject, Property: "pages", Value: strconv.Itoa(len(doc.Pages)), Source: from.intent.Subject}}
	for i, shown := range result.Evidence {
		result.Evidence[i].Source = from.intent.Subject
		result.Facts = append(result.Facts, tool.Fact{Subject: from.intent.Subject, Property: "page shown", Value: strconv.Itoa(shown.Page), Source: from.intent.Subject})
	}
	if pdf.downloaded.IsZero() {
		result.Evidence = append(result.Evidence, tool.Evidence{Source: from.intent.Subject, Hash: tool.Hash(pdf.data)})
	}
	result.Text = "Source: " + from.intent.Subject + pdf.remarks() + "\n" + result.Text
	return result, nil
}

// load lets one caller at a time at a source, so that the others find it cached.
func (r *Reader) load(ctx context.Context, from source) (file, document, error) {
	done, err := r.cache.Turn(ctx, from.intent.Subject)
	if err != nil {
		return file{}, document{}, err
	}
	defer done()
	pdf, err := from.open(ctx)
	if err != nil {
		return file{}, document{}, err
	}
	var doc document
	entry := r.cache.Path(pdf.data, textSuffix)
	if kept, err := os.ReadFile(entry); err != nil || json.Unmarshal(kept, &doc) != nil || len(doc.Pages) == 0 {
		if doc, err = r.extract(ctx, pdf.data); err != nil {
			return file{}, document{}, err
		}
		kept, _ = json.Marshal(doc) // strings and numbers always encode
		r.cache.Keep(entry, kept)
	}
	if pdf.fresh && !cutShort(pdf.data) {
		r.cache.Keep(r.cache.Path([]byte(from.intent.Subject), ".pdf"), pdf.data)
	}
	return pdf, doc, nil
}
