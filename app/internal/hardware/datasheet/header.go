package datasheet

import (
	"slices"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/text/unicode/norm"

	"fanout/app/internal/hardware/plain"
)

// kind is what a column holds.
type kind int

const (
	otherKind kind = iota
	nameKind
	conditionKind
	unitKind
	minKind
	typKind
	maxKind
	valueKind
)

func (k kind) figures() bool { return k >= minKind }

var (
	kindNames = map[kind]string{minKind: "Min", typKind: "Typ", maxKind: "Max", valueKind: "Value"}
	// headings match a column's heading in lower case, without spaces, stops and marks.
	headings = plain.Pattern(`^(?:` +
		`(parameters?|symbols?|sym|characteristics?|items?|description|項目|記号|参数|符号|项目|名称|參數|符號|パラメータ)|` +
		`(.*(?:conditions?|条件|條件|comments?|remarks?|notes?|备注|備考).*)|` +
		`(units?|単位|单位|單位)|` +
		`(min(?:imum)?(?:value)?|最小[值値]?)|` +
		`((?:typ(?:ical)?|nom(?:inal)?)(?:value)?|(?:標準|典型|标准|代表)[值値]?)|` +
		`(max(?:imum)?(?:value)?|最大[值値]?)|` +
		`(values?|ratings?|limits?|spec|定格値?|規格値|额定值|数值|参数值|极限值|[值値]))$`)
	bracketed = plain.Pattern(`[(\[]([^()\[\]]*)[)\]]$`)
	// mayHead spares most pages the cost of their layout. It matches text in lower case.
	mayHead = plain.Pattern(`(?m)(\b(min|typ|nom|max)[a-z]{0,4}\b\P{L}{0,12}){2}|` +
		`\b(min|typ|nom|max|value|rating|limit)[a-z]{0,4}\P{L}{0,12}units?\b|\bunits?\P{L}{0,12}(min|typ|max|value)|` +
		`(parameter|symbol)s?\s+(rating|value|limit|min|typ|max)|^units?\s*$|最\s*[小大]|[単单單]\s*位`)
)

func kindOf(text string) kind {
	if len(text) > 60 {
		return otherKind
	}
	key := strings.ToLower(norm.NFKC.String(unmarked(text)))
	if bare := bracketed().ReplaceAllString(key, ""); bare != "" {
		key = bare
	}
	match := headings().FindStringSubmatch(strings.NewReplacer(" ", "", ".", "").Replace(key))
	if match == nil {
		return otherKind
	}
	return kind(1 + slices.IndexFunc(match[1:], func(s string) bool { return s != "" }))
}

// column is a heading, whose span is that of its text.
type column struct {
	*piece
	kind        kind
	group, unit string
}

func (c column) name() string {
	if strings.HasPrefix(strings.ToLower(c.text), "nom") {
		return "Nom"
	}
	return kindNames[c.kind]
}

// columnsOf also parts headings that are set as close as words.
func columnsOf(l line) (columns []column) {
	for _, p := range l {
		whole := []column{{piece: p, kind: kindOf(p.text)}}
		if whole[0].kind == otherKind && len(p.words) <= 16 {
			parts := lo.Map(split(p.words, func(_, b *word) bool {
				return !b.script && b.glyphs[0].char != '(' && !strings.ContainsRune("小大型準位值値", b.glyphs[0].char)
			}),
				func(p *piece, _ int) column { return column{piece: p, kind: kindOf(p.text)} })
			if len(parts) > 1 && !slices.ContainsFunc(parts, func(c column) bool { return c.kind == otherKind }) {
				whole = parts
			}
		}
		columns = append(columns, whole...)
	}
	return columns
}

// header is the head of a table.
type header struct {
	// wide is the table's extent across the page, and tall the header's down it.
	wide, tall span
	size       float64
	// columns are from the left. figures are those of them that hold figures, and zone spans their headings.
	columns, figures []column
	zone             span
	title            string
	// unclear says that the columns cannot be told apart.
	unclear bool
}

// headers finds the tables that begin on a page, from the top.
func (s sheet) headers() (found []header) {
	for _, l := range s.lines {
		if !slices.ContainsFunc(l, func(p *piece) bool { return mayName(p.text) }) {
			continue
		}
		columns := columnsOf(l)
		for i, c := range columns {
			taken := slices.ContainsFunc(found, func(h header) bool { return h.wide.holds(c.middle()) && h.tall.holds(c.y()) })
			if !c.kind.figures() || taken {
				continue
			}
			if h, ok := s.header(columns, i); ok {
				found = append(found, h)
			}
		}
	}
	return found
}

func mayName(text string) bool {
	text = strings.ToLower(norm.NFKC.String(text))
	return strings.ContainsAny(text, "最標典标代定值値") ||
		slices.ContainsFunc([]string{"min", "typ", "nom", "max", "value", "rating", "limit"}, func(s string) bool { return strings.Contains(text, s) })
}

