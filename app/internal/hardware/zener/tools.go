package zener

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/kicad/lock"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// maxListing leaves room for the notes under the limit on a tool's result.
const maxListing = 44_000

type pathArgs struct {
	Path string `json:"path" jsonschema:"a .zen file"`
}

// Tools returns list_components and update_layout.
func (p *PCB) Tools(disk *files.Disk) []tool.Tool {
	return []tool.Tool{
		tool.New("list_components", "List the instances in a Zener file and its local modules, with their parts and lines.", tool.Read,
			func(_ context.Context, env tool.Env, args pathArgs) (tool.Action, error) {
				return listComponents(disk, env.Project, args.Path)
			}),
		tool.New("update_layout", "Create or update a Zener board's KiCad layout with pcb.", tool.Command,
			func(_ context.Context, env tool.Env, args pathArgs) (tool.Action, error) {
				return p.updateLayout(disk, env.Project, args.Path)
			}),
	}
}

func locateZen(disk *files.Disk, project, given string) (Board, error) {
	full, name, err := disk.Locate(project, given)
	if err == nil && !isZen(full) {
		err = fmt.Errorf("%s is not a .zen file", name)
	}
	return Board{Name: name, File: full}, err
}

// ModuleOpener returns SetPart's open for a tool's call on file. It reads .zen
// files in the project or below file's folder, which is all that the call was allowed.
func ModuleOpener(disk *files.Disk, project, file string) func(modulePath string) ([]byte, error) {
	dir := filepath.Dir(file)
	return func(module string) ([]byte, error) {
		if module = filepath.FromSlash(module); !filepath.IsAbs(module) {
			module = filepath.Join(dir, module)
		}
		found, err := locateZen(disk, project, module)
		if err != nil {
			return nil, err
		}
		if rel, _ := filepath.Rel(dir, found.File); !filepath.IsLocal(rel) && !filepath.IsLocal(found.Name) {
			return nil, fmt.Errorf("%s is outside the project", found.Name)
		}
		return readFile(found.File)
	}
}

func listComponents(disk *files.Disk, project, given string) (tool.Action, error) {
	b, err := locateZen(disk, project, given)
	if err != nil {
		return tool.Action{}, err
	}
	return tool.Action{
		Intent: tool.Intent{Targets: []string{b.Name}, Verb: "read", Subject: b.Name, Activity: say.F("Reading %s…", path.Base(b.Name))},
		Run: evidence.Gather(disk, project, func(ctx context.Context) (tool.Result, error) {
			r, err := read(ctx, b.File, ModuleOpener(disk, project, b.File))
			if err != nil {
				return tool.Result{}, err
			}
			var text strings.Builder
			fmt.Fprintf(&text, "Instances in %s and its local modules: %d. For set_part, give the line's file and the name after the last dot.\n", b.Name, len(r.declarations))
			for i, d := range r.declarations {
				if text.Len() > maxListing {
					fmt.Fprintf(&text, "%d more are not shown; list each module's file, or read on from %s:%d.\n", len(r.declarations)-i, d.file, d.line)
					break
				}
				fmt.Fprintf(&text, "%s:%d %s\n", path.Join(path.Dir(b.Name), d.file), d.line, d.summary())
			}
			text.WriteString(strings.Join(r.caveats(), "\n"))
			return tool.Result{Text: text.String(), Note: say.F("%d listed", len(r.declarations))}, nil
		}),
	}, nil
}

func (d declaration) summary() string {
	cells := []string{strings.Join(strings.Fields(d.Ref+" "+d.callee+" "+d.Value+" "+d.Footprint), " ")}
	add := func(when bool, text string) {
		if when {
			cells = append(cells, text)
		}
	}
	add(d.MPN != "", strings.TrimSpace(d.Manufacturer+" "+d.MPN))
	add(d.MPN == "" && !d.module && len(d.computed) == 0, "no MPN in source")
	add(len(d.Alternates) > 0, "or "+strings.Join(d.Alternates, ", "))
	add(d.DNP, "DNP")
	add(len(d.computed) > 0, "computed: "+strings.Join(d.computed, ", "))
	add(d.uncounted != "" && (d.fixed == nil || !strings.HasPrefix(d.fixed.Error(), d.uncounted)), "not counted: "+d.uncounted)
	switch {
	case d.fixed == nil:
		cells = append(cells, "editable")
	case d.module:
		cells = append(cells, "module")
	default:
		cells = append(cells, "not editable: "+d.fixed.Error())
	}
	return strings.Join(cells, " | ")
}

func (p *PCB) updateLayout(disk *files.Disk, project, given string) (tool.Action, error) {
	b, err := locateZen(disk, project, given)
	if err == nil {
		_, err = p.locate()
	}
	if err != nil {
		return tool.Action{}, err
	}
	args := []string{"layout", fileArgument(b.Name), "--no-open", "-f", "json"}
	shown := slices.Clone(args)
	if strings.ContainsFunc(args[1], func(r rune) bool { return r < 0x80 && !isWord(byte(r)) && !strings.ContainsRune("./-", r) }) {
		shown[1] = "'" + strings.ReplaceAll(args[1], "'", `'\''`) + "'"
	}
	line := "pcb " + strings.Join(shown, " ")
	return tool.Action{
		Intent: tool.Intent{Targets: []string{line}, Verb: "run", Subject: line, Activity: say.F("Updating the layout of %s…", path.Base(b.Name))},
		Run: func(ctx context.Context) (tool.Result, error) {
			program, version, err := p.Version(ctx)
			if err != nil {
				return tool.Result{}, err
			}
			out, err := p.run(ctx, program, project, args...)
			if err != nil {
				return tool.Result{}, err
			}
			var made layoutFiles
			if err := cmp.Or(out.failure, out.decode(&made)); err != nil {
				return tool.Result{Text: err.Error(), Failed: true}, nil
			}
			if made.PCBFile == "" {
				return tool.Result{Text: "pcb made no layout for " + b.Name + "; give Board() a layout_path.", Failed: true}, nil
			}
			if !filepath.IsAbs(made.PCBFile) {
				made.PCBFile = filepath.Join(project, made.PCBFile)
			}
			text := fmt.Sprintf("pcb %s updated %s from %s. DRC was not run.", version, boardAt(project, made.PCBFile).Name, b.Name)
			if lock.Own(made.PCBFile) != "" {
				text += " KiCad seems to have it open: reload it there, since saving would undo this update."
			}
			return tool.Result{Text: text}, nil
		},
	}, nil
}
