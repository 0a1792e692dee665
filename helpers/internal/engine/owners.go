package engine

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"fanout/helpers/say"
)

// Paths are compared without case, because some file systems ignore it.

// cleanClaims puts globs in the form of an Intent's Targets.
func (e *Engine) cleanClaims(globs []string) (claims []string, err error) {
	for _, glob := range globs {
		claim := strings.TrimSpace(glob)
		if inside, err := filepath.Rel(e.options.Project, claim); err == nil {
			claim = inside
		}
		if claim = path.Clean(filepath.ToSlash(claim)); claim == "." {
			claim = "**"
		}
		if strings.TrimSpace(glob) == "" || path.IsAbs(claim) || filepath.IsAbs(claim) || strings.HasPrefix(claim+"/", "../") || !doublestar.ValidatePattern(claim) || strings.Count(claim, "{") > 4 {
			return nil, say.Refuse("%q is not a path or a glob inside the project", glob)
		}
		claims = append(claims, claim)
	}
	return claims, nil
}

// covers says whether a claim is of a file, or of a folder that holds it.
func covers(claims []string, target string) bool {
	target = strings.ToLower(target)
	return slices.ContainsFunc(claims, func(claim string) bool {
		claim = strings.ToLower(claim)
		return doublestar.MatchUnvalidated(claim, target) || !wild(path.Base(claim)) && doublestar.MatchUnvalidated(claim+"/**", target)
	})
}

func wild(segment string) bool { return strings.ContainsAny(segment, "*?[") }

// claims returns the globs that a thread holds now.
func (n *node) claims() []string {
	if n.Status.AtRest() || n.yielded {
		return nil
	}
	return n.Files
}

// contested says whether another helper holds any of the files that a resting one had.
func (e *Engine) contested(n *node) bool {
	return slices.ContainsFunc(n.Files, func(own string) bool {
		return slices.ContainsFunc(e.order, func(other *node) bool {
			return slices.ContainsFunc(other.claims(), func(held string) bool { return overlap(own, held) })
		})
	})
}

// owner returns the helper other than n that holds a file.
func (e *Engine) owner(n *node, target string) *node {
	for _, other := range e.order {
		if other != n && covers(other.claims(), target) {
			return other
		}
	}
	return nil
}

// checkClaims cleans the claims of helpers about to start, and refuses any two that could cover one file.
func (e *Engine) checkClaims(starts []Start) (err error) {
	held := map[string]say.Text{}
	for _, n := range e.order {
		for _, claim := range n.claims() {
			held[claim] = say.Plain(n.Name)
		}
	}
	for i := range starts {
		if starts[i].Files, err = e.cleanClaims(starts[i].Files); err != nil {
			return err
		}
		for _, claim := range starts[i].Files {
			for other, holder := range held {
				if overlap(claim, other) {
					return say.Refuse("%s of task %d overlaps %s of %s; give those edits to one helper", claim, i+1, other, holder)
				}
			}
		}
		for _, claim := range starts[i].Files {
			held[claim] = say.F("task %d", i+1)
		}
	}
	return nil
}

// overlap errs towards yes where two wildcards meet.
func overlap(a, b string) bool {
	for _, first := range alternatives(strings.ToLower(a)) {
		for _, second := range alternatives(strings.ToLower(b)) {
			if meet(segments(first), segments(second)) {
				return true
			}
		}
	}
	return false
}

// alternatives expands {a,b}, innermost first.
func alternatives(glob string) (all []string) {
	open := strings.LastIndex(glob, "{")
	choices, after, closed := strings.Cut(glob[open+1:], "}")
	if open < 0 || !closed {
		return []string{glob}
	}
	for choice := range strings.SplitSeq(choices, ",") {
		all = append(all, alternatives(glob[:open]+choice+after)...)
	}
	return all
}

// segments takes a plain last name with no extension for a folder, and so for all that is in it.
func segments(glob string) []string {
	names := strings.Split(glob, "/")
	if last := names[len(names)-1]; !wild(last) && path.Ext(last) == "" {
		names = append(names, "**")
	}
	return slices.CompactFunc(names, func(a, b string) bool { return a == "**" && b == "**" })
}

func meet(a, b []string) bool {
	switch {
	case len(a) > 0 && a[0] == "**":
		return meet(a[1:], b) || len(b) > 0 && meet(a, b[1:])
	case len(b) > 0 && b[0] == "**":
		return meet(b, a)
	case len(a) == 0 || len(b) == 0:
		return len(a) == len(b)
	}
	return namesMeet(a[0], b[0]) && meet(a[1:], b[1:])
}

func namesMeet(a, b string) bool {
	if !wild(a) || !wild(b) {
		return doublestar.MatchUnvalidated(a, b) || doublestar.MatchUnvalidated(b, a)
	}
	start := func(name string) string { return name[:strings.IndexAny(name, "*?[")] }
	end := func(name string) string { return name[strings.LastIndexAny(name, "*?[]")+1:] }
	return (strings.HasPrefix(start(a), start(b)) || strings.HasPrefix(start(b), start(a))) &&
		(strings.HasSuffix(end(a), end(b)) || strings.HasSuffix(end(b), end(a)))
}
