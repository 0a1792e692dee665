package parts

import (
	"regexp"
	"strings"
	"testing"
)

func TestJLCSearchShowsOnlyTheValuesAskedFor(t *testing.T) {
	var stock []part
	for _, row := range [][2]string{
		{"CAP-A", "50V 100nF X7R ±10% 0603"}, {"CAP-B", "25V 1uF X5R ±10% 0603"}, {"CAP-C", "5V 1000uF ±20%"},
		{"RES-A", "100mW ±1% 4.7kΩ 0603"}, {"RES-B", "100mW ±1% 47kΩ 0603"}, {"RES-C", "125mW ±5% 4.7kΩ 0805"},
		{"RES-D", "±1% 10kΩ"}, {"RES-07110KL", "±1% 110kΩ"}, {"RES-E", "±1% 100Ω"}, {"RES-F", "±1% 1MΩ"}, {"RES-G", "±1% 1mΩ"},
		{"AMS1117-3.3", "1A 3.3V SOT-223"}, {"AMS1117-5.0", "1A 5V 13V SOT-223"}, {"XTAL", "16MHz ±20ppm"},
		{"4N35", "Optocoupler"}, {"1N4148W", "Diode"}, {"NE555", "Timer"}, {"SOCKET", "USB Type-C"}, {"WARM", "LED 3000K"},
	} {
		p := stocked(row[0], 900, "1")
		p.Description = row[1]
		stock = append(stock, p)
	}
	stock[0].LCSC = "C555"
	b := newBench(t, stock...).only(jlc)
	for query, want := range map[string]string{
		"0.1uF": "CAP-A", "0.1 µF, 0603": "CAP-A", "100n": "CAP-A", "1uF": "CAP-B", "1000uF": "CAP-C", "5V": "CAP-C AMS1117-5.0",
		"4.7k": "RES-A RES-C", "4K7 1%": "RES-A", "4700 ohm 0.125W": "RES-C", "10k": "RES-D", "100R": "RES-E", "1M": "RES-F", "1mΩ": "RES-G",
		"AMS1117-3.3": "AMS1117-3.3", "ams1117 3V3": "AMS1117-3.3", "16mhz": "XTAL", "2.7k": "",
		"4N35": "4N35", "4148W": "1N4148W", "555": "NE555", "C555": "CAP-A", "USB-C": "SOCKET",
		"LED 3000K": "WARM", "1uF/25V": "CAP-B",
	} {
		_, result := find(t, b.Market, `{"query":"`+query+`"}`)
		var shown []string
		for _, m := range regexp.MustCompile(`(?m)^- (\S+)`).FindAllStringSubmatch(result.Text, -1) {
			shown = append(shown, m[1])
		}
		equal(t, query, strings.Join(shown, " "), want)
	}
	_, result := find(t, b.Market, `{"query":"2.7k"}`)
	contains(t, result.Text, "left out 3 parts")
}

func TestJLCPCBsLibraryAndTheAgeOfItsPricesAreShown(t *testing.T) {
	basic, preferred := stocked("LDO1", 900, "1"), stocked("LDO2", 900, "1")
	basic.Basic, preferred.Preferred = true, true
	b := newBench(t, basic, preferred, stocked("LDO3", 900, "1")).only(jlc)
	for mpn, want := range map[string]string{"LDO1": "(basic part)", "LDO2": "(preferred part)", "LDO3": "(extended part)"} {
		_, result := find(t, b.Market, `{"query":"`+mpn+`"}`)
		contains(t, result.Text, want, "prices of unknown age")
		contains(t, b.buy(mpn, 1).Text(nil), want, "prices of unknown age")
	}
}
