//go:build window && linux

package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fanout/app/internal/desktop/windowtest"
	"fanout/app/internal/provider/mock"
)

func percentile(values []float64, percent int) float64 {
	return slices.Sorted(slices.Values(values))[(len(values)-1)*percent/100]
}

// BenchmarkWindowFirstFrame starts Fanout and an empty window in turn. The first start of each is not counted.
func BenchmarkWindowFirstFrame(b *testing.B) {
	u := newUser(b)
	u.connect(mock.Start(b, nil))
	took := map[string][]float64{}
	for range 22 {
		for name, path := range map[string]string{"fanout": *windowBinary, "empty": "../../build/cache/bin/empty-window"} {
			w := windowtest.Launch(b, u.env, path, u.project)
			time.Sleep(2500 * time.Millisecond)
			w.Attach().WaitFor(`performance.getEntriesByName("usable").length`)
			at := w.Eval(`performance.timeOrigin + performance.getEntriesByName("usable")[0].startTime`).(float64)
			took[name] = append(took[name], at-float64(w.Launched.UnixMilli()))
			w.Close()
		}
	}
	ours, floor := percentile(took["fanout"][1:], 50), percentile(took["empty"][1:], 50)
	b.ReportMetric(ours, "ms-fanout")
	b.ReportMetric(floor, "ms-empty")
	b.ReportMetric(ours/floor, "ratio")
}

// cpuPercent is how much of a core a process and those below it use in half a minute.
func cpuPercent(root int) float64 {
	var ticks func(pid string) float64
	ticks = func(pid string) (sum float64) {
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		if _, rest, alive := strings.Cut(string(stat), ") "); alive {
			for _, field := range strings.Fields(rest)[11:13] {
				count, _ := strconv.ParseFloat(field, 64)
				sum += count
			}
		}
		lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				sum += ticks(child)
			}
		}
		return sum
	}
	before := ticks(strconv.Itoa(root))
	time.Sleep(30 * time.Second)
	// A tick is a hundredth of a second.
	return (ticks(strconv.Itoa(root)) - before) / 30
}

var fourTasks = []string{"Power", "Clocks", "Reset", "Debug"}

func BenchmarkWindowAtRest(b *testing.B) {
	u := newUser(b)
	u.connect(mock.Start(b, func(_ context.Context, r mock.Request) mock.Reply {
		if isHelper(r) {
			return mock.Reply{Hang: true}
		} else if latest(r) == "Review" {
			return startHelpers(true, fourTasks...)
		}
		return mock.Reply{Text: prose}
	}))
	w := u.opens(u.project)
	say(w, "Hello")
	w.WaitText("decoupling")
	// WebKit collects its garbage in this time.
	time.Sleep(30 * time.Second)
	b.ReportMetric(cpuPercent(w.Pid()), "%idle")
	w.Eval("document.activeElement.blur()")
	b.ReportMetric(cpuPercent(w.Pid()), "%idle-without-caret")
	say(w, "Review")
	u.reaches("working working working working working")
	time.Sleep(15 * time.Second)
	b.ReportMetric(cpuPercent(w.Pid()), "%four-badges")
}

const prose = "The rail sags when the radio starts, so I checked the **decoupling** near `U3` against its datasheet.\n\n" +
	"- C4 is 100 nF, and 11 mm from the pin.\n- C5 is 10 uF, and loses half of that at 3.3 V.\n\n```c\nldo_enable(true);\ndelay_ms(5); // settle\n```\n\n"