// header reads the header, if it is one, around a heading of figures.
func (s sheet) header(onLine []column, first int) (h header, ok bool) {
	lead := onLine[first]
	h.size = lead.size
	if !s.frame(&h, onLine, first) {
		return h, false
	}
	var rest []line
	for _, l := range s.in(h.wide, h.tall) {
		var others line
		for _, c := range columnsOf(l) {
			level := near(c.base, lead.base, 0.6*h.size)
			switch {
			case c.kind.figures() && c.kind != valueKind && c.base > lead.base && !level:
				// The lead is a title over the real headings.
				return h, false
			case c.kind.figures() && level && c.from >= lead.from:
				h.figures = append(h.figures, c)
			default:
				others = append(others, c.piece)
			}
		}
		rest = append(rest, others)
	}
	if len(h.figures) == 0 {
		return h, false
	}
	h.figures = lo.FlatMap(h.figures, func(c column, _ int) []column { return s.divide(h, c, slices.Concat(rest...)) })
	slices.SortFunc(h.figures, byLeft)
	h.zone = h.figures[0].with(h.figures[len(h.figures)-1].span)
	for _, l := range rest {
		var titles line
		for _, p := range l {
			c := column{piece: p, kind: kindOf(p.text)}
			if !near(p.base, lead.base, 0.6*h.size) && p.meets(h.zone) && c.kind != unitKind {
				titles = append(titles, p)
			} else {
				h.columns = append(h.columns, column{piece: p, kind: lo.Ternary(c.kind.figures(), nameKind, c.kind)})
			}
		}
		s.qualify(&h, titles)
	}
	count := func(k kind) int { return lo.CountBy(h.columns, func(c column) bool { return c.kind == k }) }
	limits := lo.CountBy(h.figures, func(c column) bool { return c.kind != valueKind })
	rated := count(nameKind) > 0 && !strings.HasPrefix(strings.ToLower(lead.text), "value")
	// "Rating" also heads a column of names: at the left, or before the figures' own heading.
	leftmost := lead.kind == valueKind && !slices.ContainsFunc(h.columns, func(c column) bool { return c.to <= lead.from })
	leftmost = leftmost || strings.HasPrefix(strings.ToLower(lead.text), "rating") && !strings.EqualFold(h.figures[len(h.figures)-1].text, lead.text)
	if leftmost || limits < 2 && count(unitKind) == 0 && !rated {
		return h, false
	}
	for i, c := range h.figures {
		if unit := bracketed().FindStringSubmatch(unmarked(c.text)); unit != nil {
			h.figures[i].note(unit[0])
		}
	}
	distinct := lo.UniqBy(h.figures, func(c column) string { return kindNames[c.kind] + c.group + c.unit })
	h.unclear = h.unclear || len(distinct) < len(h.figures) || count(unitKind) > 1
	h.columns = slices.SortedFunc(slices.Values(append(h.columns, h.figures...)), byLeft)
	h.title = s.title(h)
	return h, true
}

// divide gives a column for each ruled cell under a heading, as when Max is over two temperatures.
func (s sheet) divide(h header, c column, others line) []column {
	cell := func(p *piece) span { return s.down.around(p.middle(), p.y(), h.wide) }
	own := cell(c.piece)
	under := lo.UniqBy(lo.Filter(others, func(p *piece, _ int) bool { return p.base > c.base+0.6*h.size && own.holds(p.middle()) }), cell)
	if len(under) < 2 || lo.CountBy(h.figures, func(d column) bool { return own.holds(d.middle()) }) > 1 {
		return []column{c}
	}
	return lo.Map(under, func(p *piece, _ int) column {
		moved := *c.piece
		moved.span = p.span
		return column{piece: &moved, kind: c.kind}
	})
}

func byLeft(a, b column) int { return int(16 * (a.from - b.from)) }

// frame finds a header's extent from its rules or, if it has none, from its headings.
func (s sheet) frame(h *header, onLine []column, first int) bool {
	lead := onLine[first]
	passing := func(from, to float64) rules {
		return lo.Filter(s.across.between(span{from, to}), func(r rule, _ int) bool { return r.holds(lead.middle()) && r.length() > 2*lead.length() })
	}
	above, below := passing(lead.y()-5.5*h.size, lead.y()), passing(lead.y(), lead.y()+4*h.size)
	h.tall = span{lead.base - h.size, lead.base + 0.3*h.size}
	reach := 4 * h.size
	lid := lo.LastOrEmpty(above)
	switch {
	case lead.y()-lid.at < 2*h.size && s.down.cross(span{lid.from - thin, lid.from + thin}, lead.y()) && len(below) > 0 && lid.length() > below[0].length()+2*h.size:
		// The rule below parts the header's own lines.
		h.wide, reach = lid.span, 6*h.size
	case len(below) > 1 && below[1].length() > below[0].length()+2*h.size:
		h.wide = below[1].span
	case len(below) > 0:
		h.wide = below[0].span
	case len(above) > 0 && lead.y()-above[len(above)-1].at < 2*h.size:
		h.wide = above[len(above)-1].span
	default:
		from, to := first, first
		for from > 0 && onLine[from-1].kind != otherKind && onLine[from-1].kind != unitKind {
			from--
		}
		for to+1 < len(onLine) && onLine[to+1].kind != otherKind && onLine[to].kind != unitKind {
			to++
		}
		h.wide = onLine[from].with(onLine[to].span).grown(2 * h.size)
		return from < first
	}
	full := func(r rule) bool { return r.length() > h.wide.length()-2*h.size }
	if r, _, ok := lo.FindLastIndexOf(above, full); ok {
		h.tall.from = r.at
	} else if lo.CountBy(onLine, func(c column) bool { return c.kind == lead.kind }) > 1 {
		h.tall.from -= 1.5 * h.size
	}
	if r, ok := lo.Find(passing(lead.y(), lead.y()+reach), full); ok {
		numbers := slices.ContainsFunc(s.in(span{lead.from - h.size, h.wide.to}, span{h.tall.to, r.at}), func(l line) bool {
			return slices.ContainsFunc(l, func(p *piece) bool { return number().MatchString(minus.Replace(p.text)) })
		})
		if !numbers {
			h.tall.to = r.at
		}
	}
	return true
}

