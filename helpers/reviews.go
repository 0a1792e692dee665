package helpers

import (
	"sync"

	"fanout/helpers/internal/thread"
	"fanout/helpers/internal/timeline"
)

// StaleReport is a helper's last report, some of whose Files have changed since. Seq is its place in the Parent's timeline.
type StaleReport struct {
	Helper string   `json:"helper"`
	Parent string   `json:"parent"`
	Seq    int64    `json:"seq"`
	Files  []string `json:"files"`
}

// lastReports spares replaying the timelines of threads in which nothing has happened.
type lastReports struct {
	mu       sync.Mutex
	byParent map[string]reported
}

// reported has each helper's last report, as of a parent's event.
type reported struct {
	last int64
	rows map[string]keptReport
}

type keptReport struct {
	seq     int64
	outcome thread.Outcome
}

// StaleReports returns, oldest helper first, the stale last reports in all threads that are not archived.
func (p *Project) StaleReports() (stale []StaleReport, err error) {
	p.reports.mu.Lock()
	defer p.reports.mu.Unlock()
	views, _ := p.Views(0)
	open, kept := map[string]int64{}, map[string]reported{}
	for _, view := range views {
		// A parent is older than its helpers.
		last, inOpen := open[view.Parent]
		if view.Archived || view.IsHelper() && !inOpen {
			continue
		} else if open[view.ID] = view.Last; !view.IsHelper() {
			continue
		}
		if kept[view.Parent].rows == nil {
			if kept[view.Parent], err = p.reportedTo(view.Parent, last); err != nil {
				return nil, err
			}
		}
		report := kept[view.Parent].rows[view.ID]
		if files := report.outcome.Changed(p.hashNow); files != nil {
			stale = append(stale, StaleReport{view.ID, view.Parent, report.seq, files})
		}
	}
	p.reports.byParent = kept
	return stale, nil
}

func (p *Project) reportedTo(parent string, last int64) (reported, error) {
	if known := p.reports.byParent[parent]; known.last == last {
		return known, nil
	}
	found := reported{last, map[string]keptReport{}}
	return found, p.withTimeline(parent, func(rows *timeline.Timeline, _ Live) {
		for _, row := range rows.All() {
			if row.Kind == timeline.Report {
				found.rows[row.Threads[0].ID] = keptReport{row.Seq, thread.Outcome{RestsOn: row.Outcome.RestsOn}}
			}
		}
	})
}
