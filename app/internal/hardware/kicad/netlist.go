package kicad

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// netlist is kicad-cli's XML netlist.
type netlist struct {
	Sheets []struct {
		Name string `xml:"name,attr"`
	} `xml:"design>sheet"`
	Parts []part `xml:"components>comp"`
	Nets  []net  `xml:"nets>net"`
}

type part struct {
	Ref         string  `xml:"ref,attr"`
	Value       string  `xml:"value"`
	Footprint   string  `xml:"footprint"`
	Description string  `xml:"description"`
	Fields      []field `xml:"fields>field"`
	Properties  []field `xml:"property"`
	Library     struct {
		Description string `xml:"description,attr"`
	} `xml:"libsource"`
	Sheet struct {
		Name string `xml:"names,attr"`
		IDs  string `xml:"tstamps,attr"`
	} `xml:"sheetpath"`
	// UUIDs has one for each unit, separated by spaces.
	UUIDs string `xml:"tstamps"`

	notFitted bool
}

type field struct {
	Name string `xml:"name,attr"`
	Text string `xml:",chardata"`
	// Value is absent from a property that is one of KiCad's own switches.
	Value *string `xml:"value,attr"`
}

type net struct {
	Name string `xml:"name,attr"`
	Pins []pin  `xml:"node"`
}

type pin struct {
	Ref    string `xml:"ref,attr"`
	Number string `xml:"pin,attr"`
	Name   string `xml:"pinfunction,attr"`
	Type   string `xml:"pintype,attr"`
}

func (p part) is(flag string) bool {
	return slices.ContainsFunc(p.Properties, func(f field) bool { return f.Name == flag && f.Value == nil })
}

// netlist fails if kicad-cli left out a sub-sheet that it could not load, which it does with exit status 0.
func (c *CLI) netlist(ctx context.Context, p program, s *schematic) (*netlist, error) {
	out, err := c.run(ctx, p, job{args: []string{"sch", "export", "netlist", "--format", "kicadxml"}, files: s.copy, input: s.input, output: "netlist.xml"})
	if err != nil {
		return nil, err
	}
	var list netlist
	if err := xml.Unmarshal(out.files["netlist.xml"], &list); err != nil {
		return nil, fmt.Errorf("cannot read the netlist from kicad-cli %s: %w", p.version, err)
	}
	// KiCad 10 adds each pin's number to its name: VIN_1.
	if p.major() >= 10 {
		for _, n := range list.Nets {
			for i, pin := range n.Pins {
				n.Pins[i].Name = strings.TrimSuffix(pin.Name, "_"+pin.Number)
			}
		}
	}
	loaded := map[string]bool{}
	for _, part := range list.Parts {
		loaded[part.Ref] = true
		for id := range strings.FieldsSeq(part.UUIDs) {
			loaded[id] = true
		}
	}
	for _, symbol := range s.symbols() {
		if isVirtual(symbol.ref) || loaded[symbol.ref] || loaded[symbol.node.Value("uuid")] || symbol.node.Value("on_board") == "no" {
			continue
		}
		file := symbol.sheet.file
		return nil, errors.New(cmp.Or(tooNew(p, file, s.files[file]),
			fmt.Sprintf("kicad-cli %s did not load %s of sheet %s, which may be damaged; open it in KiCad to see why", p.version, symbol.ref, filepath.Base(file))))
	}
	return &list, nil
}

// wholeSchematic returns a schematic of which kicad-cli reads every sheet.
func (c *CLI) wholeSchematic(ctx context.Context, b Board) (program, *schematic, *netlist, error) {
	s, err := c.readSchematic(b)
	if s != nil {
		s.files.note(ctx)
	}
	if err != nil {
		return program{}, nil, nil, err
	}
	p, err := c.program(ctx)
	if err != nil {
		return program{}, nil, nil, err
	}
	list, err := c.netlist(ctx, p, s)
	return p, s, list, err
}
