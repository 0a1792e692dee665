package config

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// version is the format of settings.json and keys.json.
const version = 1

const lockWait = 10 * time.Second

// readJSON fills into from a versioned file. A missing or blank file is no error.
func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot read Fanout's settings: %w", err)
	}
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	// The version is read alone, as a newer file may give other fields new types.
	var head struct {
		Version int `json:"version"`
	}
	if json.Unmarshal(data, &head) == nil && head.Version > version {
		return fmt.Errorf("%s was written by a newer Fanout (format %d; this one reads %d); update Fanout", path, head.Version, version)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s is damaged: %s; correct the file, or delete it to start afresh", path, damage(data, err))
	}
	return nil
}

// damage says where a file is wrong without quoting it, as it may hold keys.
func damage(data []byte, err error) string {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf("line %d is not valid JSON", line(max(syntax.Offset-1, 0)))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Sprintf("%q on line %d has the wrong type", wrong.Field, line(wrong.Offset))
	}
	return "it is not a JSON object"
}

// WriteJSON replaces a file in one step, so that it is readable by the user
// alone. It creates the folder, and writes through a symbolic link.
func WriteJSON(path string, value any) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	if err == nil {
		err = replace(path, data.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return nil
}

func replace(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// locked runs write while no other goroutine or process writes to the store.
func (s *Store) locked(write func() error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := os.MkdirAll(s.dirs.Config, 0o700); err != nil {
		return fmt.Errorf("cannot create the settings folder: %w; set FANOUT_HOME to a folder that you can write to", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(s.dirs.Config, "settings.lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another Fanout has held %s for %s; close it and try again", lock.Path(), lockWait)
	} else if err != nil {
		return fmt.Errorf("cannot lock the settings: %w", err)
	}
	defer func() { _ = lock.Close() }()
	return write()
}
