package desktop

import (
	"testing"
	"time"

	"fanout/app/internal/config"
)

func TestOnlyAHungPageLetsABusyWindowClose(t *testing.T) {
	w := &Window{busy: func() bool { return true }}
	w.surface.Store(&surface{})
	start := time.Now()
	if !w.asksFirst(start) || !w.asksFirst(start.Add(200*time.Millisecond)) {
		t.Error("a double click closed the window")
	}
	if err := w.Act("heardQuit"); err != nil {
		t.Fatal(err)
	}
	if !w.asksFirst(start.Add(time.Minute)) {
		t.Error("the window closed though its page had answered")
	}
	if w.asksFirst(start.Add(2 * time.Minute)) {
		t.Error("a hung page kept the window open")
	}
}

func TestZoomStaysWithinItsLevels(t *testing.T) {
	for _, c := range []struct {
		saved  int
		action string
		want   float64
	}{{0, "zoomIn", 1.1}, {200, "zoomIn", 2}, {67, "zoomOut", 0.67}, {9000, "zoomOut", 1.75}, {-5, "zoomReset", 1}} {
		w := New(config.Open(config.Dirs{Config: t.TempDir()}, func(string) string { return "" }))
		w.state.Zoom = c.saved
		var got float64
		w.surface.Store(&surface{zoom: func(factor float64) { got = factor }})
		if err := w.Act(c.action); err != nil || got != c.want {
			t.Errorf("%s from %d gave %v, %v; want %v", c.action, c.saved, got, err, c.want)
		}
	}
}
