package changes

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"fanout/helpers"
	"fanout/helpers/tool"
)

var seeds = flag.Uint64("seeds", 60, "how many histories the property test plays")

// play is a history in which a user and an agent write lines, each of which is written only once.
type play struct {
	*bench
	*rand.Rand
	record helpers.Ledger
	// folded is how many of the thread's changes the record has, and lines how many lines have been written.
	folded, lines int
	// held has, for each file, all that it has ever held, and given all that the user has ticked.
	held  map[string]string
	given string
}

var playFiles = []string{"a.c", "b.c", "c.txt", "d/e.c", "d/f.o"}

func (p *play) file() string { return playFiles[p.IntN(len(playFiles))] }

func (p *play) text(name string) string {
	content, _ := os.ReadFile(p.full(name))
	return string(content)
}

func (p *play) line(author string) string {
	p.lines++
	return fmt.Sprintf("<%s %d>\n", author, p.lines)
}

// grown is a file's text with a new line somewhere.
func (p *play) grown(name, author string) string {
	lines := slices.Collect(strings.Lines(p.text(name)))
	return strings.Join(slices.Insert(lines, p.IntN(len(lines)+1), p.line(author)), "")
}

func (p *play) userSaves() {
	name := p.file()
	p.put(name, p.grown(name, "user"))
	p.held[name] += p.text(name)
}

func (p *play) all() (text string) {
	for _, name := range playFiles {
		text += p.text(name)
	}
	return text
}

// command has the agent change a file while the user saves, and may end in a kill.
func (p *play) command() {
	end, err := p.Watch(p.Context(), p.env("t"))
	p.must(err)
	for range p.IntN(3) {
		p.userSaves()
	}
	name, to, words := p.file(), p.file(), "./script"
	switch line := p.line("agent"); {
	case p.IntN(3) == 0:
		words = fmt.Sprintf("echo '%s' >> %s", strings.TrimSpace(line), name)
		p.put(name, p.text(name)+line)
	case p.IntN(3) == 0 && p.text(name) != "" && name != to:
		words = "mv " + name + " " + to
		p.put(to, p.text(name))
		p.held[to] += p.text(to)
		p.must(os.Remove(p.full(name)))
	case p.IntN(3) == 0 && p.text(name) != "":
		words = "rm " + name
		p.must(os.Remove(p.full(name)))
	default:
		p.put(name, p.grown(name, "agent"))
	}
	if p.IntN(2) == 0 {
		p.userSaves()
	}
	if p.IntN(4) == 0 {
		p.crash()
	} else {
		end(nil, OfCommand(words))
	}
}

// turn undoes or redoes, as the API does, and may be killed after any file.
func (p *play) turn(choice Choice, killed bool) {
	p.fold()
	list, errKilled := p.record.ToRevert(choice.Redo), errors.New("killed")
	choice.Thread, choice.Again, choice.SkipConflicts = "t", p.record.CutShort, true
	if killed {
		chosen, _ := choice.from(list)
		steps, _, _ := p.settle(list, chosen, choice.Redo)
		func() {
			defer func() {
				if r := recover(); r != nil && r != any(errKilled) {
					panic(r)
				}
			}()
			_, err := p.Revert(list, choice, func(plan []tool.Change) error {
				p.record.Revert(helpers.Reverted{Redo: choice.Redo, Planned: true, Changes: plan})
				_, err := p.apply(steps[:p.IntN(len(steps)+1)])
				p.must(err)
				panic(errKilled)
			})
			p.must(err)
		}()
		p.crash()
		return
	}
	out, err := p.Revert(list, choice, func(plan []tool.Change) error {
		p.record.Revert(helpers.Reverted{Redo: choice.Redo, Planned: true, Changes: plan})
		return nil
	})
	if p.must(err); out.Took != nil {
		p.record.Revert(helpers.Reverted{Redo: choice.Redo, Changes: out.Made, Took: out.Took})
	}
}

func (p *play) fold() {
	if fresh := p.ledger("t")[p.folded:]; len(fresh) > 0 {
		p.record.Add(fresh)
		p.folded += len(fresh)
	}
}

// The user's lines that are in the project before an undo are there after it. Those
// that have been in a file which the user has ticked may instead be among the saved copies.
func TestUndoLosesNothingThatTheUserWrote(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := &play{bench: newBench(t, nil), Rand: rand.New(rand.NewPCG(seed, 2)), held: map[string]string{}}
			for range 6 {
				p.userSaves()
			}
			for range 25 {
				switch p.IntN(6) {
				case 0:
					p.userSaves()
				case 1:
					name := p.file()
					p.call("t", "write_file", args{"path": name, "content": p.grown(name, "agent")})
				case 2, 3:
					p.command()
				default:
					p.undoAndCheck()
				}
			}
		})
	}
}

func (p *play) undoAndCheck() {
	p.fold()
	was, exact, fresh := p.all(), p.snapshot(), len(p.record.ToRevert(true)) == 0
	ticked := map[string]bool{}
	for range p.IntN(2) * 8 {
		ticked[p.file()] = true
	}
	choice := Choice{Ticked: func(name string) bool { return ticked[name] }}
	for _, c := range p.record.ToRevert(false) {
		if ticked[c.Path] && c.Uncertain {
			p.given += p.held[c.Path]
		}
	}
	if p.IntN(3) == 0 {
		p.turn(choice, true)
	}
	p.turn(choice, false)
	for line := range strings.Lines(was) {
		if strings.HasPrefix(line, "<user") && !strings.Contains(p.all(), line) && (!strings.Contains(p.given, line) || p.holding(p.savedFor("t"), line) == nil) {
			p.Fatalf("%q is lost; the project was\n%sand is\n%s", line, exact, p.snapshot())
		}
	}
	if !fresh || p.IntN(2) == 0 {
		return
	}
	if p.IntN(3) == 0 {
		p.turn(Choice{Redo: true}, true)
	}
	p.turn(Choice{Redo: true}, false)
	p.isAs(exact)
}
