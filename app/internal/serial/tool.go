package serial

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"fanout/app/internal/tools/shell"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const (
	usualLines = 100
	// maxRead stays under the limit for a result.
	maxRead = 40_000
	maxWait = 60
)

var linkWords = map[Link]string{
	Open: "listening", Closed: "no longer listening", Yielded: "paused while a flash command runs", Lost: "the port has gone",
}

type readArgs struct {
	Lines int     `json:"lines,omitempty" jsonschema:"default 100"`
	Wait  float64 `json:"wait_s,omitempty" jsonschema:"first listen for this long"`
}

// Tools returns read_serial. It is there before the monitor is in use, since a tool that comes later costs a thread its prompt cache.
func (m *Monitor) Tools() []tool.Tool {
	return []tool.Tool{tool.New("read_serial", "Read the last lines of the user's serial monitor.", tool.Read, m.prepare).Worded(listening)}
}

func (m *Monitor) prepare(_ context.Context, _ tool.Env, args readArgs) (tool.Action, error) {
	if m.State().Link == Closed && len(m.Received.Since(-1).Data) == 0 {
		return tool.Action{}, say.Errorf("the serial monitor is not connected; the user can connect it in the Terminal tab")
	}
	intent := tool.Intent{Verb: listening.Name, Subject: m.State().Port, Activity: say.F("Reading the serial monitor…")}
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		select {
		case <-time.After(time.Duration(min(args.Wait, maxWait) * float64(time.Second))):
		case <-ctx.Done():
			return tool.Result{}, ctx.Err()
		}
		return m.recent(cmp.Or(max(args.Lines, 0), usualLines)), nil
	}}, nil
}

func (m *Monitor) recent(count int) tool.Result {
	state, data := m.State(), m.Received.Since(-1).Data
	heading := fmt.Sprintf("[%s at %d baud: %s.]\n", state.Port, state.Baud, linkWords[state.Link])
	text := shell.Plain(data[max(0, len(data)-maxRead):])
	if text == "" {
		return tool.Result{Text: heading + "[Nothing has been received.]"}
	}
	lines := strings.Split(text, "\n")
	return tool.Result{Text: heading + strings.Join(lines[max(0, len(lines)-count):], "\n")}
}

var listening = tool.Verb{Name: "listen to", Do: say.F("Listen to"), Did: say.F("Listened to"), Tally: func(n int) say.Text {
	if n == 1 {
		return say.F("listened to the serial port")
	}
	return say.F("listened to %d serial readings", n)
}}
