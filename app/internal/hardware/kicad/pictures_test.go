package kicad

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"math"
	"testing"
)

func TestPicturesShowEverySheetAndSideInPlace(t *testing.T) {
	c := installed(t)
	dir, b := project(t, supply())
	before := fingerprint(dir)
	pictures := must(c.Pictures(t.Context(), b))
	var got []string
	for _, p := range pictures {
		got = append(got, fmt.Sprintf("%s %s %.1f %.1f %.1f %.1f %t", p.View, p.Sheet, p.X, p.Y, p.Width, p.Height, p.Mirrored))
		if err := xml.Unmarshal(p.SVG, new(struct{})); err != nil {
			t.Errorf("%s is not well-formed: %v", p.Title, err)
		}
	}
	if want := "[schematic / 0.0 0.0 297.0 210.0 false schematic /Alimentación/ 0.0 0.0 297.0 210.0 false top  98.4 48.4 33.2 23.2 false bottom  98.4 48.4 33.2 23.2 true]"; fmt.Sprint(got) != want {
		t.Fatalf("got %v", got)
	}
	contains(t, string(pictures[1].SVG), "AP2112K")
	contains(t, string(pictures[2].SVG), `cx="120.0000" cy="60.0000"`)

	pdf, sheets, err := c.SchematicPDF(t.Context(), b)
	if err != nil || !bytes.HasPrefix(pdf, []byte("%PDF")) || fmt.Sprint(sheets) != "[/ /Alimentación/]" {
		t.Errorf("got %d bytes, %v, %v", len(pdf), sheets, err)
	}
	if size := must(png.DecodeConfig(bytes.NewReader(must(c.Render(t.Context(), b, "bottom"))))); size.Width < 1000 {
		t.Errorf("the render is %d wide", size.Width)
	}
	if fingerprint(dir) != before {
		t.Error("the project changed")
	}
}

func TestRoundOutlineIsNotCutOff(t *testing.T) {
	c := installed(t)
	_, b := project(t, map[string]string{"a.kicad_pcb": boardFile(`(gr_arc (start 130 52) (mid 150 60) (end 130 68) (stroke (width 0.1) (type default)) (layer "Edge.Cuts"))`)})
	// The arc has a radius of 11.6 mm, and the margin is 2 mm.
	if p := must(c.Pictures(t.Context(), b))[0]; math.Abs(p.X+p.Width-152) > 0.01 || math.Abs(p.Y-46.4) > 0.01 {
		t.Errorf("shows %g, %g, %g by %g", p.X, p.Y, p.Width, p.Height)
	}
}
