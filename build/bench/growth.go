//go:build linux

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"fanout/helpers/say"
)

// served is a running `fanout serve`.
type served struct {
	*exec.Cmd
	origin, token string
	model         *model
}

func serve(p place, script func(request []byte) answer) served {
	m := startModel(script)
	command := fanoutCommand(p, m.URL, "serve")
	output := get(command.StdoutPipe())
	must(command.Start())
	origin, token, _ := strings.Cut(strings.TrimSpace(get(bufio.NewReader(output).ReadString('\n'))), "/?token=")
	return served{command, origin, token, m}
}

func (s served) post(route string, input object) []byte {
	request := get(http.NewRequest(http.MethodPost, s.origin+"/api/"+route, bytes.NewReader(get(json.Marshal(input)))))
	request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/json"}}
	response := get(http.DefaultClient.Do(request))
	body := get(io.ReadAll(response.Body))
	if must(response.Body.Close()); response.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s", route, body)
	}
	return body
}

// work starts a thread for each text, and follows the feed until all are at rest.
func (s served) work(texts ...string) {
	var starting sync.WaitGroup
	for _, text := range texts {
		starting.Go(func() { s.post("new", object{"text": text, "changes": object{}}) })
	}
	starting.Wait()
	var state struct {
		Epoch               string
		Tick, ThreadsCursor int64
		Threads             []struct {
			ID, Status string
			Reason     say.Text
		}
	}
	for busy := map[string]bool{}; ; s.post("wait", object{"tick": state.Tick}) {
		must(json.Unmarshal(s.post("sync", object{"app": -1, "epoch": state.Epoch, "threads": state.ThreadsCursor}), &state))
		for _, t := range state.Threads {
			if delete(busy, t.ID); t.Status == "working" || t.Status == "queued" {
				busy[t.ID] = true
			} else if t.Status != "idle" && t.Status != "finished" {
				log.Fatalf("a thread is %s: %s", t.Status, t.Reason)
			}
		}
		if len(busy) == 0 {
			return
		}
	}
}

func (s served) stop() {
	must(s.Process.Signal(syscall.SIGTERM))
	must(s.Wait())
	s.model.Close()
}

// settling is how long after the work its memory is read.
const settling = 15 * time.Second

// footprint gives the memory before, during and after some work, and after it is done again, which would show a leak.
func footprint(work func()) string {
	before, stop := memory(), watchMemory()
	work()
	peak := max(stop(), memory())
	time.Sleep(settling)
	after := memory()
	work()
	time.Sleep(settling)
	return fmt.Sprintf("%.0f | %.0f | %.0f | %.0f", before, peak, after, memory())
}

// warmed is a server that has run one short thread, so that its code is in memory.
func warmed(p place, script func(request []byte) answer) served {
	s := serve(p, script)
	s.work("Hello")
	time.Sleep(settling)
	return s
}

const memoryHeading = "MiB before | at peak | after | after a repeat |\n| --- | --- | --- | --- | --- | --- | --- |\n"

// growSteps has one thread read a file in each step. The model is given so large a window that nothing is summarised.
func growSteps() {
	fmt.Print("| steps in a thread | one step at the end, ms | its request, kB | " + memoryHeading)
	for _, count := range []int{200, 2000} {
		p, step := newPlace(count), 0
		must(os.Mkdir(p.home+"/fanout", 0o700))
		must(os.WriteFile(p.home+"/fanout/settings.json", []byte(`{"version": 1, "models": {"anthropic/claude-sonnet-4-5": {"window": 10000000}}}`), 0o600))
		s := warmed(p, func(request []byte) answer {
			if !bytes.Contains(request, []byte("LONG_THREAD")) {
				return answer{to: "aside", text: "Hello."}
			} else if step > 0 && (!bytes.Contains(request, []byte(fileMark(0))) || !bytes.Contains(request, []byte(fileMark(step-1)))) {
				log.Fatalf("request %d lacks the first file or the last", step)
			} else if step++; step > count {
				step = 0
				return answer{to: "long", text: "Read them all."}
			}
			return answer{to: "long", calls: []call{fanout.read(p, fileName(step-1))}}
		})
		used := footprint(func() { s.work("LONG_THREAD") })
		made := s.model.exchanges("long")
		fmt.Printf("| %d | %.1f | %d | %s |\n", count, median(gaps(made[count-20:count+1])), made[count].bytes/1000, used)
		s.stop()
		p.remove()
	}
}

// growThreads fills the log with runs of the job, five threads each, and then times the job once more.
func growThreads() {
	fmt.Print("| threads in the log | start to first request, ms | whole job, ms | one step, ms | peak MiB |\n| --- | --- | --- | --- | --- |\n")
	for _, count := range []int{0, 100, 1000} {
		p := newPlace(jobFiles)
		s := serve(p, jobScript(fanout, p))
		for lead := range count / (helpersPerLead + 1) {
			s.work(leadPrompt(lead))
		}
		s.stop()
		syscall.Sync()
		figures := make([][]float64, len(lines))
		for range *runs {
			for line, figure := range runJob(fanout, p) {
				figures[line] = append(figures[line], figure)
			}
		}
		fmt.Printf("| %d | %.1f | %.1f | %.1f | %.0f |\n", count, median(figures[2]), median(figures[0]), median(figures[1]), median(figures[3]))
		p.remove()
	}
}

// growHelpers runs the job in several threads at once.
func growHelpers() {
	fmt.Print("| helpers at once | all the work, ms | per step, ms | " + memoryHeading)
	for _, leads := range []int{1, 10} {
		p := newPlace(jobFiles)
		s := warmed(p, jobScript(fanout, p))
		var times []float64
		used := footprint(func() {
			for range *runs {
				round := len(times)
				var prompts []string
				for i := range leads {
					prompts = append(prompts, leadPrompt(round*leads+i))
				}
				began, took := time.Now(), 0.0
				s.work(prompts...)
				for i := range leads {
					lead := fmt.Sprint("LEAD_", round*leads+i)
					s.model.steps(lead)
					took = max(took, millis(began, s.model.exchanges(lead + " done")[0].heard))
				}
				times = append(times, took)
			}
		})
		fmt.Printf("| %d | %.0f | %.2f | %s |\n", leads*helpersPerLead, median(times), median(times)/float64(leads*jobFiles), used)
		s.stop()
		p.remove()
	}
}
