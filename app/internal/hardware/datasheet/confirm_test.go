package datasheet

import "testing"

func TestARangeOfFrequenciesStatesBothEndsInHertz(t *testing.T) {
	for _, line := range []string{"4-26MHz crystal", "4 to 26MHz crystal", "4 to 26 MHz crystal"} {
		page := Page{lines: []string{line}}
		for _, amount := range []float64{4e6, 26e6} {
			if hertz, henries := page.Has(amount, "Hz", ""), page.Has(amount, "H", ""); !hertz || henries {
				t.Errorf("%q has %g Hz: %v, and H: %v", line, amount, hertz, henries)
			}
		}
	}
}
