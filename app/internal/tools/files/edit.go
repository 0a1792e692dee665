package files

import (
	"context"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

type editArgs struct {
	Path     string `json:"path"`
	Old      string `json:"old" jsonschema:"without line numbers"`
	New      string `json:"new"`
	Encoding string `json:"encoding,omitempty"`
}

func (d *Disk) edit(ctx context.Context, env tool.Env, args editArgs) (tool.Action, error) {
	old, with := unixLines(args.Old), unixLines(args.New)
	switch old {
	case "":
		return tool.Action{}, say.Errorf("old is empty; give the text to replace, or create a file with write_file")
	case with:
		return tool.Action{}, say.Errorf("old and new are the same, so there is nothing to change")
	}
	return d.change(ctx, env.Project, args.Path, args.Encoding, true, func(ctx context.Context, now version) (proposal, error) {
		if !now.exists() {
			return proposal{}, d.suggest(ctx, now.place, fs.ErrNotExist)
		}
		doc, ok := now.charset.decode(now.raw)
		if !ok {
			return proposal{}, binaryError(now.place, now.raw)
		}
		edited, err := replaceOnce(doc, old, with)
		return doc.conclude(now.place, edited, err)
	})
}

func replaceOnce(doc document, old, with string) (proposal, error) {
	// A model cannot see in numbered lines that the last has no line end.
	if short := strings.TrimSuffix(old, "\n"); short != "" && !strings.Contains(doc.view, old) &&
		strings.HasSuffix(doc.view, short) && !strings.HasSuffix(doc.view, "\n") {
		return doc.replace(len(doc.view)-len(short), len(doc.view), strings.TrimSuffix(with, "\n"))
	}
	start := strings.Index(doc.view, old)
	if start < 0 {
		return proposal{}, say.Errorf("old was not found. %s", hint(doc.view, old))
	}
	if strings.LastIndex(doc.view, old) != start {
		return proposal{}, say.Errorf("old matches more than once, at lines %s; add lines around it to make it unique", matchLines(doc.view, old))
	}
	end := start + len(old)
	if end == len(doc.view) {
		with = keepFinalNewline(old, with)
	}
	return doc.replace(start, end, with)
}

// keepFinalNewline makes with end as old does, unless that is the whole change.
func keepFinalNewline(old, with string) string {
	bare := strings.TrimSuffix(with, "\n")
	if with == "" || bare == strings.TrimSuffix(old, "\n") {
		return with
	}
	if strings.HasSuffix(old, "\n") {
		return bare + "\n"
	}
	return bare
}

func lineAt(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }

func matchLines(text, old string) say.Text {
	var lines []string
	for from := 0; strings.Contains(text[from:], old); from++ {
		if len(lines) == 10 {
			return say.F("%s and more", strings.Join(lines, ", "))
		}
		from += strings.Index(text[from:], old)
		lines = append(lines, strconv.Itoa(lineAt(text, from)))
	}
	return say.Plain(strings.Join(lines, ", "))
}

type writeArgs struct {
	Path     string `json:"path"`
	Content  string `json:"content"`
	Encoding string `json:"encoding,omitempty"`
}

func (d *Disk) write(ctx context.Context, env tool.Env, args writeArgs) (tool.Action, error) {
	if strings.HasSuffix(filepath.ToSlash(args.Path), "/") {
		return tool.Action{}, say.Errorf("%s names a folder; give a file in it, and the folder is made too", args.Path)
	}
	return d.change(ctx, env.Project, args.Path, args.Encoding, false, func(_ context.Context, now version) (written proposal, err error) {
		if now.exists() && env.Unseen != nil {
			if err := env.Unseen(now.name, tool.Hash(now.raw)); err != nil {
				return written, err
			}
		}
		doc, ok := now.charset.decode(now.raw)
		if ok && len(now.raw) > 0 {
			written, err = doc.replace(0, len(doc.view), unixLines(strings.TrimPrefix(args.Content, "\uFEFF")))
		} else {
			doc, _ = now.charset.decode(nil)
			err = doc.encode(&written, args.Content)
		}
		return doc.conclude(now.place, written, err)
	})
}
