package partdata

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"fanout/app/internal/hardware/plain"
)

// Package is what a footprint's or a package's name says. Pins leaves out a tab or an exposed pad. Either may be unknown.
type Package struct {
	Family string
	Pins   int
}

// outlines has the names of each package whose name implies its pins, and leaded those of each family whose name is followed by them.
var (
	outlines = map[Package]string{
		{"SOT-23", 3}: "SOT23 TSOT23 SC59 TO236", {"SOT-23", 5}: "SOT25 TSOT25 SOT753 SC74A SOT235", {"SOT-23", 6}: "SOT26 TSOT26 SOT457 SC74 SOT236",
		{"SC-70", 3}: "SOT323 SC70", {"SC-70", 4}: "SOT343 SC82", {"SC-70", 5}: "SOT353 SC88A", {"SC-70", 6}: "SOT363 SC88",
		{"SOT-523", 3}: "SOT523 SOT416 SC75", {"SOT-723", 3}: "SOT723", {"SOT-563", 6}: "SOT563 SOT666", {"SOT-563", 5}: "SOT553 SOT665", {"SOT-143", 4}: "SOT143",
		{"SOT-223", 3}: "SOT223", {"SOT-89", 3}: "SOT89", {"TO-92", 3}: "TO92", {"TO-220", 3}: "TO220", {"TO-247", 3}: "TO247",
		{"TO-252", 3}: "TO252 DPAK", {"TO-263", 3}: "TO263 D2PAK",
		{"SOD-123", 2}: "SOD123", {"SOD-323", 2}: "SOD323", {"SOD-523", 2}: "SOD523", {"SOD-923", 2}: "SOD923", {"MiniMELF", 2}: "MINIMELF SOD80",
		{"SMA", 2}: "SMA DO214AC", {"SMB", 2}: "SMB DO214AA", {"SMC", 2}: "SMC DO214AB", {"DO-35", 2}: "DO35", {"DO-41", 2}: "DO41",
	}
	leaded = map[string]string{
		"SOIC": "SOIC SO SOP ESOP HSOP", "TSSOP": "TSSOP HTSSOP", "SSOP": "SSOP QSOP", "MSOP": "MSOP VSSOP HVSSOP", "DIP": "DIP PDIP DIL",
		"QFP": "QFP LQFP TQFP PQFP", "QFN": "QFN VQFN WQFN UQFN TQFN HVQFN UFQFPN VFQFPN LFCSP", "DFN": "DFN TDFN UDFN WDFN SON WSON VSON USON X2SON",
		"BGA": "BGA TFBGA UFBGA LFBGA WLCSP", "LGA": "LGA",
	}
	packagesByName = sync.OnceValue(func() map[string]Package {
		byName := map[string]Package{}
		for p, names := range outlines {
			for name := range strings.FieldsSeq(names) {
				byName[name] = p
			}
		}
		for family, names := range leaded {
			for name := range strings.FieldsSeq(names) {
				byName[name] = Package{Family: family}
			}
		}
		return byName
	})
	// A name is letters, then up to two numbers: SOT-23-5, SOIC8. In SOT95P280X145-5N and QFN-3X3 those are sizes.
	packageWord = plain.Pattern(`(D2PAK|X2SON|[A-Z]+)(?:[-_ ]?(\d+)(A[ABC]?\b|[PX.]\d)?[A-Z]{0,2}(?:-(\d\d?)(LD?)?\b)?)?`)
	// The first size counts, since KiCad's 0201 is C_0201_0603Metric.
	chipSize = plain.Pattern(`(?:^|[^\dX.])(01005|0201|0402|0603|0805|1206|1210|1812|2010|2220|2512)(M|\D|$)`)
	packages sync.Map
)

// PackageOf reads a name such as Package_TO_SOT_SMD:SOT-23-5, SOIC8 or C0402.
func PackageOf(name string) Package {
	return remembered(&packages, name, func(name string) Package {
		return readPackage(strings.ToUpper(strings.ReplaceAll(name[strings.LastIndexByte(name, ':')+1:], "_", " ")))
	})
}

