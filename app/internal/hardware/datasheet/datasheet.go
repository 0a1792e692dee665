// Package datasheet reads PDFs, from the web or from disk, as text and as images.
package datasheet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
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
	textSuffix = ".text2.json"
	keepFor    = 90 * 24 * time.Hour
)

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
	return &Reader{cache: shelf.In(options.Cache, "", keepFor), engine: newEngine(shelf.In(options.Cache, "engine", 0).Dir)}
}

// Close ends the PDF engine and whatever it is doing.
func (r *Reader) Close() { r.engine.close() }

// Request is what to read, as a model asks it.
type Request struct {
	Source string `json:"source" jsonschema:"URL or path"`
	Search string `json:"search,omitempty"`
	Page   int    `json:"page,omitempty" jsonschema:"as text and image, from 1"`
}

// Read prepares the reading of a PDF on the web, or of one that disk lets a project see.
func (r *Reader) Read(disk *files.Disk, project string, args Request) (tool.Action, error) {
	args.Search = strings.TrimSpace(args.Search)
	switch {
	case args.Page < 0:
		return tool.Action{}, say.Errorf("pages count from 1")
	case len(args.Search) > maxSearch:
		return tool.Action{}, say.Errorf("search has %d bytes; the limit is %d", len(args.Search), maxSearch)
	}
	intent, open, err := r.locate(disk, project, strings.TrimSpace(args.Source))
	intent.Activity = say.F("Reading a datasheet…")
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		result, err := r.read(ctx, intent.Subject, open, args)
		if errors.Is(err, errRedirect) {
			return tool.Result{Text: intent.Subject + " " + err.Error(), Note: say.F("redirected")}, nil
		} else if err != nil {
			return tool.Result{}, say.Errorf("%s: %w", intent.Subject, err)
		}
		return result, nil
	}}, err
}

func (r *Reader) read(ctx context.Context, name string, open opener, args Request) (result tool.Result, err error) {
	pdf, doc, err := r.load(ctx, name, open)
	switch {
	case err != nil:
		return result, err
	case args.Page > 0:
		image, err := r.render(ctx, pdf.data, args.Page, nil, pageSide)
		if err != nil {
			return result, err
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
	result.Facts = slices.Insert(result.Facts, 0, tool.Fact{Property: "pages", Value: strconv.Itoa(len(doc.Pages))})
	for i, fact := range result.Facts {
		result.Facts[i].Subject, result.Facts[i].Source = cmp.Or(fact.Subject, name), name
	}
	for i := range result.Evidence {
		result.Evidence[i].Source = name
	}
	heading := "Source: " + name
	if pdf.downloaded.IsZero() {
		result.Evidence = append(result.Evidence, tool.Evidence{Source: name, Hash: tool.Hash(pdf.data)})
	} else {
		heading += pdf.downloaded.UTC().Format(" (downloaded 2006-01-02 15:04 UTC)")
	}
	if pdf.stale != nil {
		heading += fmt.Sprintf("\nThis copy may be out of date. Downloading it again failed: %v.", pdf.stale)
	}
	if cutShort(pdf.data) {
		heading += "\nThe file is cut short, so pages or parts of them may be missing."
	}
	result.Text = heading + "\n" + result.Text
	return result, nil
}

// load lets one caller at a time at a source, so that the others find it cached.
func (r *Reader) load(ctx context.Context, name string, open opener) (pdf file, doc document, err error) {
	done, err := r.cache.Turn(ctx, name)
	if err != nil {
		return pdf, doc, err
	}
	defer done()
	if pdf, err = open(ctx); err != nil {
		return pdf, doc, err
	}
	entry := r.cache.Path(pdf.data, textSuffix)
	if kept, err := os.ReadFile(entry); err != nil || json.Unmarshal(kept, &doc) != nil || len(doc.Pages) == 0 {
		if doc, err = r.extract(ctx, pdf.data); err != nil {
			return pdf, doc, err
		}
		kept, _ = json.Marshal(doc) // strings and numbers always encode
		r.cache.Keep(entry, kept)
	}
	if pdf.fresh && !cutShort(pdf.data) {
		r.cache.Keep(r.cache.Path([]byte(name), ".pdf"), pdf.data)
	}
	return pdf, doc, nil
}
