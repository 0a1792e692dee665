package partdata

import (
	_ "embed"
	"math"
	"regexp"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/samber/lo"

	"fanout/app/internal/hardware/plain"
)

//go:embed suffixes.toml
var suffixFile []byte

// SuffixSource is that of Part.Ordered.
var SuffixSource = Source{From: anyMaker + numbering, Unconfirmed: true}

type suffix struct {
	pattern *regexp.Regexp
	name    string
}

var suffixes = sync.OnceValue(func() (all []suffix) {
	var read struct {
		Maker []struct {
			Start, End string
			Packages   [][2]string
		}
	}
	lo.Must0(toml.Unmarshal(suffixFile, &read))
	for _, maker := range read.Maker {
		for _, row := range maker.Packages {
			all = append(all, suffix{regexp.MustCompile("^(?:" + maker.Start + ")(?:" + row[0] + ")(?:" + maker.End + ")$"), row[1]})
		}
	}
	return all
})

// ordered has the package of each number so far.
var ordered sync.Map

func packageOrdered(number string) string {
	number = strings.ToUpper(number)
	if m := spelledOut().FindStringSubmatch(number); m != nil && PackageOf(m[1]).Family != "" {
		return PackageOf(m[1]).Family
	}
	found, _ := lo.Find(suffixes(), func(s suffix) bool { return s.pattern.MatchString(number) })
	return found.name
}

var (
	// spelledOut is a package that people add to a number: LD1117S33_SOT223.
	spelledOut = plain.Pattern(`[-_(](SOT-?\d+|SOIC-?\d+|TSSOP-?\d+)`)
	bodySize   = plain.Pattern(`_` + figure + `x` + figure + `mm`)
	pitch      = plain.Pattern(`_P` + figure + `mm`)
)

// OtherSize reports whether two names in KiCad's style are of one package with another pitch, or a body a millimetre wider or narrower.
func OtherSize(a, b string) bool {
	differ := func(pattern *regexp.Regexp, by float64) bool {
		x, y := figures(pattern.FindStringSubmatch(a)), figures(pattern.FindStringSubmatch(b))
		// Either side of a body may come first.
		return x[0] > 0 && y[0] > 0 && math.Abs(x[0]-y[0]) > by && (x[1] == 0 || math.Abs(x[0]-y[1]) > by || math.Abs(x[1]-y[0]) > by)
	}
	// An axial part's leads are bent to any pitch.
	return differ(pitch(), 0.04) && PackageOf(a).Pins != 2 || differ(bodySize(), 0.95)
}
