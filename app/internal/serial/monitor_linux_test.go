package serial

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"fanout/helpers/tool"
)

// rig is a monitor, and a board that is a pseudo-terminal behind a link.
type rig struct {
	*testing.T
	*Monitor
	link, device string
	board        *os.File
	taken        atomic.Bool
	moved        chan struct{}
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, link: filepath.Join(t.TempDir(), "ttyACM0"), moved: make(chan struct{}, 100)}
	r.Monitor = New(func(string) bool { return r.taken.Load() }, func() { r.moved <- struct{}{} })
	t.Cleanup(r.Close)
	r.plug()
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) plug() {
	board, port, err := pty.Open()
	r.must(err)
	r.board, r.device = board, port.Name()
	r.Cleanup(func() { _ = board.Close() })
	r.must(port.Close())
	r.must(os.Symlink(r.device, r.link))
}

func (r *rig) await(link Link) {
	for r.State().Link != link {
		<-r.moved
	}
}

// say returns once the monitor has received text.
func (r *rig) say(text string) {
	piece := r.Received.Since(-1)
	_, err := r.board.WriteString(text)
	r.must(err)
	for want := piece.Next + int64(len(text)); piece.Next < want; {
		piece = r.Received.Await(r.Context(), piece.Next)
	}
}

func (r *rig) expectRead(args, want string) {
	r.Helper()
	action, err := r.Tools()[0].Prepare(r.Context(), tool.Env{}, []byte(args))
	r.must(err)
	if missing, ok := tool.Decide(tool.ModePlan, action.Intent, nil); !ok || missing != nil {
		r.Error("reading needs permission")
	}
	result, err := action.Run(r.Context())
	if r.must(err); !strings.HasSuffix(result.Text, want) {
		r.Errorf("read %q, want it to end in %q", result.Text, want)
	}
}

func TestMonitorTalksToABoardAndAgentsReadIt(t *testing.T) {
	r := newRig(t)
	for port, want := range map[string]string{r.link + "x": "there is no port", os.DevNull: "not a serial port", "": "choose a port"} {
		if err := r.Connect(port, 115200); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", port, err)
		}
	}
	if _, err := r.Tools()[0].Prepare(t.Context(), tool.Env{}, nil); err == nil || !strings.Contains(err.Error(), "not connected") {
		t.Errorf("with nothing to read, the tool says %v", err)
	}
	r.must(r.Connect(r.link, 115200))
	r.say("boot\r\n\x1b[32mI (31) 起動\x1b[0m\r\nready\r\n")
	r.expectRead(`{"lines": 2}`, "115200 baud: listening.]\nI (31) 起動\nready")
	r.must(r.Send("reset\r\n"))
	if line, _ := bufio.NewReader(r.board).ReadString('\n'); line != "reset\r\n" {
		t.Errorf("the board got %q", line)
	}
	if open, err := exec.Command("ls", "-l", "/proc/self/fd/").Output(); err != nil || strings.Contains(string(open), r.device) {
		t.Errorf("a child inherits the port: %s %v", open, err)
	}
	r.Close()
	r.expectRead(`{}`, "no longer listening.]\nboot\nI (31) 起動\nready")
}

func TestMonitorGivesWayAndComesBackAfterAReset(t *testing.T) {
	r := newRig(t)
	r.must(r.Connect(r.link, 9600))
	r.say("old\n")
	r.taken.Store(true)
	r.Settle()
	if _, err := r.board.Read(make([]byte, 1)); err == nil || r.Send("x") == nil || r.State().Link != Yielded {
		t.Fatalf("the port is still open: %+v", r.State())
	}
	r.taken.Store(false)
	r.Settle()
	r.say("new\n")

	r.must(os.Remove(r.link))
	r.must(r.board.Close())
	r.await(Lost)
	r.plug()
	r.await(Open)
	r.say("again\n")
	r.expectRead(`{}`, "old\nnew\nagain")
}

// A pseudo-terminal has no DTR, but it keeps the flag by which a real port would lower it.
func TestLettingGoOfAPortDoesNotHangItUp(t *testing.T) {
	r := newRig(t)
	settings, err := unix.IoctlGetTermios(int(r.board.Fd()), unix.TCGETS)
	r.must(err)
	settings.Cflag |= unix.HUPCL
	r.must(unix.IoctlSetTermios(int(r.board.Fd()), unix.TCSETS, settings))
	r.must(r.Connect(r.link, 115200))
	r.Close()
	if settings, err = unix.IoctlGetTermios(int(r.board.Fd()), unix.TCGETS); err != nil || settings.Cflag&unix.HUPCL != 0 {
		t.Errorf("the next connection would reset the board: %v", err)
	}
}
