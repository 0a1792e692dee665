package claims

import (
	"strings"

	"fanout/helpers/tool"
)

// grepped divides a result among its files. A match's own text shows nothing of a place that it names.
func (f *files) grepped(o *tool.Observation) {
	for rest := o.Result.Text; rest != ""; {
		name, _, _ := strings.Cut(head(rest, 500), "\n")
		if colon := strings.IndexByte(name[min(2, len(name)):], ':'); colon >= 0 {
			name = name[:colon+3]
		}
		size := 0
		for text := range strings.Lines(rest) {
			if size > 0 && (name == "" || !strings.HasPrefix(text, name)) {
				break
			}
			size += len(text)
		}
		if file, ok := strings.CutSuffix(name, ":"); ok {
			f.greps[slashed(file)] = append(f.greps[slashed(file)], view{by: o, text: rest[:size], origin: len(name)})
		}
		rest = rest[size:]
	}
}

// matches parses what grepped kept, whose origin is the length of the path before each line's number.
func matches(blocks []view) (views []view) {
	for _, block := range blocks {
		for text := range strings.Lines(block.text) {
			if line, size := number(text[block.origin:]); size > 0 {
				views = append(views, view{interval: interval{line, line}, by: block.by, text: text, origin: line})
			}
		}
	}
	return views
}

// mentioned notes each path:12 of a result, and Python's `"path", line 12`, unless the call itself said it.
func (f *files) mentioned(o *tool.Observation) {
	for text := range strings.Lines(o.Result.Text) {
		separator := ":"
		if strings.HasPrefix(text, `  File "`) {
			separator = `", line `
		}
		for at := 0; ; {
			next := strings.Index(text[at:], separator)
			if next < 0 {
				break
			}
			end := at + next
			at = end + len(separator)
			line, size := number(text[at:])
			if size == 0 || !letter(byteAt(text, end-1)) {
				continue
			}
			name := trailingPath(text[:end])
			if strings.Contains(o.Call.Args, text[end-len(name):at+size]) {
				continue
			}
			v := view{interval: interval{line, line}, by: o, text: passage(text, end, at), origin: line}
			f.mentions[slashed(name)] = append(f.mentions[slashed(name)], v)
			// A line that starts with a path shows where one with spaces begins.
			if long := text[:end]; long != name && len(long) < 200 && !strings.Contains(long, ":") && strings.Contains(long, "/") && !strings.Contains(name, "/") {
				f.mentions[slashed(long)] = append(f.mentions[slashed(long)], v)
			}
		}
	}
}

var printing = lazy(`^(?:(cat -n|nl(?: -ba)?|(?:grep|rg) [^|;&]*?-\w*n\w* [^|;&]*?|(?:grep|rg) -\w*n\w* [^;&]*?)|cat|head(?: -n ?\d+| -\d+)?|sed -n ['"]?(\d+)(?:,\d+)?p['"]?) +['"]?([^\s'"|;&<>*]+)['"]?( *\| *(?:sed -n|head|tail) [^|;&]*)?$`)

// printed notes the lines of a command that prints one file.
func (f *files) printed(o *tool.Observation) {
	m := printing().FindStringSubmatch(head(strings.TrimSpace(o.Intent.Subject), 500))
	if m == nil || o.Result.IsError || o.Result.Text == "[No output.]" {
		return
	}
	name := slashed(m[3])
	if m[1] != "" {
		f.mentions[name] = append(f.mentions[name], numbered(o, "\t:-")...)
	} else if m[4] == "" {
		first, _ := number(m[2])
		// Past a note that output was left out, the lines' numbers are unknown.
		text := o.Result.Text
		if cut := cutNote().FindStringIndex(text); cut != nil {
			text = text[:cut[0]]
		}
		f.mentions[name] = append(f.mentions[name], whole(o, text, max(first, 1)))
	}
}

var cutNote = lazy(`\n\[[^\n]*(?:left out|cut|omitted)`)

func whole(o *tool.Observation, text string, first int) view {
	count := strings.Count(text, "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		count++
	}
	return view{interval: interval{first, first + count - 1}, by: o, text: text, origin: first}
}

// numbered finds the runs of lines that start with their number and one of the separators.
func numbered(o *tool.Observation, separators string) (views []view) {
	at, open := 0, false
	for text := range strings.Lines(o.Result.Text) {
		bare := strings.TrimLeft(text, " ")
		line, size := number(bare)
		switch {
		case size == 0 || strings.IndexByte(separators, byteAt(bare, size)) < 0:
			open = false
		case open && views[len(views)-1].last == line-1:
			views[len(views)-1].last = line
		default:
			views, open = append(views, view{interval: interval{line, line}, by: o, text: o.Result.Text[at:], origin: line}), true
		}
		at += len(text)
	}
	return views
}
