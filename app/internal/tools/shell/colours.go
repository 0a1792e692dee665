package shell

// maxColours bounds both one code, and the codes that wait for a character.
const maxColours = 256

// colours picks the SGR codes out of a program's output. They wait for the next
// character, so that none is left on a line that a carriage return replaces.
type colours struct{ code, waiting []byte }

func (c *colours) note(r rune) {
	switch n := len(c.code); {
	case r == '\x1b':
		c.code = append(c.code[:0], '\x1b')
	case n == 1 && r == '[', n > 1 && n < maxColours && r >= '0' && r <= ';':
		c.code = append(c.code, byte(r))
	case n > 1 && r == 'm':
		if len(c.waiting) > maxColours {
			c.waiting = c.waiting[:0]
		}
		c.waiting, c.code = append(append(c.waiting, c.code...), 'm'), c.code[:0]
	default:
		c.code = c.code[:0]
	}
}

// flush appends the waiting codes to text.
func (c *colours) flush(text []byte) []byte {
	text, c.waiting = append(text, c.waiting...), c.waiting[:0]
	return text
}
