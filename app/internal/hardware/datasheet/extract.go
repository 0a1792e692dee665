package datasheet

import (
	"context"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/samber/lo"

	"fanout/helpers/say"
	"fanout/helpers/text"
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
	// Tables is by the page's number.
	Tables map[int]tables `json:"tables,omitempty"`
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
			return say.Errorf("the PDF has %d pages; the limit is %d", o.pages, maxPages)
		}
		doc.Title = oneLine(orEmpty(o.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: o.doc, Tag: "Title"})).Value)
		doc.Outline = o.outline(nil, nil, 0)
		doc.Tables = map[int]tables{}
		var running *sequel
		for i := range o.pages {
			o.progress()
			words, found, after := o.text(i, running)
			if doc.Pages, running = append(doc.Pages, words), after; len(found.Rows) > 0 {
				doc.Tables[i+1] = found
			}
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

// orEmpty takes a failed call for an empty answer, since what is damaged in a PDF is only left out.
func orEmpty[T any](answer *T, _ error) T { return lo.FromPtr(answer) }

func oneLine(words string) string {
	return text.Clip(text.OneLine(plainText(mend([]rune(words), func(int, rune) string { return "" }))), 200)
}

// text reads a page, into which a table may run from the page before.
func (o opened) text(index int, before *sequel) (string, tables, *sequel) {
	page := orEmpty(o.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: o.page(index)})).TextPage
	defer func() { _, _ = o.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: page}) }()
	count := orEmpty(o.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: page})).Count
	if count < 1 {
		return "", tables{}, nil
	}
	raw := []rune(orEmpty(o.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: page, Count: count})).Text)
	chars := mend(raw, func(at int, char rune) string { return o.font(page, at, char) })
	plain := plainText(chars)
	if count > maxGlyphs || before == nil && !mayHead().MatchString(strings.ToLower(plain)) {
		return plain, tables{}, nil
	}
	if len(raw) != count {
		// The text lacks some characters, so its indexes are not those of their boxes.
		raw = make([]rune, count)
		for i := range raw {
			raw[i] = rune(orEmpty(o.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: i})).Unicode)
			if raw[i] == 0 || raw[i] == 2 && !orEmpty(o.FPDFText_IsHyphen(&requests.FPDFText_IsHyphen{TextPage: page, Index: i})).IsHyphen {
				raw[i] = unicode.ReplacementChar
			}
		}
		chars = mend(raw, func(at int, _ rune) string {
			return orEmpty(o.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: page, Index: at})).FontName
		})
	}
	placed, ok := o.layout(index, page, chars)
	if !ok {
		return plain, tables{}, nil
	}
	return tabulate(chars, placed, before)
}

// font names the font of the character at an index of a page's text, or is "" if that is not sure.
func (o opened) font(page references.FPDF_TEXTPAGE, at int, want rune) string {
	index, err := o.FPDFText_GetCharIndexFromTextIndex(&requests.FPDFText_GetCharIndexFromTextIndex{TextPage: page, NTextIndex: at})
	if err != nil || rune(orEmpty(o.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: index.CharIndex})).Unicode) != want {
		return ""
	}
	return orEmpty(o.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: page, Index: index.CharIndex})).FontName
}

// outline appends the headings under parent. Its limits also end an outline that loops.
func (o opened) outline(all []heading, parent *references.FPDF_BOOKMARK, depth int) []heading {
	mark := orEmpty(o.FPDFBookmark_GetFirstChild(&requests.FPDFBookmark_GetFirstChild{Document: o.doc, Bookmark: parent})).Bookmark
	for mark != nil && len(all) < maxHeadings && depth < maxDepth {
		title := orEmpty(o.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: *mark})).Title
		all = o.outline(append(all, heading{Title: oneLine(title), Depth: depth, Page: o.destination(*mark)}), mark, depth+1)
		mark = orEmpty(o.FPDFBookmark_GetNextSibling(&requests.FPDFBookmark_GetNextSibling{Document: o.doc, Bookmark: *mark})).Bookmark
	}
	return all
}

func (o opened) destination(mark references.FPDF_BOOKMARK) int {
	if dest := orEmpty(o.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: o.doc, Bookmark: mark})).Dest; dest != nil {
		if page, err := o.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: o.doc, Dest: *dest}); err == nil {
			return page.Index + 1
		}
	}
	return 0
}
