package zener

import "bytes"

// mask returns a copy of source that Bazel's parser accepts, and the offsets at
// which it will report the f-strings. Every byte keeps its offset and line, so
// places in the syntax tree apply to the original.
func mask(source []byte) (masked []byte, fstrings map[int]bool) {
	masked, fstrings = bytes.Clone(source), map[int]bool{}
	for i := 0; i < len(source); {
		switch c := source[i]; {
		case c == '#':
			for i < len(source) && source[i] != '\n' {
				i++
			}
		case isQuote(c):
			i = skipString(source, i)
		case bytes.HasPrefix(source[i:], []byte("\\\r\n")):
			// The parser knows a continued line only with a bare line feed.
			copy(masked[i:], " \\")
			i += 3
		case isWord(c):
			start := i
			for i < len(source) && isWord(source[i]) {
				i++
			}
			if prefix := string(source[start:i]); i < len(source) && isQuote(source[i]) && (prefix == "f" || prefix == "fr") {
				masked[start], masked[i-1] = ' ', 'r'
				fstrings[i-1] = true
			}
		default:
			i++
		}
	}
	return masked, fstrings
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isWord(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// skipString returns the offset after the string that opens at start.
func skipString(source []byte, start int) int {
	closing := bytes.Repeat(source[start:start+1], 3)
	if !bytes.HasPrefix(source[start:], closing) {
		closing = closing[:1]
	}
	for i := start + len(closing); i < len(source); i++ {
		if source[i] == '\\' {
			i++
		} else if bytes.HasPrefix(source[i:], closing) {
			return i + len(closing)
		}
	}
	return len(source)
}
