package design

import (
	"strings"

	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

var lcscNumber = plain.Pattern(`^[Cc][1-9]\d{2,9}$`)

// IsLCSC reports whether a text has the form of JLCPCB's own numbers.
func IsLCSC(cell string) bool { return lcscNumber().MatchString(cell) }

// LCSCNumber returns a number as it is to be stored.
func LCSCNumber(given string) (string, error) {
	if number := strings.ToUpper(strings.TrimSpace(given)); IsLCSC(number) {
		return number, nil
	}
	return "", say.Errorf("%s is not an LCSC number, which is a C and digits, such as C25804", plain.Quote(given))
}
