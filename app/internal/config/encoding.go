package config

import (
	"fmt"
	"regexp"

	"fanout/helpers/text"
)

// Encoding returns what a file that is not Unicode is taken to be in: the one
// given to OverrideEncoding, else the one in the settings, else the system's.
func (s *Store) Encoding() text.Encoding {
	if given := s.encoding.Load(); given != nil {
		return *given
	}
	if chosen, err := text.Named(s.Saved().Encoding); err == nil {
		return chosen
	}
	return s.SystemEncoding()
}

// OverrideEncoding sets the encoding of this process alone. Nil goes back to the settings.
func (s *Store) OverrideEncoding(given *text.Encoding) { s.encoding.Store(given) }

// EncodingOverridden reports whether OverrideEncoding is in effect.
func (s *Store) EncodingOverridden() bool { return s.encoding.Load() != nil }

// namesLanguage leaves out the locales C, POSIX and UTF-8.
var namesLanguage = regexp.MustCompile(`^[a-z]{2,3}($|[_.@-])`)

// SystemEncoding is what the system's own programs save text in.
func (s *Store) SystemEncoding() text.Encoding {
	if name := codePageName(codePage()); name != "" {
		return text.Encoding{Name: name}
	}
	for _, variable := range []string{"LC_ALL", "LC_CTYPE", "LANG"} {
		if locale := s.Getenv(variable); namesLanguage.MatchString(locale) {
			return text.ForLanguage(locale)
		}
	}
	return text.ForLanguage(systemLanguage())
}

// codePageName names an ANSI code page of Windows. It has no name for 65001, which is UTF-8 and so says nothing of older files.
func codePageName(page uint32) string {
	if page == 874 || page >= 1250 && page <= 1258 {
		return fmt.Sprint("Windows-", page)
	}
	return map[uint32]string{932: "Shift-JIS", 936: "GBK", 949: "EUC-KR", 950: "Big5"}[page]
}
