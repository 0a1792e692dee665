package e2e

import (
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/kicad"
	"fanout/helpers/need"
)

// In millimetres. Places nearer than the margin to an edge of the copper may go either way.
const renderPixel, renderMargin = 0.025, 0.05

// shape is a polygon, or a line, grown by a radius.
type shape struct {
	points []design.Point
	radius float64
}

// depth is how far inside a place is, and negative outside.
func (s shape) depth(p design.Point) float64 {
	nearest, inside := math.Inf(1), false
	for i, a := range s.points {
		b := s.points[(i+1)%len(s.points)]
		along := ((p.X-a.X)*(b.X-a.X) + (p.Y-a.Y)*(b.Y-a.Y)) / max(1e-12, (b.X-a.X)*(b.X-a.X)+(b.Y-a.Y)*(b.Y-a.Y))
		along = min(1, max(0, along))
		dx, dy := a.X+along*(b.X-a.X)-p.X, a.Y+along*(b.Y-a.Y)-p.Y
		nearest = min(nearest, dx*dx+dy*dy)
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
	}
	if inside && len(s.points) > 2 {
		return s.radius + math.Sqrt(nearest)
	}
	return s.radius - math.Sqrt(nearest)
}

// near returns a quick test, which fails only for places more than the margin outside.
func (s shape) near() func(design.Point) bool {
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, p := range s.points {
		left, top, right, bottom = min(left, p.X), min(top, p.Y), max(right, p.X), max(bottom, p.Y)
	}
	reach := s.radius + 2*renderMargin
	return func(p design.Point) bool {
		return p.X > left-reach && p.X < right+reach && p.Y > top-reach && p.Y < bottom+reach
	}
}

func stroke(s design.Segment, width float64) shape {
	return shape{[]design.Point{s.Start, s.End}, width / 2}
}

// copperOf has all copper of a board whose tracks are straight, and that has no text in copper.
func copperOf(l *design.Layout, layer string) (shapes []shape) {
	for _, t := range l.Tracks {
		if t.Layer == layer {
			shapes = append(shapes, stroke(t.Segment, t.Width))
		}
	}
	for _, v := range l.Vias {
		shapes = append(shapes, shape{[]design.Point{v.At}, v.Diameter / 2})
	}
	for _, z := range l.Zones {
		for _, fill := range z.Fills[layer] {
			shapes = append(shapes, shape{points: fill})
		}
	}
	for _, d := range l.Drawings {
		if d.Layer == layer && d.Filled {
			polygon := shape{radius: d.Width / 2}
			for _, s := range d.Path {
				polygon.points = append(polygon.points, s.Start)
			}
			shapes = append(shapes, polygon)
		}
	}
	return append(shapes, padsOf(l, layer)...)
}

func padsOf(l *design.Layout, layer string) (shapes []shape) {
	for _, f := range l.Footprints {
		for _, pad := range f.Pads {
			for _, outline := range pad.Outlines {
				if slices.Contains(pad.Layers, layer) && pad.Kind != "np_thru_hole" {
					shapes = append(shapes, shape{points: outline})
				}
			}
		}
	}
	return shapes
}

func holesOf(l *design.Layout, plated bool) (shapes []shape) {
	for _, f := range l.Footprints {
		for _, pad := range f.Pads {
			if width := min(pad.Drill.X, pad.Drill.Y); width > 0 && (pad.Kind == "thru_hole") == plated {
				end := design.Point{X: (pad.Drill.X - width) / 2, Y: (pad.Drill.Y - width) / 2}
				shapes = append(shapes, stroke(design.Segment{Start: end.Around(pad.At, pad.Angle), End: end.Around(pad.At, pad.Angle+180)}, width))
			}
		}
	}
	for _, v := range l.Vias {
		if plated {
			shapes = append(shapes, shape{[]design.Point{v.At}, v.Drill / 2})
		}
	}
	return shapes
}

// render is gerbv's picture of one file, from the board's place at its top left.
type render struct {
	image.Image
	corner design.Point
}

func (r render) lit(p design.Point) bool {
	red, _, _, _ := r.At(int((p.X-r.corner.X)/renderPixel), int((p.Y-r.corner.Y)/renderPixel)).RGBA()
	return red > 0x8000
}

