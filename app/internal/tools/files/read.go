package files

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const (
	defaultLines = 2000
	maxLine      = 2000
)

type readArgs struct {
	Path     string `json:"path"`
	Offset   int    `json:"offset,omitempty" jsonschema:"first line, from 1"`
	Limit    int    `json:"limit,omitempty" jsonschema:"default 2000"`
	Encoding string `json:"encoding,omitempty" jsonschema:"if not Unicode, e.g. shift_jis or GBK"`
}

func (d *Disk) read(_ context.Context, env tool.Env, args readArgs) (tool.Action, error) {
	if args.Offset < 0 || args.Limit < 0 {
		return tool.Action{}, say.Errorf("offset and limit cannot be negative; lines count from 1")
	}
	p, set, err := d.locateText(env.Project, args.Path, args.Encoding)
	if err != nil {
		return tool.Action{}, err
	}
	intent := readIntent(p)
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		raw, err := p.loadApproved(intent)
		if err != nil {
			return tool.Result{}, d.suggest(ctx, p, err)
		}
		result, whole, err := show(p, raw, set, args)
		if err == nil {
			result.Evidence = []tool.Evidence{{Source: p.name, Hash: tool.Hash(raw), Read: whole}}
		}
		return result, err
	}}, nil
}

func readIntent(p place) tool.Intent {
	return p.reading(tool.Intent{Effect: tool.Read, Targets: []string{p.name}, Verb: "read", Subject: p.name, Activity: say.F("Reading %s…", p.base())})
}

// show also says whether its result has all of the text, with no line left out or cut short.
func show(p place, raw []byte, set charset, args readArgs) (result tool.Result, whole bool, err error) {
	if picture.Is(raw) {
		image, size, err := picture.Fit(raw)
		if err != nil {
			return result, false, say.Errorf("%s: %w", p.name, err)
		}
		return tool.Result{Text: p.name + ": " + size, Images: []llm.Image{image}, Note: say.F("image")}, false, nil
	}
	doc, ok := set.decode(raw)
	first, limit := max(args.Offset, 1), cmp.Or(args.Limit, defaultLines)
	total := strings.Count(strings.TrimSuffix(doc.view, "\n"), "\n") + 1
	switch {
	case !ok:
		return result, false, binaryError(p, raw)
	case doc.view == "":
		return tool.Result{Text: p.name + " is empty.", Note: say.F("empty")}, true, nil
	case first > total:
		return result, false, say.Errorf("%s has only %s; offset %d is past its end", p.name, say.Count(total, "%d line", "%d lines"), first)
	}
	var out strings.Builder
	number, shown, cut := 0, 0, false
	for line := range strings.Lines(doc.view) {
		if number++; number < first {
			continue
		}
		row, short := numbered(number, strings.TrimSuffix(line, "\n"), limit == 1 || total == 1)
		if shown == limit || out.Len()+len(row) > maxResult {
			break
		}
		out.WriteString(row)
		shown, cut = shown+1, cut || short
	}
	note := say.Count(shown, "%d line", "%d lines")
	if last := first + shown - 1; last < total {
		fmt.Fprintf(&out, "[Lines %d-%d of %d. For more, use offset %d.]\n", first, last, total, last+1)
	}
	if shown < total {
		note = say.F("%d of %d lines", shown, total)
	}
	if advice := doc.advice(); !advice.IsZero() {
		fmt.Fprintln(&out, advice)
	}
	return tool.Result{Text: out.String(), Note: say.Join([]say.Text{note, doc.remark()}, ", ")}, shown == total && !cut, nil
}

func binaryError(p place, raw []byte) error {
	kind := say.Count(len(raw), "%d byte", "%d bytes")
	if media := http.DetectContentType(raw); media != "application/octet-stream" && !strings.HasPrefix(media, "text/") {
		kind = say.F("%s, %s", media, kind)
	} else if bytes.Count(raw, []byte{0}) > len(raw)/3 {
		return say.Errorf("%s is a binary file (%s), not text; for UTF-16 without a byte-order mark, give encoding utf-16le or utf-16be", p.name, kind)
	}
	return say.Errorf("%s is a binary file (%s), not text", p.name, kind)
}

// numbered formats a line. One that is read alone may fill the whole result.
func numbered(number int, line string, alone bool) (row string, short bool) {
	room, advice := maxLine, fmt.Sprintf("read them with offset %d and limit 1", number)
	if alone {
		room, advice = maxResult-200, "find text in them with grep, or use shell"
	}
	start := text.Head(line, room)
	if short = len(start) < len(line); short {
		line = fmt.Sprintf("%s… [%d more characters: %s]", start, utf8.RuneCountInString(line[len(start):]), advice)
	}
	return fmt.Sprintf("%d\t%s\n", number, line), short
}
