package files

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

// sniffSize is how much of a file decides whether it is text.
const sniffSize = 8192

// charset is what a call takes a file to be in, if that is not Unicode.
type charset struct {
	text.Encoding
	// named says that the call gave it. A model's word is not the user's choice.
	named bool
}

// locateText reads a call's arguments path and encoding.
func (d *Disk) locateText(project, path, encoding string) (place, charset, error) {
	p, err := d.locate(project, path)
	usual := d.Encoding()
	if err != nil || encoding == "" {
		return p, charset{Encoding: usual}, err
	}
	named, err := text.Named(encoding)
	named.Chosen = usual.Chosen && usual.Name == named.Name
	return p, charset{named, true}, err
}

// isText judges by the start of a file.
func (c charset) isText(raw []byte) bool {
	head := raw[:min(len(raw), sniffSize)]
	if !looksBinary(head) {
		return true
	}
	// In UTF-16 and UTF-32, the zeros are parts of characters.
	decoded, _ := text.Decode(head, c.Encoding)
	return wide(decoded.Encoding) && !looksBinary([]byte(decoded.Text))
}

func wide(encoding string) bool {
	return strings.HasPrefix(encoding, "UTF-16") || encoding == "UTF-32"
}

// looksBinary bears a few control bytes, which a capture from a serial port has.
func looksBinary(head []byte) bool {
	if bytes.HasPrefix(head, []byte("%PDF-")) {
		return true
	}
	controls, erased := 0, 0
	for _, b := range head {
		switch {
		case b < '\a', b > '\r' && b < 0x1A:
			controls++
		case b == 0xFF: // as in a dump of empty flash
			erased++
		}
	}
	return controls > 1+len(head)/50 || erased > 2+len(head)/4
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// selfEvident reports whether the bytes themselves say how they are read.
func (d document) selfEvident() bool { return d.Mark != "" || d.Encoding == "UTF-8" && d.unfit == nil }

var sideBySide = regexp.MustCompile(`[^[:ascii:]]{2}`)

// plainlyFits reports whether it is telling that the bytes fit. It is not for an encoding of single bytes,
// which nearly any file fits, nor for lone bytes such as the µ of Windows-1252, which Shift-JIS takes too.
func (d document) plainlyFits() bool {
	_, singleBytes := d.Codec.(*charmap.Charmap)
	return d.unfit == nil && !singleBytes && (sideBySide.MatchString(d.Text) || sideBySide.Match(d.raw))
}

// encode adds new text to a proposal. Beyond ASCII, it takes an encoding that is sure, or one that the user is then asked about.
func (d document) encode(to *proposal, added string) error {
	switch {
	case isASCII(added), d.selfEvident(), d.charset.Chosen && d.unfit == nil, d.plainlyFits():
	case d.charset.named:
		to.unsure = d.Encoding
	default:
		return errors.New("it is not UTF-8 and its encoding is not certain, so text beyond ASCII could be written in the wrong one; " +
			"call again with encoding, such as windows-1252 or shift_jis, which asks the user, or have the user choose one in Settings")
	}
	encoded, err := d.Codec.NewEncoder().String(added)
	if err != nil {
		_, fitting, _ := transform.String(d.Codec.NewEncoder(), added)
		lacking, _ := utf8.DecodeRuneInString(added[fitting:])
		return fmt.Errorf("its encoding, %s, has no %q; use other characters, or convert the file first", d.Encoding, lacking)
	}
	to.content = append(to.content, encoded...)
	return nil
}

// remark tells the user how the file was read, unless its bytes say that.
func (d document) remark() say.Text {
	switch {
	case d.unfit != nil:
		return say.F("read as %s, with \uFFFD for the bytes that do not fit", d.Encoding)
	case d.selfEvident():
		return say.Text{}
	case d.Assumed && !d.charset.named:
		return say.F("assumed to be %s", d.Encoding)
	}
	return say.F("read as %s", d.Encoding)
}

// advice is the remark for a model, with the cause and the fix.
func (d document) advice() string {
	if d.selfEvident() && d.unfit == nil {
		return ""
	} else if d.unfit == nil {
		return fmt.Sprintf("[Not UTF-8; %v. If that is wrong, give encoding: shift_jis, gbk or the like, or utf-8 for UTF-8 with stray bytes.]\n", d.remark())
	}
	before, _, _ := strings.Cut(d.view, "\uFFFD")
	cause := fmt.Sprintf("It was %v, first in line %d.", d.remark(), lineAt(d.view, len(before)))
	if d.Mark != "" {
		return "[" + cause + "]\n"
	} else if d.Encoding != d.charset.Name {
		cause += fmt.Sprintf(" It does not fit %s either.", d.charset.Name)
	}
	return "[" + cause + " Unless those are stray bytes, give encoding, such as shift_jis, gbk or windows-1252.]\n"
}
