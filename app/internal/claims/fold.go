package claims

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// fold reduces a text to its letters and numbers, in one spelling, reusing a
// buffer. It stops at the character that brings it to limit, and says where that is.
func fold(buffer []byte, text string, limit int) (folded []byte, stop int) {
	out := slices.Grow(buffer[:0], len(text))
	for i := 0; i < len(text); {
		b, size := text[i], 1
		switch {
		case letter(b):
			out = append(out, b|0x20)
		case b == ' ':
		case digit(b):
			if !digit(byteAt(text, i-1)) {
				// read_file's line numbers interrupt a quotation that spans lines.
				if i == 0 || text[i-1] == '\n' {
					if _, digits := number(text[i:]); byteAt(text, i+digits) == '\t' {
						i += digits
						continue
					}
				}
				if len(out) > 0 && digit(out[len(out)-1]) && byteAt(text, i-1) != ',' {
					out = append(out, ' ')
				}
			}
			out = append(out, b)
		case b == '.':
			if digit(byteAt(text, i+1)) && digit(byteAt(text, i-1)) {
				out = append(out, b)
			}
		case b == '-':
			if digit(byteAt(text, i+1)) && !alnum(byteAt(text, i-1)) {
				out = append(out, b)
			}
		case b >= utf8.RuneSelf:
			var c rune
			switch c, size = utf8.DecodeRuneInString(text[i:]); {
			case c == 'µ' || c == 'μ':
				out = append(out, 'u')
			case c == '\u03a9' || c == '\u2126':
				out = append(out, "ohm"...)
			case c == 'ﬁ':
				out = append(out, "fi"...)
			case c == 'ﬂ':
				out = append(out, "fl"...)
			case (c == '−' || c == '–') && digit(byteAt(text, i+size)) && !alnum(byteAt(text, i-1)):
				out = append(out, '-')
			case c > 0xFF00 && c < 0xFF5F && alnum(byte(c-0xFEE0)):
				out = append(out, byte(c-0xFEE0)|0x20)
			case c >= 0x3041 && c <= 0x9FFF:
				out = append(out, text[i:i+size]...)
			case unicode.IsLetter(c):
				out = utf8.AppendRune(out, unicode.ToLower(c))
			}
		}
		if len(out) >= limit {
			return out, i
		}
		i += size
	}
	return out, len(text)
}
