package shell

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"fanout/helpers/text"
)

const (
	columns, rows = 200, 50
	// Together these stay under the limit of 50,000 characters for a result.
	headSize, tailSize = 16_000, 30_000
	// maxOpenLine is the longest line that a carriage return can still replace.
	maxOpenLine = 4096
	// maxColours bounds both one colour code, and the codes that wait for a character.
	maxColours = 256
)

// output turns what a program writes to a terminal into plain text, and keeps
// its start and its end.
type output struct {
	mu sync.Mutex
	// stream, if set, gets the text as it comes, until the first take. In it,
	// \r means that what follows replaces the line, and colour codes are kept.
	stream func(string)
	// legacy is what a line that is not UTF-8 is taken to be in, and assumed is set once one has been.
	legacy  text.Encoding
	assumed bool
	escapes escapes
	// partial is the start of a character that a write cut in two.
	partial []byte
	// line is the bytes of the last line, which is replaced by the next character if returned.
	line     []byte
	returned bool

	head, tail []byte
	dropped    int
}

func (s *Shell) newOutput() *output { return &output{legacy: s.options.Encoding()} }

// decode takes a line at a time, since a compiler's own words and the source that it quotes can differ in encoding.
func (o *output) decode(line []byte) string {
	if !slices.ContainsFunc(line, func(b byte) bool { return b >= utf8.RuneSelf }) {
		return string(line)
	}
	// Noise at the start of a line is no byte-order mark.
	decoded, _ := text.Decode(append([]byte{' '}, line...), cmp.Or(o.legacy, text.UTF8))
	o.assumed = o.assumed || decoded.Assumed && decoded.Encoding != "UTF-8"
	return strings.Map(func(r rune) rune {
		if r >= 0x80 && unicode.IsControl(r) {
			return -1
		}
		return r
	}, strings.TrimPrefix(decoded.Text, " "))
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var live []byte
	rest := append(o.partial, data...)
	for utf8.FullRune(rest) {
		r, size := utf8.DecodeRune(rest)
		raw := rest[:size]
		rest = rest[size:]
		switch r = o.escapes.filter(r); {
		case r == '\r':
			o.returned = true
		case r == '\b':
			_, size := utf8.DecodeLastRune(o.line)
			o.line = o.line[:len(o.line)-size]
		case r == '\n':
			live, o.line = append(o.escapes.flush(live), '\n'), append(o.line, '\n')
			o.keepLine()
		case r == '\t' || r >= ' ' && r != '\x7f':
			if o.returned && len(o.line) > 0 {
				live, o.line = append(live, '\r'), o.line[:0]
			}
			live, o.line, o.returned = append(o.escapes.flush(live), raw...), append(o.line, raw...), false
			if len(o.line) > maxOpenLine {
				o.keepLine()
			}
		}
	}
	o.partial = bytes.Clone(rest)
	if o.stream != nil && len(live) > 0 {
		o.stream(o.decode(live))
	}
	return len(data), nil
}

// Plain returns what a terminal in UTF-8 would show of data, without its colours.
func Plain(data []byte) string {
	var o output
	_, _ = o.Write(data)
	return o.take()
}

func (o *output) keepLine() {
	if line := o.decode(o.line); len(o.tail) == 0 && len(o.head)+len(line) <= headSize {
		o.head = append(o.head, line...)
	} else if o.tail = append(o.tail, line...); len(o.tail) > 2*tailSize {
		o.trimTail()
	}
	o.line, o.returned = o.line[:0], false
}

// trimTail cuts at the start of a line if one is near, else of a character.
func (o *output) trimTail() {
	cut := len(o.tail) - tailSize
	if cut <= 0 {
		return
	}
	cut += bytes.IndexByte(o.tail[cut:cut+maxOpenLine], '\n') + 1
	for !utf8.RuneStart(o.tail[cut]) {
		cut++
	}
	o.dropped += utf8.RuneCount(o.tail[:cut])
	o.tail = append(o.tail[:0], o.tail[cut:]...)
}

// take returns the text since the last take.
func (o *output) take() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.keepLine()
	o.trimTail()
	all := string(o.head)
	if o.dropped > 0 {
		all += fmt.Sprintf("\n[%d characters left out. To see them, send the command's output to a file, then use grep or read_file.]\n\n", o.dropped)
	}
	if all = strings.TrimRight(all+string(o.tail), "\n"); o.assumed {
		all += fmt.Sprintf("\n[Lines that are not UTF-8 were assumed to be %s. If that is wrong, pipe the output through iconv.]", o.legacy.Name)
	}
	o.stream, o.head, o.tail, o.dropped, o.assumed = nil, nil, nil, 0, false
	return all
}

// finish is take once the program has ended, when what looked like the start of a character is all of one, in another encoding.
func (o *output) finish() string {
	o.mu.Lock()
	o.line, o.partial = append(o.line, o.partial...), nil
	o.mu.Unlock()
	return o.take()
}

// peek returns the text that is kept, and leaves it.
func (o *output) peek() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.head) + string(o.tail) + o.decode(o.line)
}

// escapes is how far a terminal's escape sequence has got. Unlike a terminal it
// gives up at the end of a line, so that noise from a serial port cannot open a
// sequence that swallows all the rest.
type escapes struct {
	state      int
	parameters []byte
	// colours are the SGR codes that wait for the next character, so that none is left on a line that a carriage return replaces.
	colours []byte
}

const (
	plain = iota
	afterEscape
	inControl
	inString
)

// filter returns r, or NUL if it is part of a sequence.
func (e *escapes) filter(r rune) rune {
	switch {
	case r == '\x1b':
		e.state, e.parameters = afterEscape, e.parameters[:0]
	case e.state == plain, r == '\n':
		e.state = plain
		return r
	case e.state == inString:
		if r == '\a' {
			e.state = plain
		}
	case e.state == inControl && r < '@':
		e.parameters = append(e.parameters[:min(len(e.parameters), maxColours)], byte(r))
	case e.state == inControl:
		e.state = plain
		// Progress bars also go back by moving to a column.
		if r == 'G' {
			return '\r'
		}
		if r == 'm' && len(e.parameters) < maxColours && len(bytes.Trim(e.parameters, "0123456789:;")) == 0 {
			if len(e.colours) > maxColours {
				e.colours = nil
			}
			e.colours = fmt.Appendf(e.colours, "\x1b[%sm", e.parameters)
		}
	case r == '[':
		e.state = inControl
	case strings.ContainsRune("]PX^_", r):
		e.state = inString
	case r >= '0':
		e.state = plain
	}
	return 0
}

// flush appends the waiting colours to text.
func (e *escapes) flush(text []byte) []byte {
	text, e.colours = append(text, e.colours...), e.colours[:0]
	return text
}
