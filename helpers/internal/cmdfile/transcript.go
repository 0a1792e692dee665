package cmdfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"time"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
)

// transcriptEvery is how far the transcript of a thread at work may lag.
const transcriptEvery = 500 * time.Millisecond

// transcript is how far a thread's file has been written, and when.
type transcript struct {
	through   int64
	writtenAt time.Time
}

type line struct {
	Type    llm.Role `json:"type"`
	Message struct {
		Role    llm.Role `json:"role"`
		Content []block  `json:"content"`
	} `json:"message"`
}

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func (a *Adapter) writeTranscript(t *tab) {
	if t.through == t.view.Last || !t.view.Status.AtRest() && time.Since(t.writtenAt) < transcriptEvery {
		return
	}
	path := a.transcript(t.view.ID)
	info, err := os.Stat(path)
	if err != nil {
		t.through = 0
	} else if t.writtenAt.IsZero() && t.view.Cause != thread.Interrupted && info.ModTime().UnixMilli() > t.view.UpdatedAt {
		// An earlier start left it complete.
		t.transcript = transcript{t.view.Last, info.ModTime()}
		return
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	err = a.options.Engine.Replay(t.view.ID, t.through, t.view.Last, func(event thread.Event) {
		if role, text := said(event); text != "" {
			entry := line{Type: role}
			entry.Message.Role, entry.Message.Content = role, []block{{"text", text}}
			_ = encoder.Encode(entry) // a buffer takes anything
		}
	})
	if err == nil && t.through == 0 {
		err = replace(path, lines.Bytes())
	} else if err == nil {
		err = appendTo(path, lines.Bytes())
	}
	if t.transcript = (transcript{t.view.Last, time.Now()}); err != nil {
		t.through = 0
	}
}

// said leaves out a reply that is only tool calls, so that the last assistant line is always the last answer.
func said(event thread.Event) (llm.Role, string) {
	switch body := event.Body.(type) {
	case *thread.Replied:
		return llm.Assistant, llm.Join(body.Reply.Parts, llm.KindText)
	case *thread.Input:
		if body.Source != thread.Notice && body.Source != thread.Report {
			return llm.User, body.Text
		}
	}
	return "", ""
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		// The time says how much the file covers, also when nothing was added.
		err = os.Chtimes(path, time.Time{}, time.Now())
	}
	return errors.Join(err, file.Close())
}
