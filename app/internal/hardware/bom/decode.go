package bom

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const windows1252 = "Windows-1252"

// decode returns a file's text and the name of its encoding.
func decode(data []byte) (text, encoding string, err error) {
	text, encoding = guessEncoding(data)
	// DOS programs end a file with Ctrl-Z, and some pad it with NULs.
	text = strings.TrimRight(strings.TrimLeft(text, "\ufeff"), "\x1a\x00")
	if strings.ContainsRune(text, 0) {
		return "", "", errors.New("this is a binary or damaged file (it holds NUL bytes); save the BOM again as CSV or xlsx")
	}
	return text, encoding, nil
}

func guessEncoding(data []byte) (text, name string) {
	// These decoders replace what they cannot read, and so never fail.
	if bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")) {
		out, _ := utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder().Bytes(data)
		return string(out), "UTF-32"
	}
	if order, ok := utf16Order(data); ok {
		out, _ := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
		return string(out), "UTF-16"
	}
	if utf8.Valid(data) {
		return string(data), "UTF-8"
	}
	if mixed, ok := mostlyUTF8(data); ok {
		return mixed, "UTF-8 mixed with Windows-1252"
	}
	if out, _ := japanese.ShiftJIS.NewDecoder().Bytes(data); !bytes.ContainsRune(out, utf8.RuneError) && looksJapanese(data) {
		return string(out), "Shift-JIS"
	}
	out, _ := charmap.Windows1252.NewDecoder().Bytes(data)
	return string(out), windows1252
}

func utf16Order(data []byte) (unicode.Endianness, bool) {
	head := data[:min(len(data), 1024)]
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), zeros[1] > len(head)/5 && zeros[1] > 8*zeros[0]:
		return unicode.LittleEndian, true
	case bytes.HasPrefix(data, []byte("\xfe\xff")), zeros[0] > len(head)/5 && zeros[0] > 8*zeros[1]:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}

// mostlyUTF8 reads a UTF-8 file to which an older program has added text.
func mostlyUTF8(data []byte) (string, bool) {
	var text strings.Builder
	balance := 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			balance++
		} else if r == utf8.RuneError {
			r = charmap.Windows1252.DecodeByte(data[0])
			balance--
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String(), balance >= 0
}

// looksJapanese asks for more than valid Shift-JIS, which "Référence" and "10µF" in Windows-1252 are too.
func looksJapanese(data []byte) bool {
	kana := 0
	for i := 0; i < len(data); i++ {
		c := data[i]
		if 0xa6 <= c && c <= 0xdf {
			if kana++; kana == 3 {
				return true
			}
			continue
		}
		kana = 0
		switch {
		case 0x81 <= c && c <= 0x83, 0x8d <= c && c <= 0x90 && c != 0x8e:
			// Kana, Greek and symbols, or bytes that Windows-1252 does not use.
			return true
		case 0x88 <= c && c <= 0x9f && i+2 < len(data) && data[i+2] > 0x80:
			return true
		case c > 0x80 && (c < 0xa0 || c >= 0xe0):
			i++
		}
	}
	return false
}
