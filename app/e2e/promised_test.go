package e2e

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

var promise = flag.Bool("promise", false, "add new names to "+promisedFile)

const promisedFile = "testdata/promised.txt"

// surface has the names that each command offers.
type surface map[string][]string

// command asks the program what a shell would offer after it.
func (s surface) command(u *user, words ...string) {
	owner := strings.Join(append([]string{"fanout"}, words...), " ")
	offered := func(start string) (names []string) {
		for line := range strings.Lines(u.runs(slices.Concat([]string{"__complete"}, words, []string{start})...)) {
			if name, _, described := strings.Cut(line, "\t"); described && name != "help" {
				names = append(names, name)
			}
		}
		return names
	}
	s[owner] = offered("-")
	for _, name := range offered("") {
		s.command(u, append(slices.Clone(words), name)...)
	}
}

// lacks lists what other has and s has not.
func (s surface) lacks(other surface) (missing []string) {
	for owner, names := range other {
		if _, ok := s[owner]; !ok {
			missing = append(missing, owner)
			continue
		}
		for _, name := range names {
			if !slices.Contains(s[owner], name) {
				missing = append(missing, owner+": "+name)
			}
		}
	}
	slices.Sort(missing)
	return missing
}

func TestEveryPromisedNameStays(t *testing.T) {
	u, now, promised := newUser(t), surface{}, surface{}
	now.command(u)
	stored, err := os.ReadFile(promisedFile)
	u.must(err)
	for line := range strings.Lines(string(stored)) {
		owner, names, _ := strings.Cut(line, ":")
		promised[owner] = strings.Fields(names)
	}

	if gone := now.lacks(promised); gone != nil {
		t.Fatalf("programs that use these would break:\n%s", strings.Join(gone, "\n"))
	}
	if *promise {
		var text strings.Builder
		for _, owner := range slices.Sorted(maps.Keys(now)) {
			text.WriteString(strings.Join(append([]string{owner + ":"}, slices.Sorted(slices.Values(now[owner]))...), " ") + "\n")
		}
		u.must(os.WriteFile(promisedFile, []byte(text.String()), 0o644))
	} else if added := promised.lacks(now); added != nil {
		t.Fatalf("these are new; if they are to stay for good, run this test with -promise:\n%s", strings.Join(added, "\n"))
	}
}