// stopwatch times each key, and each click until the timeline is another, to the task after the frame that shows it.
const stopwatch = `void (() => {
	window.times = {keys: [], switches: [], skew: 0};
	// The X server's stamps can run ahead of the page's clock, which would make every time too short.
	addEventListener("keydown", (key) => times.skew = Math.max(times.skew, key.timeStamp - performance.now()), true);
	const stop = (list, event) => {
		const after = new MessageChannel();
		after.port1.onmessage = () => list.push(performance.now() - event.timeStamp);
		after.port2.postMessage(0);
	};
	addEventListener("keydown", (key) => addEventListener("input", () => requestAnimationFrame(() => stop(times.keys, key)), {once: true}), true);
	addEventListener("click", (click) => {
		const left = document.querySelector(".timeline");
		const look = () => !left.isConnected && document.querySelector(".timeline .row") ? stop(times.switches, click) : requestAnimationFrame(look);
		if (click.target.closest(".threads")) requestAnimationFrame(look);
	}, true);
})()`

func BenchmarkWindowUnderLoad(b *testing.B) {
	u := newUser(b)
	u.write("notes.txt", "note\n")
	var steps atomic.Int32
	// 5 MB at once, and then 40 kB a second for as long as the timing lasts.
	const flood = `yes Configuring | head -c 5000000; for i in $(seq 1000); do yes "[$i/1000] Building C object zephyr/CMakeFiles/zephyr.dir/drivers/spi.c.obj" | head -c 5000; sleep 0.12; done`
	u.connect(mock.Start(b, func(_ context.Context, r mock.Request) mock.Reply {
		switch said := latest(r); {
		case r.Tools == nil:
			return mock.Reply{Text: "The rail was being checked."}
		case isHelper(r):
			return mock.Reply{Text: strings.Repeat(prose, 150), Pace: 20 * time.Millisecond}
		case strings.HasSuffix(said, "Build"):
			reply := startHelpers(false, fourTasks...)
			reply.Calls = append(reply.Calls, mock.Call{Name: "shell", Args: args{"command": flood, "timeout_s": 600}})
			return reply
		}
		step := steps.Add(1)
		reply := call("read_file", args{"path": "notes.txt", "limit": step})
		if reply.Text = fmt.Sprint(prose, "Step ", step); step%100 == 0 {
			reply.Calls = nil
		}
		return reply
	}))
	server, _ := u.serves("--mode", "bypassPermissions")
	id := strings.TrimSpace(u.runs("new"))
	// A step makes two rows.
	for range 50 {
		u.runs("run", "--thread", id, "The long thread")
		u.runs("compact", id)
	}
	u.ends(server, 15, 0)

	w := u.opens(u.project)
	w.Eval(stopwatch)
	w.Click(".threads button", "The long thread")
	w.WaitText("Step 5000")
	say(w, "Build")
	w.WaitText("Building C object")
	collect := func(list string, count int) (values []float64) {
		w.WaitFor(fmt.Sprintf("times.%s.length >= %d", list, count))
		for _, value := range w.Eval("times." + list + ".splice(0).map(time => time + times.skew)").([]any) {
			values = append(values, value.(float64))
		}
		return values
	}
	typing := func(name string) {
		w.Click("textarea", "")
		w.Eval("times.keys.length = 0")
		for range 150 {
			w.Key("a")
			time.Sleep(80 * time.Millisecond)
		}
		keys := collect("keys", 150)
		b.ReportMetric(percentile(keys, 50), "ms-key-p50-"+name)
		b.ReportMetric(percentile(keys, 95), "ms-key-p95-"+name)
	}
	typing("long")
	w.Eval("times.switches.length = 0")
	switches := map[string][]float64{}
	open := func(kind, title string) {
		w.Click(".threads button", title)
		time.Sleep(500 * time.Millisecond)
		switches[kind] = append(switches[kind], collect("switches", 1)...)
	}
	// The page keeps the last few threads built, so a first visit costs more than a return.
	open("first", "Faraday")
	typing("streaming")
	for _, helper := range []string{"Lovelace", "Tesla", "Hopper"} {
		open("first", helper)
	}
	for range 15 {
		open("long", "The long thread")
		open("streaming", "Hopper")
	}
	for name, values := range switches {
		b.ReportMetric(percentile(values, 50), "ms-switch-p50-"+name)
		b.ReportMetric(percentile(values, 95), "ms-switch-p95-"+name)
	}
	u.reaches("working working working working working")
}
