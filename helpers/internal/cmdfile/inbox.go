package cmdfile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fanout/helpers/text"
	"fanout/helpers/whole"
)

const (
	sizeLimit = 1 << 20
	// patience is how long a file that was written in place may stay unfinished.
	patience = 2 * time.Second
)

// dropped is a command file. Its id is as its name has it.
type dropped struct {
	id, path string
	info     fs.FileInfo
}

// commandID says whether a file is a command for this app.
func (f folder) commandID(path string) (id string, own bool) {
	id, numbered := strings.CutPrefix(filepath.Base(path), fmt.Sprintf("cmd-%d-", f.port))
	id, typed := strings.CutSuffix(id, ".json")
	return id, numbered && typed && id != ""
}

// waiting lists this app's commands, oldest first.
func (f folder) waiting() (files []dropped) {
	// A folder that has gone is made again at the next poll.
	entries, _ := os.ReadDir(f.Commands())
	for _, entry := range entries {
		if id, own := f.commandID(entry.Name()); own && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				files = append(files, dropped{id, filepath.Join(f.Commands(), entry.Name()), info})
			}
		}
	}
	slices.SortStableFunc(files, func(a, b dropped) int { return a.info.ModTime().Compare(b.info.ModTime()) })
	return files
}

var errUnfinished = errors.New("the file is not one complete JSON object; write it as .tmp-ID and rename it")

// read returns as much of the command as it could read, also with an error.
func (d dropped) read(legacy func() text.Encoding) (c command, err error) {
	if !d.info.Mode().IsRegular() {
		return c, errors.New("the command is not an ordinary file")
	}
	data, err := whole.Read(d.path, sizeLimit+1)
	if err != nil {
		return c, err
	} else if len(data) > sizeLimit {
		return c, errors.New("the file is over the limit of 1 MB; save the text in the project, and name that file in the prompt")
	}
	decoded, unfit := text.Decode(data, legacy())
	decoder := json.NewDecoder(strings.NewReader(decoded.Text))
	err = decoder.Decode(&c)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return c, fmt.Errorf("%q must be a string", mismatch.Field)
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return c, errUnfinished
	case err != nil:
		return command{}, fmt.Errorf("the file is not a JSON object: %w", err)
	case strings.TrimSpace(decoded.Text[decoder.InputOffset():]) != "":
		return command{}, errors.New("the file has more after its JSON object")
	case decoded.Assumed:
		c.note = "the file is not UTF-8, so it was read as " + decoded.Encoding
	}
	return c, unfit
}

// answerAll says whether it left a file that is still being written.
func (a *Adapter) answerAll(ctx context.Context) (unfinished bool) {
	for _, file := range a.waiting() {
		c, err := file.read(a.options.Encoding)
		switch {
		case ctx.Err() != nil:
			return false
		case errors.Is(err, fs.ErrNotExist):
		case errors.Is(err, errUnfinished) && time.Since(file.info.ModTime()).Abs() < patience:
			unfinished = true
		case err != nil:
			a.answer(file, c.failure(invalid, err.Error()), nil)
		default:
			reply, held := a.obey(ctx, file.id, c)
			reply.Message = strings.Trim(reply.Message+"; "+c.note, "; ")
			a.answer(file, reply, held)
		}
	}
	return unfinished
}

// answer shows the command's effect in the exports first.
func (a *Adapter) answer(file dropped, reply answer, held *tab) {
	out, _ := text.JSON(reply) // an answer is always JSON
	a.mu.Lock()
	defer a.mu.Unlock()
	if held != nil {
		held.holds = append(held.holds, hold{answer: a.response(file.id), until: time.Now().Add(longestHold)})
	}
	a.export()
	// The command goes before its answer appears, so that the same command dropped again is never removed
	// unanswered. It is set aside rather than removed, so that a crash in between still gets an answer.
	aside := file.path + asideSuffix
	if whole.Rename(file.path, aside) != nil {
		return
	}
	_ = replace(a.response(file.id), out) // the caller's own time-out is all that can tell it
	_ = os.Remove(aside)
}

const asideSuffix = ".answering"

// refuseLeftovers answers the commands that were dropped for an app which has since gone.
func (a *Adapter) refuseLeftovers() {
	entries, _ := os.ReadDir(a.Commands())
	for _, entry := range entries {
		name, aside := strings.CutSuffix(entry.Name(), asideSuffix)
		if id, own := a.commandID(name); aside && own {
			if _, err := os.Stat(a.response(id)); err == nil {
				_ = os.Remove(filepath.Join(a.Commands(), entry.Name()))
			} else {
				_ = os.Rename(filepath.Join(a.Commands(), entry.Name()), filepath.Join(a.Commands(), name))
			}
		}
	}
	for _, file := range a.waiting() {
		c, _ := file.read(a.options.Encoding)
		reason := "the command was left from before this Fanout started, so it was not run"
		if holder, _ := a.options.Engine.Holder(key(file.id)); holder != "" {
			reason = "a Fanout that has since ended had already run the command, so it was not run again; its thread is " + holder
		}
		a.answer(file, c.failure(invalid, reason), nil)
	}
}
