package helpers

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
)

const (
	hitLimit      = 40
	hitsPerThread = 3
	// A snippet has up to this many characters before and after the match.
	leadIn, leadOut = 30, 120
)

// Hit is a message that has all of the words searched for.
type Hit struct {
	Thread string `json:"thread"`
	// Seq is that of the message's row.
	Seq int64 `json:"seq"`
	At  int64 `json:"at"`
	// Call is set for a question, an answer or a reason for a denial. It names the row, and Seq is that of the request.
	Call string `json:"call,omitempty"`
	// Before, Match and After are the text around the first word.
	Before string `json:"before"`
	Match  string `json:"match"`
	After  string `json:"after"`
}

// index holds what was said in every thread. It is built by the first search, and extended by each.
type index struct {
	through int64
	entries []entry
	// asked holds the place of each request that has had no answer, by its id.
	asked map[string]entry
}

type entry struct {
	Hit
	text, folded string
}

// foldCase makes case, width and the kind of kana not matter, and keeps the count of characters.
func foldCase(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'ァ' && r <= 'ヶ' {
			return r - 'ァ' + 'ぁ'
		}
		return unicode.ToLower(r)
	}, text)
}

func (x *index) apply(event thread.Event) {
	x.through = event.Seq
	said := entry{Hit: Hit{Thread: event.Thread, Seq: event.Seq, At: event.At}}
	var text string
	switch body := event.Body.(type) {
	case *thread.Input:
		// A report is found in its helper's own thread.
		if body.Source != thread.Notice && body.Source != thread.Report {
			text = body.Text
		}
	case *thread.Replied:
		text = llm.Join(body.Reply.Parts, llm.KindText)
	case *thread.Revised:
		x.entries = slices.DeleteFunc(x.entries, func(e entry) bool { return e.Seq == body.Input })
		said.Seq, text = body.Input, body.Text
	case *thread.Asked:
		if x.asked == nil {
			x.asked = map[string]entry{}
		}
		said.Call, text = body.Request.CallID, body.Request.Question
		x.asked[body.Request.ID] = said
	case *thread.Answered:
		request := x.asked[body.RequestID]
		delete(x.asked, body.RequestID)
		said.Seq, said.Call, text = request.Seq, request.Call, body.Answer.Text
	}
	if text = norm.NFKC.String(text); text != "" {
		said.text, said.folded = text, foldCase(text)
		x.entries = append(x.entries, said)
	}
}

// Search finds messages in all threads, latest first. It matches parts of words, so it needs no spaces between them.
func (p *Project) Search(query string) ([]Hit, error) {
	hits, words := []Hit{}, strings.Fields(foldCase(norm.NFKC.String(query)))
	if len(words) == 0 {
		return hits, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.store.Sayings(p.index.through, p.index.apply); err != nil {
		return nil, err
	}
	found := map[string]int{}
	for _, e := range slices.Backward(p.index.entries) {
		if found[e.Thread] == hitsPerThread || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(e.folded, word) }) {
			continue
		}
		found[e.Thread]++
		if hits = append(hits, e.hit(words[0])); len(hits) == hitLimit {
			break
		}
	}
	return hits, nil
}

func (e entry) hit(word string) Hit {
	text := []rune(e.text)
	start := len([]rune(e.folded[:strings.Index(e.folded, word)]))
	end := start + len([]rune(word))
	e.Before, e.Match, e.After = string(text[max(0, start-leadIn):start]), string(text[start:end]), string(text[end:min(len(text), end+leadOut)])
	if start > leadIn {
		e.Before = "…" + e.Before
	}
	return e.Hit
}
