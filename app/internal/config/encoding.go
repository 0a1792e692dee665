package config

import (
	"cmp"

	"fanout/helpers/text"
)

// Encoding returns what a file that is not Unicode is taken to be in.
func (s *Store) Encoding() text.Encoding {
	saved, _ := s.Settings() // the window reports damaged settings
	if chosen, err := text.Named(saved.Encoding); err == nil {
		return chosen
	}
	return text.ForLanguage(cmp.Or(s.getenv("LC_ALL"), s.getenv("LC_CTYPE"), s.getenv("LANG")))
}
