package kicad

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"fanout/app/internal/hardware/design"
)

// box is an area in millimetres.
type box struct{ left, top, right, bottom float64 }

func emptyBox() box { return box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)} }

func (b *box) add(x, y float64) {
	*b = box{min(b.left, x), min(b.top, y), max(b.right, x), max(b.bottom, y)}
}

func (b *box) grow(by float64) { *b = box{b.left - by, b.top - by, b.right + by, b.bottom + by} }

// splitSVG returns a plot's page and what is drawn on it, without the title, which holds the time.
func splitSVG(svg []byte) (page box, body string, ok bool) {
	match := regexp.MustCompile(`viewBox="\S+ \S+ (\S+) ([^"\s]+)"[^>]*>\s*(?:<title>[^<]*</title>)?`).FindSubmatchIndex(svg)
	end := strings.LastIndex(string(svg), "</svg>")
	if match == nil || end < match[1] {
		return box{}, "", false
	}
	return box{right: number(string(svg[match[2]:match[3]])), bottom: number(string(svg[match[4]:match[5]]))}, string(svg[match[1]:end]), true
}

// frame makes the picture show an area of the drawing.
func frame(p Picture, area box, body string) Picture {
	round := func(mm float64) float64 { return math.Round(mm*1e4) / 1e4 }
	p.X, p.Y, p.Width, p.Height = round(area.left), round(area.top), round(area.right-area.left), round(area.bottom-area.top)
	if p.Mirrored {
		body = fmt.Sprintf(`<g transform="translate(%.4f 0) scale(-1 1)">%s</g>`, 2*p.X+p.Width, body)
	}
	p.SVG = fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%.4fmm" height="%.4fmm" viewBox="%.4f %.4f %.4f %.4f">%s</svg>`,
		p.Width, p.Height, p.X, p.Y, p.Width, p.Height, body)
	return p
}

// recolour replaces KiCad's default colours, which are meant for a black canvas.
func recolour(body string) string {
	const top, bottom, pad, ink = "#E5A79B", "#9DBBE3", "#B8862B", "#1D2430"
	return strings.NewReplacer("#C83434", top, "#4D7FC4", bottom, "#D864FF", pad, "#02FFEE", pad, "#F2EDA1", ink, "#E8B2A7", ink, "#D0D2CD", ink).Replace(body)
}

// addDrawing covers the shapes that KiCad plots, all in absolute coordinates.
func (b *box) addDrawing(body string) {
	for _, m := range regexp.MustCompile(`<circle cx="([^"]+)" cy="([^"]+)" r="([^"]+)"`).FindAllStringSubmatch(body, -1) {
		x, y, r := number(m[1]), number(m[2]), number(m[3])
		b.add(x-r, y-r)
		b.add(x+r, y+r)
	}
	for _, m := range regexp.MustCompile(`<rect x="([^"]+)" y="([^"]+)" width="([^"]+)" height="([^"]+)"`).FindAllStringSubmatch(body, -1) {
		b.add(number(m[1]), number(m[2]))
		b.add(number(m[1])+number(m[3]), number(m[2])+number(m[4]))
	}
	for rest := range strings.SplitSeq(body, `d="M`) {
		if path, _, _ := strings.Cut(rest, `"`); !strings.Contains(path, "<") {
			b.addPath(path)
		}
	}
}

func (b *box) addPath(path string) {
	words := strings.FieldsFunc(strings.ReplaceAll(path, "A", " A "), func(r rune) bool { return strings.ContainsRune("MLCZ, \r\n\t", r) })
	var at design.Point
	for len(words) >= 2 {
		if words[0] == "A" && len(words) >= 8 {
			b.addArc(at, design.Point{X: number(words[6]), Y: number(words[7])}, number(words[1]), words[4] == "1", words[5] == "1")
			words = words[6:]
		}
		at, words = design.Point{X: number(words[0]), Y: number(words[1])}, words[2:]
		b.add(at.X, at.Y)
	}
}

// addArc covers an arc's bulge, without which a round board would be cut off.
func (b *box) addArc(from, to design.Point, radius float64, large, clockwise bool) {
	dx, dy := to.X-from.X, to.Y-from.Y
	chord := math.Hypot(dx, dy)
	if chord == 0 {
		return
	}
	offset := math.Sqrt(max(0, radius*radius-chord*chord/4)) / chord
	if large == clockwise {
		offset = -offset
	}
	centre := design.Point{X: from.X + dx/2 - dy*offset, Y: from.Y + dy/2 + dx*offset}
	for _, d := range []design.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		x, y := centre.X+d.X*radius, centre.Y+d.Y*radius
		// The arc is the part of its circle on one side of the chord.
		if (dx*(y-from.Y)-dy*(x-from.X) < 0) == clockwise {
			b.add(x, y)
		}
	}
}
