package project

import (
	"context"
	"errors"
	"io/fs"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/explain"
	"fanout/app/internal/tools/files"
	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// Electrical is what a thread's changes do to the project's designs.
type Electrical struct {
	// Standing tells of the changes that stand, and Undone of those that a redo would restore.
	Standing []tool.Gist `json:"standing"`
	Undone   []tool.Gist `json:"undone"`
}

// Electrical works out a thread's own changes, without what others changed in between.
func (p *Project) Electrical(ctx context.Context, t helpers.Thread) (none Electrical, err error) {
	ledger, tracker, err := p.record(t)
	if err != nil {
		return none, err
	}
	explained := func(undone bool) []tool.Gist {
		list, edit := ledger.ToRevert(undone), explain.Edit{}
		for _, changed := range helpers.Net(list) {
			if !explain.Concerns(changed.Path) {
				continue
			}
			var file explain.File
			if file.Before, file.After, file.Unknown = tracker.Versions(list, changed.Path); undone {
				// The list is of what the undo did.
				file.Before, file.After = file.After, file.Before
			}
			edit[changed.Path] = file
		}
		return explain.Of(ctx, p.Bench, edit)
	}
	return Electrical{explained(false), explained(true)}, ctx.Err()
}

// Since works out what has changed electrically under a report, given the hashes that its stale files had.
func (p *Project) Since(ctx context.Context, then map[string]string) ([]tool.Gist, error) {
	edit := explain.Edit{}
	for name, hash := range then {
		if explain.Concerns(name) {
			edit[name] = p.since(name, hash)
		}
	}
	return explain.Of(ctx, p.Bench, edit), ctx.Err()
}

// DiffSince returns the unified diff of one design file since it had a hash.
func (p *Project) DiffSince(then map[string]string, name string) (none say.Text, err error) {
	hash, stale := then[name]
	if !stale || !explain.Concerns(name) {
		return none, say.Refuse("%s is no design file that has changed since this report", name)
	}
	file := p.since(name, hash)
	if file.Unknown != nil {
		return say.F("%s changed, but %v.\n", name, file.Unknown), nil
	}
	return p.changes.Between(name, file.Before, file.After), nil
}

func (p *Project) since(name, hash string) (file explain.File) {
	var kept bool
	if hash != "" {
		if file.Before, kept = p.seen.Content(hash); !kept {
			// The helper may have written it.
			file.Before, kept = p.changes.Content(hash)
		}
		if !kept {
			return explain.File{Unknown: say.Errorf("its content at the time of the report is no longer kept")}
		}
	}
	full, _, err := p.Disk.Locate(p.Dir, name)
	if err == nil {
		file.After, err = files.ReadFile(full, design.MaxFile)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		file.Unknown = err
	}
	return file
}

// Report is a thread's last words, with what has changed electrically since.
type Report struct {
	helpers.Report
	Electrical []tool.Gist `json:"electrical"`
}

// Report returns a helper's last report, or another thread's last answer.
func (p *Project) Report(ctx context.Context, id string) (report Report, err error) {
	if report.Report, err = p.Core.Report(id); err == nil {
		report.Electrical, err = p.Since(ctx, report.Then)
	}
	return report, err
}

// RunAgain has a helper redo its task, telling it what has changed electrically since its last report.
func (p *Project) RunAgain(ctx context.Context, id string) error {
	// A helper with no report can run again too, and the core words any other failure.
	last, _ := p.Report(ctx, id)
	if err := ctx.Err(); err != nil {
		return err
	}
	return p.Core.RunAgain(id, last.Electrical...)
}

// tidySeen drops the copies of design files that only deleted threads saw.
func (p *Project) tidySeen() error {
	return p.seen.Tidy(func(id string) bool {
		_, _, err := p.Core.Live(id)
		return err == nil
	})
}
