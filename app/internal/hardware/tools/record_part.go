package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fanout/app/internal/hardware/datasheet"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/partdata"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

type recordArgs struct {
	MPN       string `json:"mpn"`
	Datasheet string `json:"datasheet" jsonschema:"URL or path that you have read"`
	Facts     string `json:"facts" jsonschema:"TOML in base units, a page in each fact: supply=[{pins=[\"VIN\"],min=2.5,max=6,page=4}]. Empty lists all keys"`
}

// cardKeys is told only when it is asked for or needed, since a schema goes into every request.
const cardKeys = `Facts are TOML, in V, A, Ω, F, H, Hz and W, with pins named as on the symbol (* is any text), and page=N in each:
kind="linear"
pinout=[{packages=["SOT-23-5"],names={1="VIN",2="GND"}}]
supply=[{pins,min,max,absolute,logic=true}]
output=[{pins,volts or feedback=[pins] with reference,amps,dropout}]
pin=[{pins,pull="up|down",level="high|low|defined" (needed to start),why,drive="open-drain|output|none",tolerates,high,high_ratio}]
needs=[{pins,to=[pins] (else ground),part="capacitor|resistor|inductor|diode",min,max}]
crystal=[{pins,hertz=[…] or min and max,required=true}]
current=[{pins,factor (amps times ohms),max}]
i2c=[{address=0x48,straps=[pins]}]
functions=[{of={PA9=["USART1_TX"]}}]
rating=[{value,tolerance (%),volts,amps,watts,package}]`

func (w bench) recordPartTool() tool.Tool {
	const description = "Propose datasheet facts for a part's card, which the circuit check uses. Figures must be on their pages."
	return tool.New("record_part", description, tool.Edit, w.recordPart).Worded(tool.Creating, tool.Editing).Proposing()
}

func (w bench) recordPart(ctx context.Context, _ tool.Env, args recordArgs) (tool.Action, error) {
	if strings.TrimSpace(args.Facts) == "" {
		return tool.Action{}, fmt.Errorf("facts is empty\n%s", cardKeys)
	}
	name, err := partdata.CardName(args.MPN)
	if err != nil {
		return tool.Action{}, err
	}
	sheet, err := w.Datasheets.AtHand(ctx, w.Disk, w.Dir, args.Datasheet)
	if err != nil {
		return tool.Action{}, err
	}
	part, statements, err := partdata.Propose(args.Facts, sheet.Name)
	if err != nil {
		return tool.Action{}, fmt.Errorf("%w\n%s", err, cardKeys)
	}
	var refusals []error
	for _, s := range statements {
		if err := confirm(sheet, s); err != nil {
			refusals = append(refusals, say.Errorf("%s, page %d: %w", s.List, s.Page, err))
		}
	}
	if len(refusals) > 0 {
		return tool.Action{}, say.Errorf("%s was not changed: %w", name, errors.Join(refusals[:min(len(refusals), 5)]...))
	}
	part.Name = text.OneLine(args.MPN)
	// A card that people have named in their own way is still this part's.
	entries, _ := (*design.Files)(nil).List(w.Dir + "/" + partdata.CardFolder) // there may be none yet
	for _, entry := range entries {
		if own := partdata.CardFolder + "/" + entry.Name(); partdata.SameNumber(own, name) {
			name = own
		}
	}
	action, err := w.Disk.Change(ctx, w.Dir, name, func(old []byte) ([]byte, error) {
		card, err := partdata.Appended(old, part)
		if err == nil {
			_, err = w.ReadCard(name, card)
		}
		if err != nil {
			return nil, say.Errorf("%s was not changed: %w", name, err)
		}
		return card, nil
	})
	if !sheet.Mentions(familyOf().FindString(args.MPN)) {
		action.Caution = say.Sentences(action.Caution, say.F("%s never mentions %s, so it may be another part's datasheet.", sheet.Name, familyOf().FindString(args.MPN)))
	}
	return action, err
}

// familyOf is a part number as far as its fifth character, and the digits that follow: W25Q32 for W25Q32JVSSIQ.
var familyOf = plain.Pattern(`^\w{0,5}\d*`)

// confirm fails, with what the page does have, unless it has all that a fact states.
func confirm(sheet datasheet.Text, s partdata.Statement) error {
	page, err := sheet.Page(s.Page)
	if err != nil {
		return err
	}
	lacks := func(what any, near []string) error {
		if len(near) == 0 {
			return say.Errorf("the page does not have %s, nor anything like it", what)
		}
		return say.Errorf("the page does not have %s. It has:\n%s", what, text.Clip(strings.Join(near, "\n"), 1500))
	}
	for _, f := range s.Figures {
		hex := fmt.Sprintf("%02X", int(f.Amount))
		if f.Key == "address" && len(slices.Concat(page.Lines("0x"+hex), page.Lines(hex+"h"), page.Lines(fmt.Sprintf("%07b", int(f.Amount))))) > 0 {
			continue
		}
		if !page.Has(f.Amount, f.Unit, map[string]string{"min": "min", "max": "max", "absolute": "max"}[f.Key]) {
			return lacks(strings.TrimSpace(fmt.Sprintf("%s = %g %s", f.Key, f.Amount, f.Unit)), page.With(f.Unit))
		}
	}
	for _, name := range s.Names {
		if len(page.Lines(name)) == 0 {
			return lacks(name, page.Lines())
		}
	}
	for _, number := range slices.SortedFunc(maps.Keys(s.Numbered), text.Natural) {
		for _, name := range partdata.PinNames(s.Numbered[number]) {
			if len(page.Lines(number, name)) == 0 {
				return lacks(number+" = "+name, append(page.Lines(name), page.Lines(number)...))
			}
		}
	}
	return nil
}
