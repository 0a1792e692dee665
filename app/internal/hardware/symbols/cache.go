package symbols

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// cacheFormat must change with entry's fields, and with partKey and wordsOf.
const cacheFormat = "fanout symbols 1"

// A cache file is a header line, then a line of tab-separated fields for each
// entry. Loading it allocates almost nothing, as the fields are parts of one string.

func (s *shelf) cacheFile(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("%.12x.index", sha256.Sum256([]byte(s.path))))
}

func (s *shelf) header(body []byte) string {
	return fmt.Sprintf("%s %s %08x\n", cacheFormat, s.stamp, crc32.ChecksumIEEE(body))
}

func (e *entry) texts() [8]*string {
	return [...]*string{&e.name, &e.description, &e.footprint, &e.datasheet, &e.parent, &e.key, &e.words, &e.file}
}

// load reports whether a whole and current index was there.
func (s *shelf) load(dir string) bool {
	if dir == "" {
		return false
	}
	data, err := disk.Read(s.cacheFile(dir))
	header, body, _ := strings.Cut(string(data), "\n")
	if err != nil || header+"\n" != s.header(data[len(data)-len(body):]) {
		return false
	}
	entries := make([]entry, strings.Count(body, "\n"))
	for i := range entries {
		var line string
		line, body, _ = strings.Cut(body, "\n")
		e := &entries[i]
		for _, text := range e.texts() {
			*text, line, _ = strings.Cut(line, "\t")
		}
		start, end, _ := strings.Cut(line, "\t")
		e.start, _ = strconv.Atoi(start)
		if e.end, err = strconv.Atoi(end); err != nil {
			return false
		}
	}
	s.entries = entries
	return true
}

// save may fail in silence: that costs the next start some time, and nothing else.
func (s *shelf) save(dir string) {
	if dir == "" || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	var body []byte
	for i := range s.entries {
		for _, text := range s.entries[i].texts() {
			body = append(append(body, *text...), '\t')
		}
		body = fmt.Appendf(body, "%d\t%d\n", s.entries[i].start, s.entries[i].end)
	}
	// The checksum catches a file that is half written, by a crash or by another process.
	_ = os.WriteFile(s.cacheFile(dir), append([]byte(s.header(body)), body...), 0o600)
}