// qualify gives each column of figures its share of a line above or below the headings.
func (s sheet) qualify(h *header, titles line) {
	for _, shared := range lo.PartitionBy(titles, func(p *piece) span { return s.down.around(p.middle(), p.y(), h.wide) }) {
		cell := s.down.around(shared[0].middle(), shared[0].y(), h.wide)
		var groups [][]int
		var all []int
		for i, c := range h.figures {
			if !cell.holds(c.middle()) {
				continue
			}
			if len(all) == 0 || c.kind <= h.figures[i-1].kind {
				groups = append(groups, nil)
			}
			groups[len(groups)-1], all = append(groups[len(groups)-1], i), append(all, i)
		}
		for n, p := range shared {
			var under []int
			switch {
			case p.base > h.figures[0].base:
				under = lo.Filter(all, func(i, _ int) bool { return len(all) == 1 || h.figures[i].meets(p.span) })
				h.unclear = h.unclear || len(under) != 1 || len(shared) > len(all)
			case len(shared) == len(groups):
				under = groups[n]
			case len(shared) == len(all):
				under = all[n : n+1]
			case len(shared) == 1 && near(p.middle(), h.zone.middle(), 2*h.size):
				under = all
			default:
				h.unclear = true
			}
			for _, i := range under {
				h.figures[i].note(p.text)
			}
		}
	}
}

// note takes in words of a column's heading: its unit, or what sets it apart.
func (c *column) note(text string) {
	if unit := bracketed().FindStringSubmatch(text); unit != nil && (withUnit().MatchString("1"+unit[1]) || unit[1] == "mm") {
		c.unit, text = unit[1], strings.TrimSuffix(text, unit[0])
	}
	if text = unmarked(strings.TrimSpace(text)); kindOf(text) != valueKind {
		c.group = strings.TrimSpace(c.group + " " + text)
	}
}

var (
	caption = plain.Pattern(`^(Table|TABLE|表) ?[\dA-Z]+\b`)
	titled  = plain.Pattern(`(?i)\b(ratings?|characteristics?|conditions|specifications?|requirements|information|values)\b|定格|特性|条件|参数|额定`)
	aside   = plain.Pattern(`(?i)\s*(@|\^?[(（]([^()]*[=＝]|cont|unless|note|$)).*`)
)

// title is the nearest heading over a table, or "".
func (s sheet) title(h header) string {
	over := s.in(h.wide.grown(2*h.size), span{h.tall.from - 11*h.size, h.tall.from})
	for i, l := range slices.Backward(over) {
		if len(l) > 3 {
			break
		}
		if len(l) > 1 && len(l[0].text) > 14 {
			l = l[:1]
		}
		text := unmarked(aside().ReplaceAllString(l.String(), ""))
		sentence := len(strings.Fields(text)) > 9 || strings.ContainsAny(text, "=,;。，") || strings.HasSuffix(l.String(), ".") || text != "" && text[0] >= 'a' && text[0] <= 'z'
		if caption().MatchString(text) && s.captionsFollow(h) {
			break
		}
		if caption().MatchString(text) || !sentence && (titled().MatchString(text) || l[0].size > 1.15*h.size && len(text) > 3 && l[0].base > 0.08*s.height) {
			return strings.TrimLeft(text, "■●◆•\uFFFD ")
		}
		// A part's name with its conditions after it heads one of a row of like tables.
		if i == len(over)-1 && !sentence && text != "" && aside().MatchString(l.String()) {
			return text
		}
	}
	return ""
}

// captionsFollow reports whether a page puts its captions under its tables: one below the header has no table after it.
func (s sheet) captionsFollow(h header) bool {
	return slices.ContainsFunc(s.in(h.wide, span{h.tall.to, s.height}), func(l line) bool {
		y := l[0].y()
		return caption().MatchString(l[0].text) && len(l.String()) < 80 && !strings.HasSuffix(l.String(), ".") && !s.across.cross(span{y, y + 6*h.size}, h.zone.middle())
	})
}
