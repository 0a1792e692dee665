//go:build linux || darwin

package changes

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"
)

// processorTime is summed over all cores, and says more than the clock on a busy computer.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkRecordingACommand times what is added to a command that changes one of many files.
func BenchmarkRecordingACommand(t *testing.B) {
	for _, count := range []int{20_000, 200_000} {
		t.Run(fmt.Sprint(count), func(t *testing.B) { recordACommand(t, count) })
	}
}

func recordACommand(t *testing.B, count int) {
	b := newBench(t, map[string]string{".gitignore": "build/\n*.o\n*.elf\n*.map\n*-backups/\n/out\n**/cache\n*.log\n"})
	for i := range count {
		b.put(fmt.Sprintf("lib%d/part%d/file%d.c", i/1000, i/20, i), strings.Repeat(fmt.Sprintf("int value%05d;\n", i), 128))
	}
	// timed runs commands until the baseline is whole, and returns their processor time.
	timed := func() float64 {
		start := processorTime()
		for whole := false; !whole; whole = len(b.store.baseline) > count {
			b.during("t", func() {})
		}
		return float64((processorTime() - start).Milliseconds())
	}
	cold := timed()
	b.Close()
	b.open()
	restart, n := timed(), 0
	start := processorTime()
	for t.Loop() {
		n++
		b.during("t", func() { b.put("lib0/part0/file0.c", fmt.Sprint(n)) })
	}
	t.ReportMetric(float64((processorTime()-start).Milliseconds())/float64(n), "cpu-ms/op")
	if got := len(b.ledger("t")); got != n {
		t.Fatalf("%d of %d changes were recorded", got, n)
	}
	t.ReportMetric(cold, "cold-cpu-ms")
	t.ReportMetric(restart, "restart-cpu-ms")
}
