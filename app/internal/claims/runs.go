package claims

import (
	"path"
	"slices"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const notChecked = "not-checked"

// run is one result of a check on one board.
type run struct {
	by *tool.Observation
	// board is its path without an extension, which a schematic and its layout share.
	board string
	// status is empty if the result does not tell, and a count is then -1.
	status      string
	errors, all int
	line        string
}

var (
	tally      = lazy(`(\d+) errors?, (\d+) warnings?`)
	kicadCheck = lazy(`(?:^|[;&|\n(])\s*(?:\w+=\S+ +|timeout \S+ +|xvfb-run +)*(?:"[^"]*|\S*)kicad-cli(?:\.exe)?"? +(?:sch|pcb) +(erc|drc)\b([^;&|\n]*)`)
	kicadBoard = lazy(`([^\s"']+)\.kicad_(?:sch|pcb)`)
	kicadFound = lazy(`Found (\d+) (?:violations?|unconnected|schematic parity)`)
)

// checkRuns lists each check's results, oldest first.
func checkRuns(seen []tool.Observation) map[string][]run {
	runs := map[string][]run{}
	for i := range seen {
		o := &seen[i]
		for _, e := range o.Facts {
			if e.Property != "status" {
				continue
			}
			r := run{by: o, board: slashed(strings.TrimSuffix(e.Source, path.Ext(e.Source))), status: e.Value, errors: -1, all: -1}
			text := "\n" + o.Result.Text
			text = text[max(0, strings.Index(text, "\n"+e.Source+"\n")):]
			r.line = strings.ToUpper(e.Subject) + ": " + e.Value
			if at := strings.Index(text, " "+strings.ToUpper(e.Subject)+": "); at >= 0 {
				r.line = strings.TrimSpace(passage(text, at, at))
			}
			if m := tally().FindStringSubmatch(r.line); m != nil && e.Value != notChecked {
				r.errors, r.all = countOf(m[1]), countOf(m[1])+countOf(m[2])
			}
			runs[e.Subject] = append(runs[e.Subject], r)
		}
		if listed(" shell shell_output ", o.Call.Name) && strings.Contains(o.Intent.Subject, "kicad-cli") {
			commands := kicadCheck().FindAllStringSubmatch(o.Intent.Subject, 10)
			for _, m := range commands {
				if r, ran := commandRun(o, m[2], len(commands) == 1); ran {
					runs[m[1]] = append(runs[m[1]], r)
				}
			}
		}
	}
	return runs
}

// commandRun reads kicad-cli's output, which counts warnings and errors as one
// unless told otherwise. The counts of several commands cannot be told apart.
func commandRun(o *tool.Observation, args string, alone bool) (r run, ran bool) {
	text := head(o.Result.Text, 4000)
	r = run{by: o, errors: -1, all: -1, line: text}
	if m := kicadBoard().FindStringSubmatch(args); m != nil {
		r.board = slashed(m[1])
	}
	found := kicadFound().FindAllStringSubmatchIndex(text, -1)
	if found == nil {
		// With its output hidden, nothing shows that it ran at all.
		return r, false
	}
	if r.line = passage(text, found[0][0], found[len(found)-1][1]); !alone {
		return r, true
	}
	r.all = 0
	for _, m := range found {
		r.all += countOf(text[m[2]:m[3]])
	}
	onlyErrors := strings.Contains(args, "--severity-error") && strings.Count(args, "--severity") == 1
	switch {
	case strings.Contains(args, "--severity") && !containsAny(args, "--severity-error", "--severity-all"):
		// Errors were not asked for.
		return r, false
	case r.all == 0:
		r.status, r.errors = "passed", 0
	case onlyErrors:
		r.status, r.errors = "failed", r.all
	case o.Result.IsError && strings.Contains(args, "--exit-code-violations"):
		r.status = "failed"
	}
	return r, true
}

func (c claim) agrees(r run) bool {
	switch {
	case r.status == notChecked, c.status != "" && r.status != "" && c.status != r.status:
		return false
	case c.unit == "":
		return true
	case c.count == 0 && r.status == "failed":
		return false
	case r.errors >= 0:
		return c.count == r.errors || c.unit == "violation" && c.count == r.all
	case c.unit == "violation" && r.all >= 0:
		return c.count <= r.all && (c.count > 0 || r.all == 0)
	}
	return r.all < 0 || c.count <= r.all
}

// judge compares a claim with the last result for the board that its sentence
// names. If it names none, any board's will do, unless it speaks of all.
func (c claim) judge(title string, runs []run, sentence string) verdict {
	var last []run
	for _, r := range slices.Backward(runs) {
		if c == (claim{}) && r.status != notChecked {
			return verified(r.by, say.F("The helper ran %s.", title), r.line)
		}
		if !slices.ContainsFunc(last, func(newer run) bool { return sameFile(newer.board, r.board) || sameFile(r.board, newer.board) }) {
			last = append(last, r)
		}
	}
	if len(last) == 0 || c == (claim{}) {
		return unverified(say.F("The helper never ran %s.", title))
	}
	every := containsAny(sentence, "all boards", "both boards", "every board", "すべての基板")
	if named := slices.DeleteFunc(slices.Clone(last), func(r run) bool { return !hasWord(sentence, path.Base(r.board)) }); len(named) > 0 {
		last = named
	}
	wrong := slices.IndexFunc(last, func(r run) bool { return !c.agrees(r) })
	if right := slices.IndexFunc(last, c.agrees); right >= 0 && (!every || wrong < 0) {
		if last[right].status == "" && c.status == "passed" {
			return unverified(say.F("The helper ran %s with kicad-cli, whose output does not show that it passed.", title))
		} else if last[right].status == "" {
			return verified(last[right].by, say.F("The helper ran %s with kicad-cli, whose output does not tell errors from warnings.", title), last[right].line)
		}
		return verified(last[right].by, say.F("The helper's last %s result agrees.", title), last[right].line)
	}
	r := last[wrong]
	line, _, _ := strings.Cut(strings.TrimPrefix(r.line, title+": "), "\n")
	v := verified(r.by, say.F("The helper's last %s result was: %s.", title, strings.TrimRight(clip(line, 160), ".")), r.line)
	v.Standing = tool.Contradicted
	return v
}

func hasWord(text, word string) bool {
	part := func(b byte) bool { return alnum(b) || b == '-' || b == '_' }
	for at := 0; len(word) > 1; at++ {
		next := strings.Index(text[at:], word)
		if next < 0 {
			break
		}
		if at += next; !part(byteAt(text, at-1)) && !part(byteAt(text, at+len(word))) {
			return true
		}
	}
	return false
}
