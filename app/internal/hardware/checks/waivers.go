package checks

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/circuit"
	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

const (
	waiversPath = ".embedr/waivers.toml"
	maxReason   = 1000
)

// waiver accepts one finding. Only Finding decides which; the rest is for people, and for telling that it has lapsed.
type waiver struct {
	Finding string   `toml:"finding"`
	Reason  string   `toml:"reason"`
	Board   string   `toml:"board,omitempty"`
	Rule    string   `toml:"rule,omitempty"`
	Parts   []string `toml:"parts,omitempty"`
}

type waivers struct {
	Waiver []waiver `toml:"waiver"`
}

// fingerprint gives a finding an id that holds while its circuit does: its parts, and what is on their nets and its own.
// Nets' names are no part of that, nor is whatever else is on a rail. A finding of the layout comes with what was
// measured as its ID, and that must hold too.
func fingerprint(c *circuit.Circuit, board string, f design.Finding) string {
	var nets []*circuit.Net
	lines := []string{board, f.Rule}
	if f.ID != "" {
		lines = append(lines, f.ID)
	} else if len(f.Refs) == 0 {
		lines = append(lines, f.Message.String())
	}
	for _, ref := range f.Refs {
		if drawn := c.Design.Part(ref); drawn != nil {
			lines = append(lines, fmt.Sprint(ref, " ", drawn.Value, " ", drawn.MPN, " ", drawn.Footprint, " ", drawn.Fitted))
		}
		// A chip's other pins have nothing to do with it.
		if p := c.Part(ref); p != nil && len(p.Pins) <= 8 {
			for _, pin := range p.Pins {
				nets = append(nets, pin.Net)
			}
		}
	}
	for _, name := range f.Nets {
		if n := c.Net(name); n != nil && f.ID == "" {
			nets = append(nets, n)
		}
	}
	for _, n := range nets {
		volts, _ := n.Volts()
		line := design.Volts(volts).String()
		for _, pin := range n.Pins {
			if !n.Power() || slices.Contains(f.Refs, pin.Ref) {
				line += " " + pin.Ref + "." + pin.Number + " " + pin.Part.Value
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return tool.Hash([]byte(strings.Join(slices.Compact(lines), "\n")))[:8]
}

// waive marks the findings that the project has waived. The notes name the waivers that do not apply.
func waive(ctx context.Context, s *subject, c *circuit.Circuit, findings []design.Finding) (notes []say.Text, err error) {
	measured := slices.ContainsFunc(findings, func(f design.Finding) bool { return f.ID != "" })
	for i, f := range findings {
		findings[i].ID = fingerprint(c, s.Name, f)
	}
	var file waivers
	assumed, err := s.bench.ReadTOML(ctx, s.Files, waiversPath, &file)
	if err != nil {
		return nil, err
	}
	for _, w := range file.Waiver {
		if w.Finding = strings.TrimSpace(w.Finding); w.Finding == "" || strings.TrimSpace(w.Reason) == "" {
			return nil, say.Errorf("%s: each waiver needs a reason, and as its finding the id that the check prints", waiversPath)
		}
		for i, f := range findings {
			if strings.EqualFold(f.ID, w.Finding) {
				findings[i].Waived, findings[i].Reason = true, w.Reason
			}
		}
	}
	for _, f := range findings {
		lapsed := !f.Waived && slices.ContainsFunc(file.Waiver, func(w waiver) bool {
			return w.Board == s.Name && w.Rule == f.Rule && slices.Equal(w.Parts, f.Refs) &&
				!slices.ContainsFunc(findings, func(g design.Finding) bool { return strings.EqualFold(g.ID, w.Finding) })
		})
		if lapsed && f.File != "" {
			notes = append(notes, say.F("A waiver of %s at %s has lapsed, since that pin has changed in the firmware or on the board.", f.Rule, strings.Join(f.Refs, ", ")))
		} else if lapsed && measured {
			notes = append(notes, say.F("The waiver of %s at %s has lapsed, since that part of the layout has changed.", f.Rule, design.Some(slices.Concat(f.Refs, f.Nets), 6)))
		} else if lapsed {
			notes = append(notes, say.F("The waiver of %s at %s has lapsed, since that circuit has changed.", f.Rule, strings.Join(f.Refs, ", ")))
		}
	}
	return append(notes, assumed), nil
}

// writing keeps two waivers from being added at once.
var writing sync.Mutex

// Waive adds a waiver for a finding that a board has now, and keeps the rest of the file as it is.
func Waive(ctx context.Context, w *hardware.Workbench, board, id, reason string) error {
	if reason = strings.TrimSpace(reason); reason == "" || len([]rune(reason)) > maxReason {
		return say.Refuse("a waiver needs a reason of at most %d characters", maxReason)
	}
	writing.Lock()
	defer writing.Unlock()
	results, err := Run(ctx, w, Request{Path: board, Only: []string{"circuit", "layout", "parity", "pins"}})
	for _, check := range results {
		if i := slices.IndexFunc(check.Findings, func(f design.Finding) bool { return f.ID == id }); i >= 0 {
			return addWaiver(w, waiver{id, reason, check.Board, check.Findings[i].Rule, check.Findings[i].Refs})
		}
	}
	if len(results) > 0 && results[0].Status == design.NotChecked {
		return say.Refuse("%s", results[0].Reason)
	}
	if err != nil {
		return err
	}
	return say.Refuse("that finding has gone or changed; run the checks again")
}

func addWaiver(w *hardware.Workbench, added waiver) error {
	path, _, err := w.Disk.Locate(w.Dir, waiversPath)
	if err != nil {
		return err
	} else if !whole.Within(w.Dir, path) {
		return say.Refuse("%s is outside the project", waiversPath)
	}
	old, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		return err
	}
	was, _ := text.Decode(old, w.Legacy()) // the check has just read it
	entry, _ := toml.Marshal(waivers{[]waiver{added}})
	if len(old) > 0 {
		entry = append([]byte("\n"), entry...)
	}
	if strings.Contains(was.Text, "\r\n") {
		entry = []byte(strings.ReplaceAll(string(entry), "\n", "\r\n"))
	}
	if toml.Unmarshal([]byte(was.Text+string(entry)), new(waivers)) != nil {
		return say.Refuse("%s cannot take another [[waiver]] table; add it there yourself", waiversPath)
	}
	encoded, err := was.Codec.NewEncoder().Bytes(entry)
	if err != nil || was.Assumed && string(encoded) != string(entry) {
		return say.Refuse("%s is not UTF-8, and cannot take this reason; save it as UTF-8", waiversPath)
	}
	info, _ := os.Stat(path) // nil for a new file
	return whole.Write(path, append(old, encoded...), whole.Options{Old: info})
}
