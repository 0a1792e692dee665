package helpers_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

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
	dir, w := b.TempDir(), &world{worktrees: b.TempDir()}
	changed := make(chan struct{}, 1)
	p, err := helpers.Open(helpers.Options{Dir: dir, DataDir: b.TempDir(), Models: silent{}, Trees: w.treeOptions(), Changed: func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}})
	check(b, err)
	defer func() { check(b, p.Close()) }()
	until := func(done func(*helpers.TreeRun) bool) {
		for run, err := p.Tree(""); !done(run); run, err = p.Tree("") {
			check(b, err)
			<-changed
		}
	}
	file := filepath.Join(dir, "tree.toml")
	check(b, os.WriteFile(file, []byte("[root]\nid = 'r'"), 0o644))
	var seen []time.Duration
	for b.Loop() {
		_, err := p.Up(b.Context(), helpers.TreeStart{File: file, Settings: helpers.Settings{Mode: tool.ModeBypass}, Afresh: true})
		check(b, err)
		until(func(run *helpers.TreeRun) bool { return run.Tasks[0].State == "working" })
		written := time.Now()
		check(b, os.WriteFile(filepath.Join(dir, ".tier-status", "etherclaw-tier1-0.status"), []byte("[COMPLETED] etherclaw-tier1-0\n"), 0o644))
		until(func(run *helpers.TreeRun) bool { return run.Tasks[0].State != "working" })
		seen = append(seen, time.Since(written))
		until(func(run *helpers.TreeRun) bool { return run.Status == "completed" })
	}
	report(b, seen)
}

// BenchmarkCommandFile times from the rename of a command until its answer is there.
func BenchmarkCommandFile(b *testing.B) {
	runtime := b.TempDir()
	p, err := helpers.Open(helpers.Options{Dir: b.TempDir(), DataDir: b.TempDir(), Models: silent{}})
	check(b, err)
	defer func() { check(b, p.Close()) }()
	check(b, p.Serve(helpers.CommandFiles{Dir: runtime, MostMode: func() tool.Mode { return tool.ModeDefault }}))
	_, err = p.New("", helpers.Settings{Mode: tool.ModeDefault}, "")
	check(b, err)
	var took []time.Duration
	for tab := 2; b.Loop(); tab++ {
		target := fmt.Sprintf(`"target":"agent-%d"`, tab)
		for _, fields := range []string{`"action":"spawnTab","prompt":"Go"`, `"action":"sendPrompt","text":"More",` + target, `"action":"closeTab",` + target} {
			id, dir := uuid.NewString(), filepath.Join(runtime, "agent-commands")
			check(b, os.WriteFile(filepath.Join(dir, ".tmp-"+id), fmt.Appendf(nil, `{"id":%q,"from":"agent-1",%s}`, id, fields), 0o600))
			dropped := time.Now()
			check(b, os.Rename(filepath.Join(dir, ".tmp-"+id), filepath.Join(dir, "cmd-10500-"+id+".json")))
			var answer []byte
			for ; answer == nil; time.Sleep(100 * time.Microsecond) {
				answer, _ = os.ReadFile(filepath.Join(dir, "responses", id+".json"))
			}
			if took = append(took, time.Since(dropped)); !bytes.Contains(answer, []byte(`"ok":true`)) {
				b.Fatalf("%s", answer)
			}
		}
	}
	report(b, took)
}

func check(b *testing.B, err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}

func report(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
}
