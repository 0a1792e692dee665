//go:build window && linux

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fanout/app/internal/provider/mock"
)

func TestWindowFollowsTheEndUnlessScrolledUp(t *testing.T) {
	const (
		viewport = `document.querySelector(".timeline-viewport")`
		atEnd    = `(v => v.scrollTop > 0 && v.scrollHeight - v.scrollTop - v.clientHeight < 2)(` + viewport + `)`
		// Wheel scrolling is animated, so the place counts only once it has stood for some frames.
		place = `(async v => {
			for (let last, still = 0; still < 10; last = v.scrollTop, await new Promise(requestAnimationFrame)) {
				still = v.scrollTop === last ? still + 1 : 0;
				if (still === 10) return v.scrollTop;
			}
		})(` + viewport + `)`
	)
	u := newUser(t)
	replies := u.answers()
	part := func(n int) mock.Reply {
		reply := call("glob", args{"pattern": fmt.Sprint(n)})
		reply.Text = strings.Repeat("A paragraph.\n\n", 40) + fmt.Sprintf("End of part %d.", n)
		return reply
	}
	w := u.opens(u.project)
	say(w, "Tell me at length")
	for n := range 2 {
		replies <- part(n)
		w.WaitText(fmt.Sprintf("End of part %d.", n))
		w.WaitFor(atEnd)
	}

	w.Hover(".timeline-viewport", "")
	w.WheelUp(5)
	w.WaitFor(`document.querySelector(".to-end")`)
	before := w.Eval(place)
	replies <- part(2)
	w.WaitFor(`document.body.textContent.includes("End of part 2.")`)
	if after := w.Eval(place); after != before {
		t.Errorf("new output moved the reader from %v to %v", before, after)
	}

	w.Click(".to-end", "")
	w.WaitFor(atEnd)
	replies <- part(3)
	w.WaitText("End of part 3.")
	w.WaitFor(atEnd)

	height := w.Eval(composer + ".clientHeight")
	w.Click("#composer", "")
	w.Key("a", "shift+Return", "b", "shift+Return", "c", "shift+Return", "d")
	composerHolds(w, "a\nb\nc\nd")
	w.WaitFor(fmt.Sprintf("(c => c.clientHeight > %v && c.scrollHeight <= c.clientHeight)(%s)", height, composer))
	w.WaitFor(atEnd)
	w.Key(strings.Fields(strings.Repeat("shift+Return ", 25))...)
	w.WaitFor("(c => c.scrollTop > 0 && c.clientHeight < innerHeight / 2)(" + composer + ")")
	w.Key("ctrl+a", "BackSpace")
	w.WaitFor(fmt.Sprintf("%s.clientHeight === %v", composer, height))
	w.Close()
}

func TestWindowHandsLinksToTheBrowser(t *testing.T) {
	const link = "https://example.invalid/~parts/LDO_(3V3)"
	u := newUser(t)
	u.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >>\"$(dirname \"$0\")/opened\"\n")
	u.must(os.Chmod(filepath.Join(u.project, "bin/xdg-open"), 0o755))
	u.env = append(u.env, "PATH="+filepath.Join(u.project, "bin")+":/usr/bin:/bin")
	u.answers() <- mock.Reply{Text: "See [the datasheet](<" + link + ">)."}
	w := u.opens(u.project)
	say(w, "Where is it?")
	w.Click("a", "the datasheet")
	u.until(link, func() string { return u.read("bin/opened") })
	w.WaitFor(`location.protocol === "wails:"`)
	w.Close()
}

func TestWindowTakesDroppedAndPastedFiles(t *testing.T) {
	u := newUser(t)
	picture := func(width int) string {
		var data bytes.Buffer
		u.must(png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 30))))
		return data.String()
	}
	desk := t.TempDir()
	file := func(name, content string) string {
		path := filepath.Join(desk, name)
		u.must(os.WriteFile(path, []byte(content), 0o644))
		return path
	}
	u.connect(mock.Start(t, func(_ context.Context, r mock.Request) mock.Reply {
		pictures := 0
		for _, part := range r.Messages[0].Parts {
			if part.Image != nil {
				pictures++
			}
		}
		return mock.Reply{Text: fmt.Sprintf("I see %d pictures.", pictures)}
	}))
	w := u.opens(u.project)
	const noticed = `document.documentElement.hasAttribute("data-dropping")`
	attached := func(name string) {
		w.WaitFor(`document.querySelector("button[aria-label='Remove ` + name + `']")`)
	}

	w.Click("#composer", "")
	w.Drag(noticed, file("波形 1.png", picture(40)), desk)
	attached("波形 1.png")
	w.WaitText("could not be read. Is it a folder?")
	w.WaitFor("!" + noticed)

	w.Click("#composer", "")
	w.CopyImage(file("screen.png", picture(50)))
	w.Key("ctrl+v")
	attached("image.png")
	w.CopyFiles(file("copied.png", picture(60)))
	w.Key("ctrl+v")
	attached("copied.png")
	composerHolds(w, "")
	u.photograph(w, "attachments")
	say(w, "What are these?")
	w.WaitText("I see 3 pictures.")

	w.Drag(noticed, file("emc.md", "---\nname: emc\ndescription: Looks for EMC risks.\n---\nLook for EMC risks.\n"))
	u.until("Looks for EMC risks.", func() string { return u.read(".embedr/agents/emc.md") })
	w.Close()
}
