package roles

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var electronics = regexp.MustCompile(`(?i)kicad|zener|\.zen\b|(\b|_)(boms?|erc|drc|dfm|mpns?|pcb|lcsc)(\b|_)|schematic|netlist|datasheet|footprint|gerber|electronic`)

// The test is here, since no file of the core may hold those words.
func TestTheCoreNamesNothingOfElectronics(t *testing.T) {
	general := strings.Fields("read_file write_file edit_file glob grep web_search web_fetch")
	own := []string{"read_serial", "update_layout"}
	for _, builtIn := range Types {
		own = append(own, slices.DeleteFunc(slices.Clone(builtIn.Tools), func(name string) bool { return slices.Contains(general, name) })...)
	}
	tools, read := regexp.MustCompile(strings.Join(own, "|")), 0
	err := filepath.WalkDir("../../../helpers", func(path string, _ fs.DirEntry, err error) error {
		if ending := filepath.Ext(path); err != nil || ending != ".go" && ending != ".md" {
			return err
		}
		data, err := os.ReadFile(path)
		for i, line := range strings.Split(string(data), "\n") {
			if word := electronics.FindString(line) + tools.FindString(line); word != "" {
				t.Errorf("%s:%d names %q; the app must hand that in", path, i+1, word)
			}
		}
		read++
		return err
	})
	if err != nil || read < 100 {
		t.Fatalf("read %d files: %v", read, err)
	}
}
