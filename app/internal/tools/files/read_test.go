package files

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"
)

func TestReadNumbersAndPagesLines(t *testing.T) {
	b := newBench(t, map[string]string{"a": "one\r\ntwo\r\nthree", "empty": "", "wide": strings.Repeat(strings.Repeat("x", 999)+"\n", 100)})
	b.gives("read_file", args{"path": "a"}, "1\tone\n2\ttwo\n3\tthree\n")
	b.gives("read_file", args{"path": b.path("a"), "offset": 2, "limit": 1}, "2\ttwo\n[Lines 2-2 of 3. For more, use offset 3.]\n")
	b.gives("read_file", args{"path": "empty"}, "empty is empty.")
	b.fails("read_file", args{"path": "a", "offset": 4}, "has only 3 lines")
	contains(t, b.call("read_file", args{"path": "wide"}).Text, "[Lines 1-47 of 100. For more, use offset 48.]")
}

func TestLongLineIsCutAndCanBeReadAlone(t *testing.T) {
	b := newBench(t, map[string]string{"a": strings.Repeat("Ω", 5000) + "end\n" + strings.Repeat("x", 100_000)})
	contains(t, b.call("read_file", args{"path": "a"}).Text, "Ω… [4003 more characters: read them with offset 1 and limit 1]")
	contains(t, b.call("read_file", args{"path": "a", "limit": 1}).Text, "Ωend\n")
	contains(t, b.call("read_file", args{"path": "a", "offset": 2, "limit": 1}).Text, "x… [52200 more characters")
}

func TestReadSaysWhatElseItFound(t *testing.T) {
	b := newBench(t, map[string]string{"fw.elf": "\x7fELF\x02\x01\x00\x00", "d.pdf": "%PDF-1.7\n", "src/main.c": "", "board.kicad_sch": "", "big": ""})
	b.must(os.Truncate(b.path("big"), 65<<20))
	for path, want := range map[string]string{
		"fw.elf": "binary file (8 bytes)", "d.pdf": "application/pdf", "src": "is a folder", "big": "has 65 MB", "": "must name a file",
		"main.c": "did you mean src/main.c?", "src/mian.c": "src/main.c?", "board.sch": "board.kicad_sch?", "other": "other does not exist",
	} {
		b.fails("read_file", args{"path": path}, want)
	}
}

func TestStrayNULDoesNotMakeALogBinary(t *testing.T) {
	b := newBench(t, map[string]string{"uart.log": "\x00reset\nboot ok\n"})
	b.gives("grep", args{"pattern": "boot"}, "uart.log:2:boot ok\n")
}

func TestImageIsKnownByItsContent(t *testing.T) {
	var data bytes.Buffer
	b := newBench(t, nil)
	b.must(png.Encode(&data, image.NewGray(image.Rect(0, 0, 30, 20))))
	b.put("scope.jpg", data.String())
	result := b.call("read_file", args{"path": "scope.jpg"})
	if result.Text != "scope.jpg: 30×20 pixels" || len(result.Images) != 1 || result.Images[0].MediaType != "image/png" {
		t.Errorf("got %+v", result)
	}
}