func readPackage(name string) Package {
	for _, m := range packageWord().FindAllStringSubmatch(name, -1) {
		letters, number, after := m[1], m[2], m[3]
		if after != "" && after[0] != 'A' {
			continue
		}
		p := cmp.Or(packagesByName()[letters+number+after], packagesByName()[letters+number])
		count, _ := strconv.Atoi(m[4]) // none is 0
		if p.Family == "" {
			p = packagesByName()[letters]
			// In UQFN2020-12 and TDFN22-8LD the first number is the body's size.
			if len(number) < 4 && m[5] == "" {
				count, _ = strconv.Atoi(number)
			}
		}
		// Makers count a tab, or a lead that is cut off, as they please.
		if tabbed := slices.Contains([]string{"SOT-223", "TO-252", "TO-263"}, p.Family); tabbed && count <= 4 || p.Pins == 2 {
			return p
		} else if p.Family != "" {
			return Package{p.Family, cmp.Or(count, p.Pins)}
		}
	}
	if m := chipSize().FindStringSubmatch(name); m != nil && m[2] != "M" {
		return Package{Family: m[1]}
	}
	return Package{}
}

// isPackage reports whether a word is a package's name and no more. SMAJ5.0A and SMA6J15 are parts.
func isPackage(word string) bool {
	word = strings.ToUpper(word)
	return packageWord().FindString(word) == word && !strings.HasPrefix(word, "SM") && PackageOf(word).Family != ""
}

// Fits reports whether both are known, and may be the same.
func (p Package) Fits(q Package) bool {
	return p.Family != "" && p.Family == q.Family && (p.Pins == q.Pins || p.Pins == 0 || q.Pins == 0)
}

// In reports whether it is the pinout in a footprint.
func (p Pinout) In(footprint string) bool {
	drawn := PackageOf(footprint)
	return slices.ContainsFunc(p.Packages, func(name string) bool {
		own := PackageOf(name)
		if own.Pins == 0 && drawn.Pins > 0 && drawn.Pins != len(p.Names) && drawn.Pins != len(p.Names)-1 {
			return false
		}
		return own.Fits(drawn) || strings.EqualFold(name, footprint[strings.LastIndexByte(footprint, ':')+1:])
	})
}

// PinoutsIn returns the pinouts that the part may have in a footprint. If its name says nothing, they are those that name no package.
func (p Part) PinoutsIn(footprint string) []Pinout {
	return slices.DeleteFunc(slices.Clone(p.Pinouts), func(each Pinout) bool { return len(each.Packages) > 0 && !each.In(footprint) })
}

// NamesIn returns the real part's pins by number, for a symbol with some pins in a footprint, or nil if they are in doubt.
func (p Part) NamesIn(footprint string, pins int) map[string]string {
	fitting := p.PinoutsIn(footprint)
	if len(fitting) == 0 && PackageOf(footprint).Family == "" {
		fitting = slices.DeleteFunc(slices.Clone(p.Pinouts), func(each Pinout) bool { return len(each.Names) != pins })
	}
	if len(fitting) == 0 || slices.ContainsFunc(fitting, func(each Pinout) bool {
		return each.From != fitting[0].From && strings.HasPrefix(fitting[0].From, fromLibrary) && !maps.Equal(each.Names, fitting[0].Names)
	}) {
		return nil
	}
	return fitting[0].Names
}

var unbarred = strings.NewReplacer("~{", "", "_{", "", "}", "", "~", "", "!", "", "#", "", "_(I/O", "/IO", "(I/O", "/IO", "_(", "/", "(", "/", ")", "/", ",", "/", " ", "/")

// PinNames returns the names in a pin's name, in capitals and without bars: ~{RST}/PB2 has RST and PB2.
func PinNames(name string) []string {
	return strings.FieldsFunc(strings.ToUpper(unbarred.Replace(name)), func(c rune) bool { return c == '/' })
}