// differences tries the middle of each shape, and a grid over the whole picture.
func (r render) differences(shapes []shape) (missing, extra []design.Point) {
	var places []design.Point
	for _, s := range shapes {
		var middle design.Point
		for _, p := range s.points {
			middle = design.Point{X: middle.X + p.X/float64(len(s.points)), Y: middle.Y + p.Y/float64(len(s.points))}
		}
		places = append(places, middle)
	}
	for x := 0; x < r.Bounds().Dx(); x += 13 {
		for y := 0; y < r.Bounds().Dy(); y += 13 {
			places = append(places, design.Point{X: r.corner.X + (float64(x)+0.5)*renderPixel, Y: r.corner.Y + (float64(y)+0.5)*renderPixel})
		}
	}
	near := lo.Map(shapes, func(s shape, _ int) func(design.Point) bool { return s.near() })
	for _, p := range places {
		depth := math.Inf(-1)
		for i, s := range shapes {
			if depth <= renderMargin && near[i](p) {
				depth = max(depth, s.depth(p))
			}
		}
		if depth > renderMargin && !r.lit(p) {
			missing = append(missing, p)
		} else if depth < -renderMargin && r.lit(p) {
			extra = append(extra, p)
		}
	}
	return missing, extra
}

// comparesPlots has gerbv, which shares no code with KiCad, draw a folder's files, and compares them with a board.
func (u *user) comparesPlots(folder, pcb string) {
	u.Helper()
	l, err := kicad.New(kicad.Options{}).Layout(u.Context(), design.Board{Name: filepath.Base(pcb), PCB: pcb})
	u.must(err)
	low, high := l.Outline[0].Start, l.Outline[0].Start
	for _, s := range l.Outline {
		low, high = design.Point{X: min(low.X, s.Start.X), Y: min(low.Y, s.Start.Y)}, design.Point{X: max(high.X, s.Start.X), Y: max(high.Y, s.Start.Y)}
	}
	low, high = design.Point{X: math.Floor(low.X) - 2, Y: math.Floor(low.Y) - 2}, design.Point{X: math.Ceil(high.X) + 2, Y: math.Ceil(high.Y) + 2}
	gerbv := func(arguments ...string) {
		command := exec.CommandContext(u.Context(), need.Program(u.TB, "gerbv"), arguments...)
		command.Env = u.env
		if said, err := command.CombinedOutput(); err != nil {
			u.Fatalf("gerbv: %v: %s", err, said)
		}
	}
	draw := func(name string) render {
		u.Helper()
		files, _ := filepath.Glob(filepath.Join(folder, "*-"+strings.ReplaceAll(name, ".", "_")+".*"))
		if len(files) != 1 {
			u.Fatalf("the package has %d files for %s", len(files), name)
		}
		out := filepath.Join(u.TempDir(), "render.png")
		if filepath.Ext(files[0]) == ".drl" && strings.Contains(string(lo.Must(os.ReadFile(files[0]))), "G85") {
			// It draws a drill file's slots hollow, and a Gerber's lines solid.
			gerbv("--export=rs274x", "--output="+out+".gbr", files[0])
			files[0] = out + ".gbr"
		}
		gerbv("--export=png", "--border=0", "--background=#000000", "--foreground=#FFFFFFFF", fmt.Sprintf("--dpi=%.0f", 25.4/renderPixel),
			fmt.Sprintf("--origin=%fx%f", low.X/25.4, -high.Y/25.4), fmt.Sprintf("--window_inch=%fx%f", (high.X-low.X)/25.4, (high.Y-low.Y)/25.4), "--output="+out, files[0])
		file, err := os.Open(out)
		u.must(err)
		defer file.Close()
		picture, err := png.Decode(file)
		u.must(err)
		return render{picture, low}
	}
	// Where a margin widens the shapes, only what is missing counts.
	same := func(name string, shapes []shape, widened bool) render {
		u.Helper()
		r := draw(name)
		if missing, extra := r.differences(shapes); len(missing) > 0 || len(extra) > 0 && !widened {
			u.Errorf("%s lacks %d places, such as %.2f, and has %d too many, such as %.2f", name, len(missing), missing[:min(5, len(missing))], len(extra), extra[:min(5, len(extra))])
		}
		return r
	}
	for _, layer := range l.Copper {
		if r := same(layer.Name, copperOf(l, layer.Name), false); layer.Name == "B.Cu" {
			if missing, _ := r.differences(copperOf(l, "F.Cu")); len(missing) == 0 {
				u.Error("the comparison cannot tell the bottom from the top")
			}
		}
	}
	same("PTH", holesOf(l, true), false)
	same("NPTH", holesOf(l, false), false)
	for _, side := range []string{"F", "B"} {
		same(side+".Mask", padsOf(l, side+".Mask"), true)
		if files, _ := filepath.Glob(filepath.Join(folder, "*-"+side+"_[PS]*")); len(files) != 2 {
			u.Errorf("the package has %v for paste and silkscreen", files)
		}
	}
	edge := draw("Edge.Cuts")
	for _, s := range l.Outline {
		if !edge.lit(s.Start) || s.Mid != nil && !edge.lit(*s.Mid) {
			u.Errorf("the outline is not at %v", s.Start)
		}
	}
}
