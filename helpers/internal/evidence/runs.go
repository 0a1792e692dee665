package evidence

import (
	"path"
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
)

const notChecked = "not-checked"

// run is one result of a check on one board.
type run struct {
	by *thread.Observation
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
func checkRuns(seen []thread.Observation) map[string][]run {
	runs := map[string][]run{}
	for i := range seen {
		o := &seen[i]
		for _, e := range o.Evidence {
			if e.Check == "" {
				continue
			}
			r := run{by: o, board: slashed(strings.TrimSuffix(e.Source, path.Ext(e.Source))), status: e.Status, errors: -1, all: -1}
			text := "\n" + o.Result.Text
			text = text[max(0, strings.Index(text, "\n"+e.Source+"\n")):]
			r.line = strings.ToUpper(e.Check) + ": " + e.Status
			if at := strings.Index(text, " "+strings.ToUpper(e.Check)+": "); at >= 0 {
				r.line = strings.TrimSpace(passage(text, at, at))
			}
			if m := tally().FindStringSubmatch(r.line); m != nil && e.Status != notChecked {
				r.errors, r.all = countOf(m[1]), countOf(m[1])+countOf(m[2])
			}
			runs[e.Check] = append(runs[e.Check], r)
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
func commandRun(o *thread.Observation, args string, alone bool) (r run, ran bool) {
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
			return verified(r.by, "The helper ran "+title+".", r.line)
		}
		if !slices.ContainsFunc(last, func(newer run) bool { return sameFile(newer.board, r.board) || sameFile(r.board, newer.board) }) {
			last = append(last, r)
		}
	}
	if len(last) == 0 || c == (claim{}) {
		return unverified("The helper never ran " + title + ".")
	}
	every := containsAny(sentence, "all boards", "both boards", "every board", "すべての基板")
	if named := slices.DeleteFunc(slices.Clone(last), func(r run) bool { return !hasWord(sentence, path.Base(r.board)) }); len(named) > 0 {
		last = named
	}
	wrong := slices.IndexFunc(last, func(r run) bool { return !c.agrees(r) })
	if right := slices.IndexFunc(last, c.agrees); right >= 0 && (!every || wrong < 0) {
		if last[right].status == "" && c.status == "passed" {
			return unverified("The helper ran " + title + " with kicad-cli, whose output does not show that it passed.")
		} else if last[right].status == "" {
			return verified(last[right].by, "The helper ran "+title+" with kicad-cli, whose output does not tell errors from warnings.", last[right].line)
		}
		return verified(last[right].by, "The helper's last "+title+" result agrees.", last[right].line)
	}
	r := last[wrong]
	line, _, _ := strings.Cut(strings.TrimPrefix(r.line, title+": "), "\n")
	v := verified(r.by, "The helper's last "+title+" result was: "+strings.TrimRight(clip(line, 160), ".")+".", r.line)
	v.Standing = thread.Contradicted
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
