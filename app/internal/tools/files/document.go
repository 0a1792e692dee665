package files

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// document is a text file, both as its bytes and as a model sees it.
type document struct {
	raw     []byte
	charset *charset
	mark    int
	// newline is the file's usual line end.
	newline string
	// text is UTF-8 with no byte-order mark, and its lines end in \n.
	text string
}

// decode reports false for a binary file.
func decode(raw []byte) (document, bool) {
	d := document{raw: raw, newline: "\n"}
	if d.charset, d.mark = detect(raw); d.charset == nil {
		return document{}, false
	}
	if body := raw[d.mark:]; d.charset == utf8Charset && utf8.Valid(body) {
		d.text = string(body)
	} else {
		text := make([]byte, 0, len(body))
		for len(body) > 0 {
			r, size := d.charset.next(body)
			text, body = utf8.AppendRune(text, r), body[size:]
		}
		d.text = string(text)
	}
	switch feeds, pairs := strings.Count(d.text, "\n"), strings.Count(d.text, "\r\n"); {
	case feeds == 0 && strings.Contains(d.text, "\r"):
		d.newline = "\r"
		d.text = strings.ReplaceAll(d.text, "\r", "\n")
	case pairs > feeds/2:
		d.newline = "\r\n"
	}
	d.text = unixLines(d.text)
	return d, true
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// replace returns the file's bytes with text[start:end] changed. Only what
// differs is encoded anew, so stray bytes and odd line ends elsewhere survive.
func (d document) replace(start, end int, with string) ([]byte, error) {
	rawAt, textAt := d.mark, 0
	seek := func(offset int) {
		for textAt < offset {
			r, size := d.charset.next(d.raw[rawAt:])
			if rest := d.raw[rawAt+size:]; r == '\r' && len(rest) > 0 {
				if following, more := d.charset.next(rest); following == '\n' {
					size += more
				}
			}
			rawAt, textAt = rawAt+size, textAt+utf8.RuneLen(r)
		}
	}
	out, copied := make([]byte, 0, len(d.raw)+len(with)), 0
	old := d.text[start:end]
	for _, edit := range udiff.Lines(old, with) {
		edit = narrow(old, edit)
		seek(start + edit.Start)
		out = append(out, d.raw[copied:rawAt]...)
		for _, r := range strings.ReplaceAll(edit.New, "\n", d.newline) {
			var ok bool
			if out, ok = d.charset.put(out, r); !ok {
				return nil, fmt.Errorf("its encoding, %s, has no %q; use other characters, or convert the file first", d.charset.name, r)
			}
		}
		seek(start + edit.End)
		copied = rawAt
	}
	return append(out, d.raw[copied:]...), nil
}

// narrow drops the characters at either end that an edit leaves as they are.
func narrow(old string, e udiff.Edit) udiff.Edit {
	for e.Start < e.End {
		_, size := utf8.DecodeRuneInString(old[e.Start:e.End])
		rest, same := strings.CutPrefix(e.New, old[e.Start:e.Start+size])
		if !same {
			break
		}
		e.Start, e.New = e.Start+size, rest
	}
	for e.Start < e.End {
		_, size := utf8.DecodeLastRuneInString(old[e.Start:e.End])
		rest, same := strings.CutSuffix(e.New, old[e.End-size:e.End])
		if !same {
			break
		}
		e.End, e.New = e.End-size, rest
	}
	return e
}

// clip returns at most the first size bytes of text, in whole characters.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
