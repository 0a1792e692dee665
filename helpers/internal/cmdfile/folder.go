package cmdfile

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"fanout/helpers/say"
	"fanout/helpers/whole"

	"github.com/gofrs/flock"
)

//go:embed SKILL.md
var skill string

const (
	skillName = "\nname: fanout-tabs\n"
	firstPort = 10500
	// keepAnswers is how long an answer waits for its caller.
	keepAnswers = time.Hour
)

// folder is the runtime folder, which several apps may share, as one of them holds it.
type folder struct {
	dir  string
	port int
	lock *flock.Flock
}

// Commands returns the folder in which commands are dropped.
func (f folder) Commands() string { return filepath.Join(f.dir, "agent-commands") }

// Manifest returns the file that lists the tabs.
func (f folder) Manifest() string { return filepath.Join(f.dir, fmt.Sprintf("tabs-%d.json", f.port)) }

// Skill returns the file that explains the protocol.
func (f folder) Skill() string { return filepath.Join(f.dir, "SKILL.md") }

// Port returns the app's number.
func (f folder) Port() int { return f.port }

// Dir returns the runtime folder.
func (f folder) Dir() string { return f.dir }

func (f folder) responses() string         { return filepath.Join(f.Commands(), "responses") }
func (f folder) response(id string) string { return filepath.Join(f.responses(), id+".json") }

func (f folder) status(agentID string) string {
	return filepath.Join(f.dir, "status", strconv.Itoa(f.port)+"-"+agentID)
}

func (f folder) transcript(id string) string { return filepath.Join(f.dir, "transcripts", id+".jsonl") }

// take makes the folder private, and holds the first number whose lock is free. A lock ends with its process.
func take(dir string) (f folder, err error) {
	f.dir = dir
	if info, err := os.Stat(dir); err == nil && info.Mode()&fs.ModeSticky != 0 {
		return f, say.Errorf("it is shared with other users; name a folder of its own")
	}
	for _, each := range []string{dir, f.Commands(), f.responses(), filepath.Join(dir, "status"), filepath.Join(dir, "transcripts"), filepath.Join(dir, "locks")} {
		if err := os.MkdirAll(each, 0o700); err != nil {
			return f, err
		}
		if err := os.Chmod(each, 0o700); err != nil {
			return f, err
		}
	}
	for f.port = firstPort; ; f.port++ {
		f.lock = flock.New(filepath.Join(dir, "locks", strconv.Itoa(f.port)))
		if locked, err := f.lock.TryLock(); err != nil {
			return f, err
		} else if locked {
			break
		}
	}
	removeWhere(filepath.Join(dir, "status"), func(info fs.FileInfo) bool {
		own, _ := filepath.Match(strconv.Itoa(f.port)+"-*", info.Name())
		return own
	})
	// The user names the folder, so a skill that is there may be another.
	if there, err := os.ReadFile(f.Skill()); errors.Is(err, fs.ErrNotExist) || string(there) != skill && strings.Contains(string(there), skillName) {
		// The protocol works without it.
		_ = replace(f.Skill(), []byte(skill))
	}
	return f, nil
}

func (f folder) removeOldAnswers() {
	removeWhere(f.responses(), func(info fs.FileInfo) bool { return time.Since(info.ModTime()) > keepAnswers })
}

// removeWhere leaves what it cannot remove for the next time.
func removeWhere(dir string, unwanted func(fs.FileInfo) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && unwanted(info) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// replace is whole.Replace without the sync, since the log has the truth.
func replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return whole.Write(path, data, whole.Options{Mode: new(fs.FileMode(0o600)), Unsynced: true})
}
