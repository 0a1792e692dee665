package text

import "unicode/utf8"

// Start prepares the first limit bytes of a longer file for Decode, which would take UTF-8 that
// ends in the middle of a character for another encoding.
func Start(data []byte, limit int) []byte {
	for end := len(data); len(data) >= limit && end > max(len(data)-utf8.UTFMax, 0); end-- {
		if utf8.Valid(data[:end]) {
			return data[:end]
		}
	}
	return data
}
