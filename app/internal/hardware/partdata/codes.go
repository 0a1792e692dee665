package partdata

import (
	"cmp"
	_ "embed"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/samber/lo"
)

//go:embed codes.toml
var codeFile []byte

// codeBook is codes.toml, which says what its fields mean.
type codeBook struct {
	Code []struct {
		Name, Match, Sizes, Volts, Source string
		Kind                              Kind
		Scale                             float64
		pattern                           *regexp.Regexp
	}
	Tolerances map[string]float64
	Sizes      map[string]map[string]string
	Volts      map[string]map[string]float64
}

var codes = sync.OnceValue(func() (book codeBook) {
	lo.Must0(toml.Unmarshal(codeFile, &book))
	for i, code := range book.Code {
		book.Code[i].pattern = regexp.MustCompile("^(?:" + code.Match + ")")
	}
	return book
})

// ofCode returns what a passive's part number spells out.
func ofCode(number string) Part {
	if len(number) < 8 {
		return Part{}
	}
	book, capitals := codes(), strings.ToUpper(number)
	for _, code := range book.Code {
		match := code.pattern.FindStringSubmatch(capitals)
		if match == nil {
			continue
		}
		group := func(name string) string {
			if i := code.pattern.SubexpIndex(name); i > 0 {
				return match[i]
			}
			return ""
		}
		source := Source{From: code.Name + numbering, Unconfirmed: code.Source == ""}
		rating := Rating{Tolerance: book.Tolerances[group("tolerance")], Package: group("size"), Source: source}
		rating.Value = decimal(strconv.FormatFloat((coded(group("value"))+decimal(group("plain")))*cmp.Or(code.Scale, 1), 'g', 9, 64))
		if rating.Volts = coded(group("volts")) + decimal(group("rated")); code.Volts != "" {
			rating.Volts = book.Volts[code.Volts][group("volts")]
		} else if group("rated") == "006" {
			rating.Volts = 6.3
		}
		if code.Sizes != "" {
			rating.Package = book.Sizes[code.Sizes][rating.Package]
		}
		if code.Kind == Fuse {
			rating.Amps = rating.Value
		} else if code.Kind != Resistor && rating.Tolerance < 1 {
			rating.Tolerance = 0
		}
		return Part{Name: number, Kind: code.Kind, Source: source, Ratings: []Rating{rating}}
	}
	return Part{}
}

func decimal(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64) // a group that took nothing is 0
	return n
}

// coded reads 104, 4R7 or 5K1.
func coded(code string) float64 {
	if i := strings.IndexAny(code, "RKML"); i >= 0 {
		return decimal(code[:i]+"."+code[i+1:]) * map[byte]float64{'L': 1e-3, 'R': 1, 'K': 1e3, 'M': 1e6}[code[i]]
	} else if code == "" {
		return 0
	}
	return decimal(code[:len(code)-1]) * math.Pow(10, decimal(code[len(code)-1:]))
}
