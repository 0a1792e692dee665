package files

import (
	"bytes"
	"slices"
	"strings"

	"fanout/helpers/say"
)

// Text returns a file as read_file shows it. It reports false for a binary file.
func Text(raw []byte) (string, bool) {
	doc, ok := decode(raw)
	return doc.text, ok
}

// Lines is a text file cut into lines that are still in its own encoding.
type Lines struct {
	// Encoding is empty for plain ASCII, which fits several.
	Encoding string
	// Mark is the byte-order mark, and Newline the usual line end.
	Mark, Newline string
	// Lines each have a line end. Open says that the file lacks the last one.
	Lines []string
	Open  bool
}

// SplitLines reports false for a binary file.
func SplitLines(raw []byte) (Lines, bool) {
	doc, ok := decode(raw)
	if !ok {
		return Lines{}, false
	}
	var newline, end []byte
	for _, r := range doc.newline {
		end, _ = doc.charset.put(nil, r)
		newline = append(newline, end...)
	}
	l := Lines{Mark: string(raw[:doc.mark]), Newline: string(newline)}
	if len(end) > 1 || slices.ContainsFunc(raw, func(b byte) bool { return b > 0x7F }) {
		l.Encoding = doc.charset.name
	}
	body, start := raw[doc.mark:], 0
	for at := 0; at < len(body); at += len(end) {
		if body[at] == end[0] && bytes.HasPrefix(body[at:], end) {
			l.Lines, start = append(l.Lines, string(body[start:at+len(end)])), at+len(end)
		}
	}
	if l.Open = start < len(body); l.Open {
		l.Lines = append(l.Lines, string(body[start:])+l.Newline)
	}
	return l, true
}

// Bytes joins the lines into a file again.
func (l Lines) Bytes() []byte {
	body := strings.Join(l.Lines, "")
	if l.Open {
		body = strings.TrimSuffix(body, l.Newline)
	}
	return []byte(l.Mark + body)
}

// Text returns a file as read_file shows it.
func (d *Disk) Text(raw []byte) (view string, remark say.Text, ok bool) {
	view, ok = Text(raw)
	return view, remark, ok
}
