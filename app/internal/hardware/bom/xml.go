package bom

import (
	"errors"
	"html"
	"strings"
)

var errMalformed = errors.New("malformed XML")

// element is an XML element that has just ended. It is valid only during the visit.
type element struct {
	// name has no namespace prefix.
	name   string
	attrs  string
	text   []byte
	parent *element
}

func (e *element) is(name string) bool { return e != nil && e.name == name }

func (e *element) attr(name string) string {
	for rest := e.attrs; ; {
		key, after, _ := strings.Cut(rest, "=")
		if after = strings.TrimSpace(after); after == "" {
			return ""
		}
		var value string
		value, rest, _ = strings.Cut(after[1:], after[:1])
		if localName(strings.TrimSpace(key)) == name {
			return html.UnescapeString(value)
		}
	}
}

func localName(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// walkXML visits each element as it ends, so children come before their parent.
// It exists because encoding/xml alone takes half of the time allowed for a large sheet.
func walkXML(doc string, visit func(*element) error) error {
	var stack [64]element
	for depth := 0; ; {
		text, rest, more := strings.Cut(doc, "<")
		if !more && depth == 0 {
			return nil
		}
		if rest == "" {
			return errMalformed
		}
		top := &stack[depth]
		top.text = append(top.text, html.UnescapeString(text)...)
		if rest[0] == '!' || rest[0] == '?' {
			if text, doc, more = cutSpecial(rest); !more {
				return errMalformed
			}
			top.text = append(top.text, text...)
			continue
		}
		end := tagEnd(rest)
		if end < 0 {
			return errMalformed
		}
		doc = rest[end+1:]
		tag, closing := strings.CutPrefix(rest[:end], "/")
		tag, empty := strings.CutSuffix(tag, "/")
		nameEnd := 0
		for nameEnd < len(tag) && tag[nameEnd] > ' ' {
			nameEnd++
		}
		name := localName(tag[:nameEnd])
		if !closing {
			if depth++; depth == len(stack) {
				return errMalformed
			}
			stack[depth] = element{name: name, attrs: tag[nameEnd:], text: stack[depth].text[:0], parent: top}
		}
		if closing || empty {
			if depth == 0 || stack[depth].name != name {
				return errMalformed
			}
			if err := visit(&stack[depth]); err != nil {
				return err
			}
			depth--
		}
	}
}

// cutSpecial passes a CDATA section, a comment or a declaration. A document type is refused, and with it entities.
func cutSpecial(doc string) (text, rest string, ok bool) {
	switch {
	case strings.HasPrefix(doc, "![CDATA["):
		return strings.Cut(doc[len("![CDATA["):], "]]>")
	case strings.HasPrefix(doc, "!--"):
		_, rest, ok = strings.Cut(doc, "-->")
	case doc[0] == '?':
		_, rest, ok = strings.Cut(doc, "?>")
	}
	return "", rest, ok
}

// tagEnd finds the > that is outside the attributes' quotes.
func tagEnd(tag string) int {
	var quote byte
	for i := range len(tag) {
		switch c := tag[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			return i
		}
	}
	return -1
}
