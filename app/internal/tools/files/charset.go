package files

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
)

// sniffSize is how much of a file decides whether it is text.
const sniffSize = 8192

// charset converts one character at a time, so that a place in the text can be
// traced to its bytes.
type charset struct {
	name string
	// next decodes the start of raw, as utf8.RuneError where that is invalid.
	next func(raw []byte) (r rune, size int)
	// put appends a character, if the charset has it.
	put func(raw []byte, r rune) ([]byte, bool)
}

var (
	utf8Charset = &charset{
		name: "UTF-8",
		next: utf8.DecodeRune,
		put:  func(raw []byte, r rune) ([]byte, bool) { return utf8.AppendRune(raw, r), true },
	}
	utf16LE = utf16Charset("UTF-16LE", binary.LittleEndian)
	utf16BE = utf16Charset("UTF-16BE", binary.BigEndian)
	// Files said to be Latin-1 are in practice its superset Windows-1252.
	latin1 = &charset{
		name: "Latin-1",
		next: func(raw []byte) (rune, int) { return charmap.Windows1252.DecodeByte(raw[0]), 1 },
		put: func(raw []byte, r rune) ([]byte, bool) {
			b, ok := charmap.Windows1252.EncodeRune(r)
			return append(raw, b), ok && r != utf8.RuneError
		},
	}
	shiftJIS = &charset{name: "Shift-JIS", next: nextShiftJIS, put: func(raw []byte, r rune) ([]byte, bool) {
		if r < utf8.RuneSelf {
			return append(raw, byte(r)), true
		}
		encoded, err := japanese.ShiftJIS.NewEncoder().String(string(r))
		return append(raw, encoded...), err == nil
	}}
)

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func utf16Charset(name string, order byteOrder) *charset {
	return &charset{
		name: name,
		next: func(raw []byte) (rune, int) {
			if len(raw) < 2 {
				return utf8.RuneError, 1
			}
			r := rune(order.Uint16(raw))
			if !utf16.IsSurrogate(r) {
				return r, 2
			}
			if len(raw) >= 4 {
				if r = utf16.DecodeRune(r, rune(order.Uint16(raw[2:]))); r != utf8.RuneError {
					return r, 4
				}
			}
			return utf8.RuneError, 2
		},
		put: func(raw []byte, r rune) ([]byte, bool) {
			for _, unit := range utf16.AppendRune(nil, r) {
				raw = order.AppendUint16(raw, unit)
			}
			return raw, true
		},
	}
}

func nextShiftJIS(raw []byte) (rune, int) {
	lead, size := raw[0], 2
	if lead < utf8.RuneSelf {
		return rune(lead), 1
	}
	if lead == 0x80 || lead >= 0xA0 && lead <= 0xDF || len(raw) == 1 {
		size = 1
	}
	var out [2 * utf8.UTFMax]byte
	n, _, _ := japanese.ShiftJIS.NewDecoder().Transform(out[:], raw[:size], true)
	if r, _ := utf8.DecodeRune(out[:n]); r != utf8.RuneError {
		return r, size
	}
	return utf8.RuneError, 1
}

// detect returns the charset of raw and the size of its byte-order mark, or
// nil if raw is not text.
func detect(raw []byte) (set *charset, mark int) {
	head := raw[:min(len(raw), sniffSize)]
	if set, mark := detectUTF16(head); set != nil {
		return set, mark
	}
	switch {
	case looksBinary(head):
		return nil, 0
	case bytes.HasPrefix(raw, []byte("\xEF\xBB\xBF")):
		return utf8Charset, 3
	case utf8.Valid(raw), mostlyUTF8(raw):
		return utf8Charset, 0
	case looksJapanese(raw):
		return shiftJIS, 0
	}
	return latin1, 0
}

func detectUTF16(head []byte) (set *charset, mark int) {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	// Without a mark, the sign is that ASCII has every other byte zero.
	enough := max(2, len(head)/4)
	switch {
	case bytes.HasPrefix(head, []byte("\xFF\xFE")):
		set, mark = utf16LE, 2
	case bytes.HasPrefix(head, []byte("\xFE\xFF")):
		set, mark = utf16BE, 2
	case zeros[1] > enough && zeros[0] <= zeros[1]/10:
		set = utf16LE
	case zeros[0] > enough && zeros[1] <= zeros[0]/10:
		set = utf16BE
	default:
		return nil, 0
	}
	var text []byte
	for rest := head[mark:]; len(rest) > 0; {
		r, size := set.next(rest)
		text, rest = utf8.AppendRune(text, r), rest[size:]
	}
	if looksBinary(text) {
		return nil, 0
	}
	return set, mark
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

// mostlyUTF8 recognises UTF-8 with a few stray bytes, as in a log that was cut.
func mostlyUTF8(raw []byte) bool {
	good, bad := 0, 0
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if size > 1 {
			good++
		} else if r == utf8.RuneError {
			bad++
		}
		raw = raw[size:]
	}
	return good > bad
}

// looksJapanese needs more than valid Shift-JIS, which "10µF" and "généré" in
// Latin-1 are too. It looks for byte pairs that Western text hardly has.
func looksJapanese(raw []byte) bool {
	signs, bad, kanjiRun, kanaRun := 0, 0, 0, 0
	for len(raw) > 0 {
		r, size := nextShiftJIS(raw)
		switch lead := raw[0]; {
		case r == utf8.RuneError:
			bad++
		case size == 2 && lead <= 0x9F:
			kanjiRun, kanaRun = kanjiRun+1, 0
			if lead <= 0x83 || raw[1] >= 0x80 || kanjiRun > 1 {
				signs++
			}
		case size == 1 && lead > 0xA0:
			kanjiRun, kanaRun = 0, kanaRun+1
			if kanaRun > 2 && lead != raw[min(1, len(raw)-1)] {
				signs++
			}
		default:
			kanjiRun, kanaRun = 0, 0
		}
		raw = raw[size:]
	}
	return signs > 4*bad
}
