package files

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

// document is a text file, both as its bytes and as a model sees it.
type document struct {
	text.Decoded
	raw     []byte
	charset charset
	// unfit says why some of the bytes could not be read.
	unfit error
	// newline is the file's usual line end.
	newline string
	// view is the text with every line ending in \n.
	view string
}

// decode reports false for a binary file.
func (c charset) decode(raw []byte) (document, bool) {
	if !c.isText(raw) {
		return document{}, false
	}
	d, read := document{raw: raw, charset: c, newline: "\n"}, text.Show
	if c.named {
		read = text.Decode
	}
	d.Decoded, d.unfit = read(raw, c.Encoding)
	// A file that is empty, or all ASCII, can take the encoding that a call names.
	if c.named && d.Mark == "" && c.Name != "UTF-8" && (len(raw) == 0 || !wide(c.Name) && isASCII(d.Text)) {
		d.Encoding, d.Codec = c.Name, c.Codec()
	}
	switch feeds, pairs := strings.Count(d.Text, "\n"), strings.Count(d.Text, "\r\n"); {
	case feeds == 0 && strings.Contains(d.Text, "\r"):
		d.newline, d.view = "\r", strings.ReplaceAll(d.Text, "\r", "\n")
		return d, true
	case pairs > feeds/2:
		d.newline = "\r\n"
	}
	d.view = unixLines(d.Text)
	return d, true
}

// Text returns a file as read_file shows it, and a remark if its encoding is not evident. It reports false for a binary file.
func (d *Disk) Text(raw []byte) (view string, remark say.Text, ok bool) {
	doc, ok := charset{Encoding: d.Encoding()}.decode(raw)
	if ok {
		remark = doc.remark()
	}
	return doc.view, remark, ok
}

// Syntax is Text for a reader that cares only for what is ASCII in a file, such as a script's commands.
func Syntax(raw []byte) string {
	doc, _ := charset{Encoding: text.UTF8}.decode(raw)
	return doc.view
}

func unixLines(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// replace proposes the file with view[start:end] changed. Only the characters that
// differ are encoded anew, so stray bytes and odd line ends elsewhere survive.
func (d document) replace(start, end int, with string) (out proposal, err error) {
	rawAt, textAt, viewAt := len(d.Mark), 0, 0
	// A decoder stops when its output is full, and says how many bytes that took.
	seek := func(offset int) {
		from := textAt
		for ; viewAt < offset; viewAt, textAt = viewAt+1, textAt+1 {
			if strings.HasPrefix(d.Text[textAt:], "\r\n") {
				textAt++
			}
		}
		_, taken, _ := d.Codec.NewDecoder().Transform(make([]byte, textAt-from), d.raw[rawAt:], true)
		rawAt += taken
	}
	copied, old := 0, d.view[start:end]
	for _, lines := range udiff.Lines(old, with) {
		for _, edit := range udiff.Strings(old[lines.Start:lines.End], lines.New) {
			seek(start + lines.Start + edit.Start)
			out.content = append(out.content, d.raw[copied:rawAt]...)
			if err := d.encode(&out, strings.ReplaceAll(edit.New, "\n", d.newline)); err != nil {
				return proposal{}, err
			}
			seek(start + lines.Start + edit.End)
			copied = rawAt
		}
	}
	out.content = append(out.content, d.raw[copied:]...)
	return out, nil
}

// conclude adds to an edit's outcome how the file was read, which can also be why it missed.
func (d document) conclude(p place, edited proposal, err error) (proposal, error) {
	if err != nil {
		return proposal{}, errors.New(strings.TrimSpace(fmt.Sprintf("%s: %v\n%s", p.name, err, d.advice())))
	}
	edited.remark = d.remark()
	return edited, nil
}
