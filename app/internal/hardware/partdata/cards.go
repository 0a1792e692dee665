package partdata

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// CardFolder is where a project's cards are.
const CardFolder = ".embedr/parts"

const maxCard = 128 << 10

var (
	unsafeInName = plain.Pattern(`[^A-Za-z0-9.+-]+`)
	deviceName   = plain.Pattern(`^(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// CardName returns the path of an MPN's card, which every file system can hold.
func CardName(mpn string) (string, error) {
	name := strings.Trim(unsafeInName().ReplaceAllString(strings.ToUpper(mpn), "_"), "._-")
	if len(design.Squash(name)) < 2 || len(name) > 80 {
		return "", say.Errorf("%.90q is no part number: it needs 2 to 80 letters and digits", mpn)
	} else if deviceName().MatchString(name) {
		name = "_" + name
	}
	return CardFolder + "/" + name + ".toml", nil
}

// Card is a project's own facts about a part: those at the top of its file, then those of each [[family]] in it.
type Card struct {
	number string
	blocks []family
	// matches has each block's expressions.
	matches [][]*regexp.Regexp
}

// ReadCard reads the card with a path in the project. Its error names the line, or else the fact.
func ReadCard(name, content string) (Card, error) {
	if len(content) > maxCard {
		return Card{}, say.Errorf("a card may have at most %d KB", maxCard>>10)
	}
	var read struct {
		family
		Family []family `toml:"family"`
	}
	if err := plain.TOML(content, &read); err != nil {
		return Card{}, err
	}
	card := Card{number: design.Stem(path.Base(name)), blocks: append([]family{read.family}, read.Family...)}
	for i := range card.blocks {
		f := &card.blocks[i]
		matches, text, err := f.expressions()
		if err == nil {
			text, err = f.check()
		}
		if card.matches = append(card.matches, matches); err != nil {
			if before, _, found := strings.Cut(content, text); found && text != "" {
				err = say.Errorf("line %d: %w", 1+strings.Count(before, "\n"), err)
			}
			return Card{}, err
		}
		f.From, f.Unconfirmed = cmp.Or(f.From, read.From, name), f.Unconfirmed || f.From == "" && read.Unconfirmed
		f.inherit()
	}
	return card, nil
}

// expressions compiles a card's match, or returns the one that is at fault.
func (f *family) expressions() (compiled []*regexp.Regexp, text string, err error) {
	for _, expression := range f.Match {
		_, alone := regexp.Compile(expression)
		pattern, anchored := regexp.Compile("(?i)^(?:" + expression + ")")
		if err := cmp.Or(alone, anchored); err != nil {
			return nil, expression, say.Errorf("in match, %w", err)
		} else if pattern.MatchString("") {
			return nil, "match", say.Errorf("in match, %q fits every part", expression)
		}
		compiled = append(compiled, pattern)
	}
	return compiled, "", nil
}

// choices has the words that a key may have.
var choices = map[string]string{
	"pull": "up down none", "level": "high low defined", "drive": "open-drain output none",
	"kind": "resistor capacitor inductor bead choke fuse jumper switch connector test-point cell crystal oscillator diode zener tvs esd led smart-led " +
		"npn pnp nfet pfet coil optocoupler mcu linear buck boost buck-boost charger load-switch reference op-amp comparator level-shifter transceiver bridge flash chip other",
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	return key
}

// facts calls visit with each fact, and the key of its list.
func (p *Part) facts(visit func(list string, fact reflect.Value)) {
	for field, list := range reflect.ValueOf(p).Elem().Fields() {
		for i := 0; list.Kind() == reflect.Slice && i < list.Len(); i++ {
			visit(keyOf(field), list.Index(i))
		}
	}
}

// PinLists returns the pins that each fact is about.
func (p *Part) PinLists() (lists [][]string) {
	p.facts(func(_ string, fact reflect.Value) {
		if pins := fact.FieldByName("Pins"); pins.IsValid() && pins.Len() > 0 {
			lists = append(lists, pins.Interface().([]string))
		}
	})
	return lists
}

// check finds what is good TOML but no fact, and a text by which to find its line. It puts pins' names in capitals.
func (f *family) check() (text string, err error) {
	fail := func(at string, cause error) {
		if err == nil {
			text, err = at, cause
		}
	}
	choose := func(key, among, word string) {
		if word != "" && choices[among] != "" && !slices.Contains(strings.Fields(choices[among]), word) {
			fail(`"`+word+`"`, say.Errorf("%s is %q, but must be one of: %s", key, word, choices[among]))
		}
	}
	choose("kind", "kind", string(f.Kind))
	f.facts(func(list string, fact reflect.Value) {
		figures := map[string]float64{}
		for field, value := range fact.Fields() {
			key := keyOf(field)
			if !strings.Contains(field.Tag.Get("toml"), ",") && !field.Anonymous && (value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0) {
				fail(list, say.Errorf("a fact in %s lacks %s", list, key))
			}
			switch v := value.Interface().(type) {
			case Kind:
				choose(key, "kind", string(v))
			case string:
				choose(key, key, v)
			case float64:
				if figures[key] = v; math.IsNaN(v) || math.IsInf(v, 0) {
					fail(list, say.Errorf("%s in %s is not a number", key, list))
				}
			case []string:
				for i := 0; i < len(v) && key != "packages"; i++ {
					v[i] = cmp.Or(lo.FirstOrEmpty(PinNames(v[i])), v[i])
				}
			}
		}
		if figures["max"] > 0 && figures["min"] > figures["max"] {
			fail(list, say.Errorf("in %s, min is more than max", list))
		}
	})
	return text, err
}

// over puts what the card says of a part, which has one of some numbers, over what else is known.
func (c Card) over(known Part, numbers []string, pins []design.Pin) Part {
	for i, f := range c.blocks {
		number, ok := lo.Find(numbers, func(number string) bool {
			return startsWith(number, c.number) || slices.ContainsFunc(slices.Concat(c.matches[0], c.matches[i]), func(pattern *regexp.Regexp) bool {
				return pattern.MatchString(number)
			})
		})
		if ok {
			under, carded := known.Number, f.Over(lo.FromPtr(known.Carded))
			known = f.Over(f.hiding(known, pins))
			known.Name, known.Number, known.Carded = cmp.Or(known.Name, c.number), cmp.Or(under, number), &carded
		}
	}
	return known
}

// hiding returns what is left of a lower layer's facts under the part's: those about other pins, or other packages.
func (p Part) hiding(under Part, drawn []design.Pin) Part {
	above := p.lists()
	for i, list := range under.lists() {
		kept := reflect.Zero(list.Type())
		for j := range list.Len() {
			fact, left := reflect.New(list.Type().Elem()), true
			fact.Elem().Set(list.Index(j))
			for k := 0; k < above[i].Len() && left; k++ {
				left = survives(fact, above[i].Index(k), drawn)
			}
			if left {
				kept = reflect.Append(kept, fact.Elem())
			}
		}
		list.Set(kept)
	}
	return under
}

// survives takes from a fact, to which it has a pointer, what a winning one covers. It reports whether any is left.
func survives(fact, winner reflect.Value, drawn []design.Pin) bool {
	switch f := fact.Interface().(type) {
	case *Pinout:
		above := winner.Interface().(Pinout)
		return len(above.Packages) > 0 && !above.Only && !slices.ContainsFunc(above.Packages, f.In)
	case *Function:
		f.Of = lo.OmitByKeys(f.Of, slices.Collect(maps.Keys(winner.Interface().(Function).Of)))
		return true
	case *Need:
		if f.Part != winner.Interface().(Need).Part {
			return true
		}
	}
	own := fact.Elem().FieldByName("Pins")
	if !own.IsValid() {
		return false
	}
	fits := func(patterns []string, name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := path.Match(pattern, name); return ok })
	}
	// The symbol's own names tell which pins both mean, whatever each calls them.
	lower, covered, hidden := own.Interface().([]string), winner.FieldByName("Pins").Interface().([]string), false
	var left []string
	for _, pin := range drawn {
		if names := PinNames(pin.Name); slices.ContainsFunc(names, func(name string) bool { return fits(lower, name) }) {
			if slices.ContainsFunc(names, func(name string) bool { return fits(covered, name) }) {
				hidden = true
			} else {
				left = append(left, names[0])
			}
		}
	}
	if !hidden {
		left = lo.Reject(lower, func(name string, _ int) bool { return fits(covered, name) })
	}
	own.Set(reflect.ValueOf(left))
	return len(left) > 0
}

// Appended returns a card's file with a part's facts after all that it has, so that they win and its text stays.
func Appended(old []byte, p Part) ([]byte, error) {
	block := bytes.NewBufferString("[[family]]\n")
	if err := toml.NewEncoder(block).SetTablesInline(true).SetArraysMultiline(false).Encode(p); err != nil {
		return nil, err
	}
	added := block.Bytes()
	if bytes.Contains(old, []byte("\r\n")) {
		added = bytes.ReplaceAll(added, []byte("\n"), []byte("\r\n"))
	}
	if len(old) == 0 {
		return added, nil
	} else if bytes.HasSuffix(old, added) {
		return nil, say.Errorf("the card already has these facts")
	}
	ending := added[len("[[family]]") : bytes.IndexByte(added, '\n')+1]
	return slices.Concat(old, bytes.Repeat(ending, lo.Ternary(bytes.HasSuffix(old, ending), 1, 2)), added), nil
}
