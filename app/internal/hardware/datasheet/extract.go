package datasheet

import (
	"context"
	"fmt"

	"fanout/helpers/text"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	maxPages    = 20_000
	maxHeadings = 5000
	maxDepth    = 3
)

// document is the text of a PDF.
type document struct {
	Title   string    `json:"title"`
	Outline []heading `json:"outline"`
	// Pages holds "" for a page that has no text or could not be read.
	Pages []string `json:"pages"`
}

type heading struct {
	Title string `json:"title"`
	Depth int    `json:"depth"`
	// Page is 0 if the heading leads to none.
	Page int `json:"page"`
}

func (r *Reader) extract(ctx context.Context, pdf []byte) (document, error) {
	var doc document
	err := r.engine.with(ctx, pdf, func(o opened) error {
		if o.pages > maxPages {
			return fmt.Errorf("the PDF has %d pages; the limit is %d", o.pages, maxPages)
		}
		if title, err := o.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: o.doc, Tag: "Title"}); err == nil {
			doc.Title = label(title.Value)
		}
		doc.Outline = o.outline(nil, nil, 0)
		for i := range o.pages {
			o.progress()
			doc.Pages = append(doc.Pages, o.text(i))
		}
		// An engine that died midway must not leave its empty pages in the cache.
		_, err := o.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: o.doc})
		return err
	})
	if err != nil {
		return document{}, err
	}
	return doc, nil
}

func label(words string) string {
	return text.Clip(text.OneLine(mend(words, func(int) string { return "" })), 200)
}

func (o opened) text(index int) string {
	loaded, err := o.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: o.page(index)})
	if err != nil {
		return ""
	}
	page := loaded.TextPage
	defer func() { _, _ = o.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: page}) }()
	chars, err := o.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: page})
	if err != nil || chars.Count < 1 {
		return ""
	}
	text, err := o.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: page, Count: chars.Count})
	if err != nil {
		return ""
	}
	runes := []rune(text.Text)
	return mend(text.Text, func(at int) string { return o.font(page, at, runes[at]) })
}

// font names the font of the character at an index of a page's text, or is "" if that is not sure.
func (o opened) font(page references.FPDF_TEXTPAGE, at int, want rune) string {
	index, err := o.FPDFText_GetCharIndexFromTextIndex(&requests.FPDFText_GetCharIndexFromTextIndex{TextPage: page, NTextIndex: at})
	if err != nil {
		return ""
	}
	char, err := o.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: index.CharIndex})
	if err != nil || rune(char.Unicode) != want {
		return ""
	}
	info, err := o.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: page, Index: index.CharIndex})
	if err != nil {
		return ""
	}
	return info.FontName
}

// outline appends the headings under parent. Its limits also end an outline that loops.
func (o opened) outline(all []heading, parent *references.FPDF_BOOKMARK, depth int) []heading {
	first, err := o.FPDFBookmark_GetFirstChild(&requests.FPDFBookmark_GetFirstChild{Document: o.doc, Bookmark: parent})
	if err != nil {
		return all
	}
	for mark := first.Bookmark; mark != nil && len(all) < maxHeadings; {
		if title, err := o.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: *mark}); err == nil {
			all = append(all, heading{Title: label(title.Title), Depth: depth, Page: o.destination(*mark)})
		} else {
			break
		}
		if depth+1 < maxDepth {
			all = o.outline(all, mark, depth+1)
		}
		next, err := o.FPDFBookmark_GetNextSibling(&requests.FPDFBookmark_GetNextSibling{Document: o.doc, Bookmark: *mark})
		if err != nil {
			break
		}
		mark = next.Bookmark
	}
	return all
}

func (o opened) destination(mark references.FPDF_BOOKMARK) int {
	dest, err := o.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: o.doc, Bookmark: mark})
	if err != nil || dest.Dest == nil {
		return 0
	}
	page, err := o.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: o.doc, Dest: *dest.Dest})
	if err != nil {
		return 0
	}
	return page.Index + 1
}
