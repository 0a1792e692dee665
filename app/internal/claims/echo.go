package claims

import (
	"slices"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// needle is a quotation or a part number that is sought in the results.
type needle struct {
	// by is the first call that showed it, in the passage excerpt.
	by      *tool.Observation
	excerpt string
	// echoed says that a result gave the helper's own words back.
	echoed bool
	// written lists the files into which the helper put it before it had seen it.
	written []string
}

var nothingFound = lazy(`(?i)nothing|not found|\bno (?:\w+ )?(?:match|result|such|part|symbol|footprint|component|listing|offer|hit)|\b0 (?:result|match|part)|is not in|not listed|could not|cannot|\bnone\b`)

// writes returns the text that a call put into files, or printed itself.
func writes(o *tool.Observation) string {
	if edits(o) || o.Call.Name == "shell" && containsAny(o.Intent.Subject, "echo ", "printf ", "<<", "sed -i") {
		return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`).Replace(o.Call.Args)
	}
	return ""
}

func (n *needle) write(o *tool.Observation) {
	if edits(o) && len(o.Intent.Targets) > 0 {
		n.written = append(n.written, o.Intent.Targets...)
	} else {
		n.written = append(n.written, "")
	}
}

// offer gives the needle a place in a result. asked says that the call's own arguments hold it.
func (n *needle) offer(o *tool.Observation, from, to int, asked bool) {
	line := passage(o.Result.Text, from, to)
	if n.ownWriting(o, line) || asked && repeats(o, line, from) {
		n.echoed = true
		return
	}
	n.by, n.excerpt = o, line
}

// ownWriting reports whether a line may have come from a file into which the helper wrote the needle.
func (n *needle) ownWriting(o *tool.Observation, line string) bool {
	switch name := o.Call.Name; {
	case n.written == nil:
		return false
	case name == "source_bom":
		return !containsAny(line, "; order ", "alternate ")
	case name == "read_file" || name == "grep":
		file, _, _ := strings.Cut(line, ":")
		if name == "read_file" {
			file = o.Intent.Subject
		}
		return slices.Contains(n.written, file) || slices.Contains(n.written, "")
	}
	return o.Intent.Effect != tool.Fetch && !listed(" find_parts read_datasheet web_fetch web_search search_library ", o.Call.Name)
}

// repeats reports whether a line only restates what the call asked for.
func repeats(o *tool.Observation, line string, at int) bool {
	first := !strings.Contains(o.Result.Text[:at], "\n")
	switch name := o.Call.Name; {
	case o.Result.IsError || edits(o):
		return true
	case name == "grep" || name == "read_file":
		return strings.HasPrefix(line, "[") || strings.HasPrefix(line, "No matches")
	case name == "read_datasheet":
		return first || strings.HasPrefix(line, `"`)
	case name == "web_search":
		return first
	case name == "find_parts":
		return !strings.HasPrefix(line, "- ") && !strings.HasPrefix(line, "  ")
	case name == "web_fetch" && strings.Contains(line, o.Intent.Subject):
		return true
	}
	return nothingFound().MatchString(line)
}

func (n *needle) judge(what say.Text) verdict {
	switch {
	case n.by != nil:
		return verified(n.by, say.F("A result of %s showed %s.", n.by.Call.Name, what), n.excerpt)
	case n.echoed || n.written != nil:
		return unverified(say.F("Only the helper's own query or writing had %s.", what))
	}
	return unverified(say.F("No result that the helper saw had %s.", what))
}

// sieve rules out most places in a text at the cost of one multiplication, so
// that all needles are sought in one pass.
type sieve [1 << 16]bool

func slot(key uint64) uint16 { return uint16(key * 0x9E3779B97F4A7C15 >> 48) }
