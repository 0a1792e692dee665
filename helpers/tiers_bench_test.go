package helpers_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

// silent is a model that never answers.
type silent struct{}

func (silent) Plan() []string                             { return nil }
func (s silent) Open(string) (llm.Model, llm.Info, error) { return s, llm.Info{}, nil }

func (silent) Stream(ctx context.Context, _ llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	<-ctx.Done()
	return llm.Reply{}, ctx.Err()
}

// BenchmarkMarkerByHand times from writing a marker until its claim is in the log.
func BenchmarkMarkerByHand(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	dir, w := b.TempDir(), &world{worktrees: b.TempDir()}
	changed := make(chan struct{}, 1)
	p, err := helpers.Open(helpers.Options{Dir: dir, DataDir: b.TempDir(), Models: silent{}, Trees: w.treeOptions(), Changed: func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}})
	must(err)
	defer func() { must(p.Close()) }()
	until := func(done func(*helpers.TreeRun) bool) {
		for run, err := p.Tree(""); !done(run); run, err = p.Tree("") {
			must(err)
			<-changed
		}
	}
	file := filepath.Join(dir, "tree.toml")
	must(os.WriteFile(file, []byte("[root]\nid = 'r'"), 0o644))
	var seen []time.Duration
	for b.Loop() {
		_, err := p.Up(b.Context(), helpers.TreeStart{File: file, Settings: helpers.Settings{Mode: tool.ModeBypass}, Afresh: true})
		must(err)
		until(func(run *helpers.TreeRun) bool { return run.Tasks[0].State == "working" })
		written := time.Now()
		must(os.WriteFile(filepath.Join(dir, ".tier-status", "etherclaw-tier1-0.status"), []byte("[COMPLETED] etherclaw-tier1-0\n"), 0o644))
		until(func(run *helpers.TreeRun) bool { return run.Tasks[0].State != "working" })
		seen = append(seen, time.Since(written))
		until(func(run *helpers.TreeRun) bool { return run.Status == "completed" })
	}
	slices.Sort(seen)
	b.ReportMetric(seen[len(seen)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(seen[len(seen)-1].Seconds()*1000, "worst-ms")
}
