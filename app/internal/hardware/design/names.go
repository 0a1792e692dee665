package design

import (
	"slices"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

// IsUnconnected reports whether a net is one that KiCad made up for an open pin.
func IsUnconnected(net string) bool { return strings.HasPrefix(net, "unconnected-") }

// IsMadeUp reports whether a net has no name but the one that KiCad gave it.
func IsMadeUp(net string) bool {
	return net == "" || IsUnconnected(net) || strings.HasPrefix(net, "Net-(")
}

// Leaf is a net's name without its sheet.
func Leaf(net string) string { return net[strings.LastIndex(net, "/")+1:] }

// Alike reports whether two nets' names may be spellings of one, as +3V3 and /power/3.3V are.
func Alike(a, b string) bool {
	bare := func(net string) string { return strings.ReplaceAll(Squash(Leaf(net)), "v", "") }
	return bare(a) == bare(b)
}

// Match accepts a name in another case or without its sheet, if only one fits. It never guesses further,
// but its error suggests near, and the names that are spelt alike.
func Match(noun say.Text, asked string, names []string, near []string) (string, error) {
	if slices.Contains(names, asked) {
		return asked, nil
	}
	var same []string
	for _, name := range names {
		if strings.EqualFold(name, asked) || strings.HasSuffix(strings.ToLower(name), "/"+strings.ToLower(asked)) {
			same = append(same, name)
		}
	}
	if len(same) == 1 {
		return same[0], nil
	} else if len(same) > 1 {
		return "", say.Errorf("%s %q could be any of: %s", noun, asked, Some(same, 20))
	}
	want := Squash(asked)
	for limit := range 2 + len(want)/5 {
		for _, name := range names {
			have := Squash(Leaf(name))
			if !IsUnconnected(name) && !slices.Contains(near, name) && (text.Distance(have, want) <= limit || limit == 1 && len(want) > 1 && strings.Contains(have, want)) {
				near = append(near, name)
			}
		}
	}
	if len(near) == 0 {
		return "", say.Errorf("there is no %s %q; there are %s", noun, asked, Some(slices.DeleteFunc(slices.Clone(names), IsUnconnected), 40))
	}
	return "", say.Errorf("there is no %s %q; did you mean %s?", noun, asked, Some(near, 10))
}

// Some lists at most limit items, and says how many it left out.
func Some[T string | say.Text](items []T, limit int) say.Text {
	var shown []say.Text
	for _, item := range items[:min(limit, len(items))] {
		shown = append(shown, say.F("%s", item))
	}
	if len(items) > limit {
		return say.F("%s and %d more", say.Join(shown, ", "), len(items)-limit)
	}
	return say.Join(shown, ", ")
}

// Squash keeps the letters and digits of text, in lower case, so that spellings of one name compare equal.
func Squash(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r >= 0x80 {
			return r
		}
		return -1
	}, strings.ToLower(text))
}
