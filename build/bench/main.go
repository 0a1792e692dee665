//go:build linux

// Command bench times Fanout against a model that answers at once: beside its
// peers on one job, and alone as its work grows. run.sh starts it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

var (
	fanoutPath = flag.String("fanout", "", "the absolute path of fanout-headless")
	peersPath  = flag.String("peers", "", "the node_modules folder that has the peers")
	runs       = flag.Int("runs", 5, "how many runs each median is of")
)

func main() {
	flag.Parse()
	must(enclose())
	parts := map[string]func(){"peers": func() { compare(contenders()) }, "job": func() { compare(contenders()[:1]) }, "steps": growSteps, "threads": growThreads, "helpers": growHelpers}
	for _, name := range flag.Args() {
		if parts[name] == nil {
			log.Fatalf("there is no part %q; the parts are peers, job, steps, threads and helpers", name)
		}
		parts[name]()
		fmt.Println()
	}
}

// enclose checks that every other process is one of ours, and switches on the only network that they have.
func enclose() error {
	if os.Getpid() != 1 {
		return errors.New("start this through run.sh, which gives it namespaces of its own")
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	loopback := get(unix.NewIfreq("lo"))
	loopback.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback), unix.Close(socket))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func get[T any](value T, err error) T {
	must(err)
	return value
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
