//go:build linux

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	helpersPerLead = 4
	readsPerHelper = 10
	jobFiles       = helpersPerLead * readsPerHelper
)

func leadPrompt(lead int) string {
	return fmt.Sprintf("JOB_LEAD_%d: have four helpers read the files.", lead)
}

var role = regexp.MustCompile(`JOB_(LEAD_\d+|READER_\d+_\d)`)

// jobScript has each lead start four helpers, each of which reads ten files, one a step, and reports.
// It goes by what a request holds, so a step counts only once its file has reached the model.
func jobScript(c contender, p place) func([]byte) answer {
	delegated := map[string]bool{}
	return func(request []byte) answer {
		has := func(text string) bool { return bytes.Contains(request, []byte(text)) }
		var leads, readers []string
		for _, found := range role.FindAllSubmatch(request, -1) {
			if name := string(found[1]); strings.HasPrefix(name, "LEAD") {
				leads = append(leads, name)
			} else if !slices.Contains(readers, name) {
				readers = append(readers, name)
			}
		}
		switch offered := has(`"tools":[{`) || has(`"additional_tools"`); {
		case offered && len(readers) == 1:
			first := int(readers[0][len(readers[0])-1]-'0') * readsPerHelper
			for n := first; n < first+readsPerHelper; n++ {
				if !has(fileMark(n)) {
					return answer{to: readers[0], calls: []call{c.read(p, fileName(n))}}
				}
			}
			return answer{to: readers[0], text: "REPORT_OF_" + readers[0]}
		case !offered || leads == nil:
			return answer{to: "aside", text: "Reading"}
		}
		lead, reported := leads[0], true
		var tasks []string
		for _, reader := range readersOf(lead) {
			tasks, reported = append(tasks, "JOB_"+reader+": read your files and report."), reported && has("REPORT_OF_"+reader)
		}
		if !delegated[lead] {
			delegated[lead] = true
			return answer{to: lead, calls: c.delegate(tasks)}
		} else if !reported {
			return answer{to: lead, text: "Waiting.", calls: c.wait}
		}
		return answer{to: lead + " done", text: "All four have reported."}
	}
}

func readersOf(lead string) (names []string) {
	for i := range helpersPerLead {
		names = append(names, fmt.Sprintf("READER%s_%d", strings.TrimPrefix(lead, "LEAD"), i))
	}
	return names
}

// steps returns the time of each helper's steps under a lead, which must have finished.
func (m *model) steps(lead string) (each []float64) {
	for _, reader := range readersOf(lead) {
		if made := m.exchanges(reader); len(made) != readsPerHelper+1 || m.exchanges(lead+" done") == nil {
			log.Fatalf("the job was not finished: %s made %d requests", reader, len(made))
		}
		each = append(each, gaps(m.exchanges(reader))...)
	}
	return each
}

const mainPrompt = "fixed prompt of the main agent, kB"

var lines = []string{"whole job, ms", "one tool step, ms", "start to first request, ms", "peak memory (PSS), MiB", mainPrompt, "fixed prompt of a helper, kB"}

// runJob returns a figure for each of the lines.
func runJob(c contender, p place) []float64 {
	m := startModel(jobScript(c, p))
	defer m.Close()
	started, peak := finish(c.start(p, m.URL, leadPrompt(0)))
	step, first := median(m.steps("LEAD_0")), m.exchanges("LEAD_0")[0]
	return []float64{
		millis(first.answered, m.exchanges("LEAD_0 done")[0].heard), step, millis(started, first.heard), peak,
		fixedPrompt(m.opening["LEAD_0"]), fixedPrompt(m.opening["READER_0_0"]),
	}
}

// promptWithDesign is the size of the main agent's fixed prompt in a project that has a KiCad design, which brings more tools.
func promptWithDesign() float64 {
	p := newPlace(jobFiles)
	defer p.remove()
	must(os.WriteFile(filepath.Join(p.project, "board.kicad_sch"), []byte("(kicad_sch)\n"), 0o600))
	return runJob(fanout, p)[slices.Index(lines, mainPrompt)]
}

// compare has the contenders take turns, so that a slow spell falls on all. Each one's first launch is not counted.
func compare(all []contender) {
	places, figures := make([]place, len(all)), make([][][]float64, len(all))
	heading := "| |"
	for i, c := range all {
		places[i], figures[i], heading = newPlace(jobFiles), make([][]float64, len(lines)), heading+" "+c.name+" |"
		runJob(c, places[i])
	}
	for range *runs {
		for i, c := range all {
			for line, figure := range runJob(c, places[i]) {
				figures[i][line] = append(figures[i][line], figure)
			}
		}
	}
	fmt.Printf("%s best peer ÷ Fanout |\n|%s\n", heading, strings.Repeat(" --- |", len(all)+2))
	for line, name := range lines {
		var medians []float64
		fmt.Printf("| %s |", name)
		for i := range all {
			medians = append(medians, median(figures[i][line]))
			fmt.Printf(" %.1f |", medians[i])
		}
		if len(all) > 1 {
			fmt.Printf(" %.1f", slices.Min(medians[1:])/medians[0])
		}
		fmt.Println(" |")
	}
	for _, p := range places {
		p.remove()
	}
	fmt.Printf("\nWith a KiCad design, the fixed prompt of Fanout's main agent is %.2f kB.\n", promptWithDesign())
}
