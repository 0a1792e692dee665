package catalog

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// families are the aliases by which Claude Code's agent files name a model.
var families = []string{"haiku", "sonnet", "opus"}

var modelDate = regexp.MustCompile(`-(\d{8}|\d{4}-\d\d-\d\d)$`)

// ModelIn finds the type's model in a plan, of which the thread's own model is always a part, or returns "".
// Of several that fit, it takes the thread's model, else one of the thread's provider, and the newest.
func (t Type) ModelIn(plan []string, own string) string {
	provider, _, _ := strings.Cut(own, "/")
	rank := func(id string) int {
		return slices.Index([]bool{id == own, strings.HasPrefix(id, provider+"/"), true}, true)
	}
	plan = append([]string{own}, plan...)
	slices.SortStableFunc(plan, func(a, b string) int {
		return cmp.Or(rank(a)-rank(b), slices.Compare(modelVersion(b), modelVersion(a)))
	})
	named := strings.ToLower(t.Model)
	for _, fits := range []func(id string) bool{
		func(id string) bool { return id == t.Model },
		func(id string) bool { _, bare, _ := strings.Cut(id, "/"); return bare == t.Model },
		// Copilot's files have the name that is shown, such as "Claude Sonnet 4.5".
		func(id string) bool { return slices.Equal(modelWords(id), notInName.Split(named, -1)) },
		func(id string) bool {
			return slices.Contains(families, named) && slices.Contains(modelWords(id), named)
		},
	} {
		if i := slices.IndexFunc(plan, fits); i >= 0 && named != "" {
			return plan[i]
		}
	}
	return ""
}

// modelWords reads claude, opus, 4 and 5 from "anthropic/claude-opus-4-5-20251101".
func modelWords(id string) []string {
	return notInName.Split(modelDate.ReplaceAllString(strings.ToLower(path.Base(id)), ""), -1)
}

func modelVersion(id string) (numbers []int) {
	for _, word := range modelWords(id) {
		if number, err := strconv.Atoi(word); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
