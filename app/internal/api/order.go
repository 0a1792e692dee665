package api

import (
	"context"
	"mime"
	"path/filepath"
	"slices"
	"time"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/checks"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/order"
	"fanout/app/internal/hardware/parts"
	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// Revision names a state of the files that the Board and BOM panels rest on.
type Revision struct {
	Revision int64 `json:"revision"`
}

// Checks are the results for the board at a path, all of one revision.
type Checks struct {
	order.Verdict
	// Fabs are those that it can be exported for.
	Fabs     []string `json:"fabs"`
	Revision int64    `json:"revision"`
}

// CheckProgress names the checks of a board that are running, of how many. It is empty if none is.
type CheckProgress struct {
	Running []say.Text `json:"running"`
	Total   int        `json:"total"`
}

// OutlookRequest asks what, beside the checks, bears on an order.
type OutlookRequest struct {
	Path  string      `json:"path"`
	Terms parts.Terms `json:"terms"`
}

// Outlook has the reports that a change to the board has overtaken, and its stock or why that is not known.
type Outlook struct {
	Reports []helpers.StaleReport `json:"reports"`
	Stock   order.Stock           `json:"stock"`
	Problem say.Text              `json:"problem,omitzero"`
}

// FabRequest writes a board's package to the folder Out, if the files are still at the Revision whose checks the user saw.
type FabRequest struct {
	Path, Fab, Out string
	Boards         int
	Force          bool
	Revision       int64
}

// FabResponse has no files if the package is blocked. Their paths are from the project's folder, and Folder is absolute.
type FabResponse struct {
	order.Package
	Folder string `json:"folder"`
	// Picture shows the polarised parts, as a data: URL.
	Picture string `json:"picture,omitempty"`
}

var (
	// revision returns when the files are elsewhere than at the given Revision, or after 25 seconds.
	_ = route("revision", inProject|reads, func(c *call, in Revision) (Revision, error) {
		ctx, cancel := context.WithTimeout(c, 25*time.Second)
		defer cancel()
		return Revision{c.Watch.Wait(ctx, in.Revision)}, nil
	})
	_ = route("check", inProject|reads, check)
	_ = route("checkProgress", inProject|reads, func(c *call, in Path) (CheckProgress, error) {
		if progress, ok := c.Checking.Load(in.Path); ok {
			return progress.(CheckProgress), nil
		}
		return CheckProgress{Running: []say.Text{}}, nil
	})
	_ = route("outlook", inProject|reads, outlook)
	_ = route("exportFab", inProject, exportFab)
)

func check(c *call, in Path) (out Checks, err error) {
	defer c.Checking.Delete(in.Path)
	out.Fabs = order.Fabs()
	request := checks.Request{Path: in.Path, Progress: func(running []say.Text, total int) {
		c.Checking.Store(in.Path, CheckProgress{append([]say.Text{}, running...), total})
	}}
	out.Revision, err = c.Watch.Steady(c, func(ctx context.Context) (err error) {
		out.Verdict, err = order.Judge(ctx, c.Bench, request)
		return err
	})
	return out, err
}

// outlook contacts no distributor.
func outlook(c *call, in OutlookRequest) (Outlook, error) {
	out := Outlook{Reports: []helpers.StaleReport{}, Stock: order.StockOf(parts.Quote{}, nil)}
	reports, err := c.Core.StaleReports()
	if err != nil {
		return out, err
	}
	own := lo.Filter(lo.Uniq(lo.FlatMap(reports, func(r helpers.StaleReport, _ int) []string { return r.Files })), func(file string, _ int) bool {
		return slices.ContainsFunc(c.Bench.Owners([]string{file}), func(b design.Board) bool { return b.Name == in.Path })
	})
	for _, report := range slices.Backward(reports) {
		if report.Files = lo.Intersect(own, report.Files); len(report.Files) > 0 {
			out.Reports = append(out.Reports, report)
		}
	}
	read, err := readBOM(c, BOMRequest{Path: in.Path, Terms: in.Terms})
	if out.Problem = say.Of(err); err == nil {
		out.Stock = order.StockOf(read.Quote, read.BOM.Labels())
	}
	return out, c.Err()
}

func exportFab(c *call, in FabRequest) (out FabResponse, err error) {
	if out.Folder = filepath.Clean(filepath.FromSlash(in.Out)); !filepath.IsAbs(out.Folder) {
		out.Folder = filepath.Join(c.Dir, out.Folder)
	}
	if out.Package, err = order.Make(c, c.Bench, order.Request{Path: in.Path, Fab: in.Fab, Boards: in.Boards, Force: in.Force}); err != nil {
		return out, err
	} else if c.Watch.Revision() != in.Revision {
		return out, say.Refuse("the design has changed since its checks were shown, so nothing was written; look at the new results, and export again")
	} else if len(out.Files) == 0 {
		return out, nil
	} else if err := out.Write(out.Folder); err != nil {
		return out, err
	}
	for i, file := range out.Files {
		if out.Files[i].Path = c.Bench.Name(file.Path); file.Kind == "polarity" {
			out.Picture = llm.Image{MediaType: mime.TypeByExtension(filepath.Ext(file.Path)), Data: file.Data}.URL()
		}
	}
	return out, nil
}
