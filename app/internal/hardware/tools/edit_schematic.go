package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/schedit"
	"fanout/app/internal/hardware/sexpr"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

type editSchematicArgs struct {
	Path  string          `json:"path,omitempty"`
	Edits []schematicEdit `json:"edits"`
}

type schematicEdit struct {
	Op        string            `json:"op" jsonschema:"set(part,field,value), dnp(part,value true|false), add(symbol,value,footprint,pins), remove(part) or connect(part,pin,net)"`
	Part      string            `json:"part,omitempty"`
	Field     string            `json:"field,omitempty"`
	Value     *scalar           `json:"value,omitempty"`
	Symbol    string            `json:"symbol,omitempty" jsonschema:"such as Device:R"`
	Footprint string            `json:"footprint,omitempty"`
	Pins      map[string]string `json:"pins,omitempty" jsonschema:"net by pin number"`
	Pin       scalar            `json:"pin,omitempty"`
	Net       *string           `json:"net,omitempty" jsonschema:"empty to leave open"`
	All       bool              `json:"all,omitempty" jsonschema:"in every use of a reused sheet"`
}

// scalar is a text that may be written as a number, true or false.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if bytes.ContainsAny(data[:1], `"[{n`) {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func (w bench) editSchematicTool() tool.Tool {
	return tool.New("edit_schematic", "Edit a schematic. KiCad verifies that nothing else changes.", tool.Edit, w.editSchematic).Worded(tool.Editing)
}

// editSchematic has KiCad verify the edits before it asks, so that the user is asked only about those that do what they say.
func (w bench) editSchematic(ctx context.Context, _ tool.Env, args editSchematicArgs) (tool.Action, error) {
	request, err := w.editRequest(ctx, args)
	if err != nil {
		return tool.Action{}, err
	}
	edited, err := schedit.Apply(ctx, request)
	if err != nil {
		return tool.Action{}, say.Errorf("%s was not changed: %w", request.Board.Name, err)
	} else if len(edited.After) == 0 {
		return tool.Action{}, say.Errorf("%s is already as asked, so nothing was changed", request.Board.Name)
	}
	intent := tool.Intent{Verb: tool.Editing.Name, Activity: say.F("Editing the schematic…"), Caution: edited.Caution}
	paths := slices.Sorted(maps.Keys(edited.After))
	var writes []tool.Action
	for _, path := range paths {
		write, old, err := w.Disk.Replace(ctx, w.Dir, path, edited.After[path])
		if err != nil {
			return tool.Action{}, err
		} else if !bytes.Equal(old, edited.Before[path]) {
			return tool.Action{}, say.Errorf("%s changed during this call, and nothing was written", write.Subject)
		}
		include(&intent, write.Intent)
		writes = append(writes, write)
	}
	intent.Subject = strings.Join(intent.Targets, ", ")
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		// What KiCad verified rests on every sheet, and the wait for approval may have been long.
		for path, was := range edited.Before {
			if now, err := request.Read(path); err != nil || !bytes.Equal(now, was) {
				return tool.Result{}, say.Errorf("%s changed after this call was made, and nothing was written; read it again", w.Name(path))
			}
		}
		for i, write := range writes {
			if _, err := write.Run(ctx); err != nil {
				return tool.Result{}, errors.Join(err, w.takeBack(context.WithoutCancel(ctx), edited, paths[:i]))
			}
		}
		lines := slices.Concat([]string{"Edited " + intent.Subject + ". KiCad's netlist changed as asked, and in nothing else."}, edited.Notes,
			[]string{"The board now needs updating: in KiCad, Tools > Update PCB from Schematic.", intent.Caution.String()})
		return tool.Result{Text: strings.Join(lo.Compact(lines), "\n"), Note: say.Plain(files.Tally(intent.Diff))}, nil
	}}, nil
}

func (w bench) editRequest(ctx context.Context, args editSchematicArgs) (r schedit.Request, err error) {
	path, err := w.inProject(args.Path)
	if err != nil {
		return r, err
	} else if r.Board, err = w.Board(path); err != nil {
		return r, err
	} else if r.Board.Schematic == "" {
		return r, say.Errorf("%s has no KiCad schematic to edit", r.Board.Name)
	}
	r.KiCad, r.Project, r.Read = w.KiCad, w.Dir, w.beside(r.Board.Schematic)
	// The top-level sheet stands for the whole design.
	if full, _, _ := w.locate(args.Path); full != r.Board.Schematic {
		r.Sheet = full
	}
	r.Symbol = func(id string) ([]*sexpr.Node, error) { return w.Library.Definition(ctx, w.Dir, id, w.mayRead) }
	for _, e := range args.Edits {
		r.Edits = append(r.Edits, schedit.Edit{
			Op: e.Op, Part: e.Part, Field: e.Field, Value: (*string)(e.Value), Symbol: e.Symbol, Footprint: e.Footprint, Pins: e.Pins, Pin: string(e.Pin), Net: e.Net, All: e.All,
		})
	}
	return r, nil
}

// takeBack restores the sheets that were written before one failed, since half of an edit is another circuit.
func (w bench) takeBack(ctx context.Context, edited schedit.Result, paths []string) (failed error) {
	for _, path := range paths {
		undo, now, err := w.Disk.Replace(ctx, w.Dir, path, edited.Before[path])
		if err == nil && bytes.Equal(now, edited.After[path]) {
			_, err = undo.Run(ctx)
		}
		if err != nil {
			failed = errors.Join(failed, say.Errorf("%s was written and could not be restored, so the edit is half made: %w", w.Name(path), err))
		}
	}
	return failed
}
