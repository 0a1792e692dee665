package files

import "strings"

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
func (d *Disk) SplitLines(raw []byte) (Lines, bool) {
	doc, ok := charset{Encoding: d.Encoding()}.decode(raw)
	if !ok {
		return Lines{}, false
	}
	l, encoder := Lines{Mark: doc.Mark}, doc.Codec.NewEncoder()
	// Every encoding has these.
	l.Newline, _ = encoder.String(doc.newline)
	end, _ := encoder.String(doc.newline[len(doc.newline)-1:])
	if !doc.selfEvident() {
		l.Encoding = "legacy"
	} else if doc.Mark != "" || !isASCII(doc.Text) {
		l.Encoding = doc.Encoding
	}
	body, start := string(raw[len(doc.Mark):]), 0
	for at := 0; at < len(body); at += len(end) {
		if strings.HasPrefix(body[at:], end) {
			l.Lines, start = append(l.Lines, body[start:at+len(end)]), at+len(end)
		}
	}
	if l.Open = start < len(body); l.Open {
		l.Lines = append(l.Lines, body[start:]+l.Newline)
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
