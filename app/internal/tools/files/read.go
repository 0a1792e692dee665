package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const (
	defaultLines = 2000
	maxLine      = 2000
)

type readArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" jsonschema:"first line, from 1"`
	Limit  int    `json:"limit,omitempty" jsonschema:"number of lines, default 2000"`
}

func (d *Disk) read(_ context.Context, env tool.Env, args readArgs) (tool.Action, error) {
	if args.Offset < 0 || args.Limit < 0 {
		return tool.Action{}, errors.New("offset and limit cannot be negative; lines count from 1")
	}
	p, err := d.locate(env.Project, args.Path)
	if err != nil {
		return tool.Action{}, err
	}
	intent := readIntent(p)
	return tool.Action{
		Intent: intent,
		Run: func(ctx context.Context) (tool.Result, error) {
			if err := p.unmoved(); err != nil {
				return tool.Result{}, err
			}
			raw, _, err := load(p)
			if err != nil {
				return tool.Result{}, d.suggest(ctx, p, err)
			}
			if err := p.unapproved(intent, raw); err != nil {
				return tool.Result{}, err
			}
			result, whole, err := show(p, raw, args)
			if err == nil {
				result.Evidence = []tool.Evidence{{Source: p.name, Hash: tool.Hash(raw), Read: whole}}
			}
			return result, err
		},
	}, nil
}

func readIntent(p place) tool.Intent {
	return p.reading(tool.Intent{Effect: tool.Read, Targets: []string{p.name}, Verb: "read", Subject: p.name, Activity: say.F("Reading %s…", p.base())})
}

// show also says whether its result has all of the text, with no line left out or cut short.
func show(p place, raw []byte, args readArgs) (result tool.Result, whole bool, err error) {
	if picture.Is(raw) {
		result, err = readImage(p, raw)
		return result, false, err
	}
	doc, ok := decode(raw)
	if !ok {
		return tool.Result{}, false, binaryError(p, raw)
	}
	return readLines(p, doc, max(args.Offset, 1), cmp.Or(args.Limit, defaultLines))
}

func binaryError(p place, raw []byte) error {
	kind := count(len(raw), "byte", "bytes")
	if media := http.DetectContentType(raw); media != "application/octet-stream" && !strings.HasPrefix(media, "text/") {
		kind = media + ", " + kind
	}
	return fmt.Errorf("%s is a binary file (%s), not text", p.name, kind)
}

func readImage(p place, raw []byte) (tool.Result, error) {
	image, size, err := picture.Fit(raw)
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s: %w", p.name, err)
	}
	return tool.Result{Text: p.name + ": " + size, Images: []llm.Image{image}, Note: say.F("image")}, nil
}

func readLines(p place, doc document, first, limit int) (result tool.Result, whole bool, err error) {
	if doc.text == "" {
		return tool.Result{Text: p.name + " is empty.", Note: say.F("empty")}, true, nil
	}
	total := strings.Count(strings.TrimSuffix(doc.text, "\n"), "\n") + 1
	if first > total {
		return tool.Result{}, false, fmt.Errorf("%s has only %s; offset %d is past its end", p.name, count(total, "line", "lines"), first)
	}
	var out strings.Builder
	number, shown, cut := 0, 0, false
	for line := range strings.Lines(doc.text) {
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
	note := count(shown, "line", "lines")
	if last := first + shown - 1; last < total {
		fmt.Fprintf(&out, "[Lines %d-%d of %d. For more, use offset %d.]\n", first, last, total, last+1)
	}
	if shown < total {
		note = fmt.Sprintf("%d of %d lines", shown, total)
	}
	if doc.charset == latin1 || doc.charset == shiftJIS {
		fmt.Fprintf(&out, "[Not UTF-8; read as %s.]\n", doc.charset.name)
	}
	return tool.Result{Text: out.String(), Note: say.Plain(note)}, shown == total && !cut, nil
}

// numbered formats a line. One that is read alone may fill the whole result.
func numbered(number int, line string, alone bool) (row string, short bool) {
	room, advice := maxLine, fmt.Sprintf("read them with offset %d and limit 1", number)
	if alone {
		room, advice = maxResult-200, "find text in them with grep, or use shell"
	}
	start := clip(line, room)
	if short = len(start) < len(line); short {
		line = fmt.Sprintf("%s… [%d more characters: %s]", start, utf8.RuneCountInString(line[len(start):]), advice)
	}
	return fmt.Sprintf("%d\t%s\n", number, line), short
}
