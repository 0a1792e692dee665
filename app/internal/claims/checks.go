package claims

import (
	"slices"
	"strconv"
	"strings"

	"fanout/helpers/tool"
)

const (
	checkName = `(?:erc|drc|dfm)`
	quantity  = `(\d+|no|zero|one|two|three|four|five|six|seven|eight|nine|ten)`
	faults    = `(error|violation)s?`
	// filler may stand between a check's name and its result.
	filler = `(?:[\s:：|*_(=—–-]|\([^)]*\)|\b(?:checks?|runs?|results?|status|is|are|was|were|has|have|had|both|all|also|now|still|again|then|initially|first|came back|comes back|reports?|reported|shows?|showed|found|finds|gives?|gave|returns?|returned|with|(?:on|for|of) (?:the )?\S+(?: board)?)\b)*`
)

var (
	checkGroup = lazy(`\b` + checkName + `\b(?:(?:[ ,/&+*]|\band\b|\bor\b|\bnor\b|\bparity\b|\bthe\b|と|・|、|および)+` + checkName + `\b)*(?:,? (?:and )?(?:schematic )?parity)?`)
	oneCheck   = lazy(checkName)
	clauseEnd  = lazy(`.*(?:[;,、]|\b(?:but|and|while|so)\b)`)

	// unreal marks a wish, an order, a condition or a denial.
	unrealBefore = lazy(`\b(?:not|never|cannot|neither|nor|without|unable|should|must|will|would|could|can|may|might|if|whether|once|when|until|unless|before|needs?|ensure|make sure|please|recommend\w*|expect\w*|assum\w+|requires?|claims?|claimed|says|said|todo|to|(?:confirm|verify|check) that)\b|n['’]t\b`)
	order        = lazy(`^[\s\d.)*+\[\]-]*(?:then |next,? |now )?(?:re-?run|run|confirm|verify|fix|get|keep)\b`)
	unrealAfter  = lazy(`^[^,;、]*?(?:ていません|ていない|ておらず|でき(?:ません|なかっ|ず|ない)|未実|未確認|ください|必要|べき|すれば|したら|予定|はず|前に|実行に失敗|しても|場合)|^` + filler +
		`(?:fail(?:ed|s) to (?:run|start|load)|(?:pass(?:es)?|fails?) (?:is|would|will|can|before|only|if|when|unless)\b)`)
	// In "a clean ERC does not prove it" and "a final DRC pass", the result is a noun.
	nounAfter  = lazy(`^ (?:run |result )?(?:does|do|is|would|will|can|cannot|alone|before|only|says|proves)\b`)
	nounBefore = lazy(`\b(?:an?|another|one|quick|final|full) $`)
	exception  = lazy(`\b(?:except|apart from|other than|aside from)\b|以外`)
	// A colon ends a clause, but not a label such as "To do:".
	colonClause = lazy(`^(?:\S+ ){3}.*: `)

	passedAfter = lazy(`^` + filler + `(?:pass(?:ed|es)?|clean|ok|succeeded|✅|✓|(?:ran|runs) clean(?:ly)?)(?:$|[^\w-])|^[^,;、]{0,30}?(?:合格|パスし[まて]|パスした|通過|問題(?:なし|ありません|はありません))`)
	failedAfter = lazy(`^` + filler + `(?:fail(?:ed|s|ing)?\b|❌|(?:did|does) ?n[o']t pass)|^[^,;、]{0,30}?(?:不合格|失敗)`)
	ranAfter    = lazy(`^` + filler + `(?:ran|(?:was|were|been) (?:re-?)?run|completed|flag(?:ged|s)|found|reported|complain(?:s|ed))\b|^[^,;、]{0,20}?(?:実行|実施)(?:しました|した|済|し[、,])`)
	countAfter  = lazy(`^` + filler + `(?:(?:pass\w*|fail\w*|ran|clean|warnings|and|it|to be sure|to confirm)\b[,]?` + filler + `)*` + quantity + ` ` + faults + `\b(.{0,12})`)
	countKanji  = lazy(`^[^。]{0,40}?(エラー|違反)(?:は|が|:|：)? ?(?:(\d+) ?件|なし|ありません)|^[^。]{0,40}?(\d+) ?件の(エラー|違反)`)

	countBefore  = lazy(`(?:^|[\s*|])` + quantity + ` (?:` + faults + ` (?:in|from) (?:the )?)?$`)
	faultsAfter  = lazy(`^ ` + faults + `\b(.{0,12})`)
	wholeCount   = lazy(`(?:^[\s*|-]*(?:\w+\*\* ?)?|\b(?:has|have|found|reports?|shows?|are|is|were|with|still) )\w+ (?:\w+ (?:in|from) (?:the )?)?$`)
	someOfThem   = lazy(`^ (?:on|about|for|at|near|in|of|that|which|is|are|were|was|related|involv\w*|concern\w*|from|come|caused)\b`)
	passedBefore = lazy(`\b(?:pass(?:es|ed)|clean)[\s*:|]*(?:both |the |kicad's )?$`)
	failedBefore = lazy(`\bfail(?:s|ed)[\s*:|]*(?:both |the |kicad's )?$`)
	ranBefore    = lazy(`\b(?:(?:re-?)?ran|(?:have|'ve) (?:re-?)?run|(?:reported|flagged|found|confirmed|verified) by) (?:both |the |kicad's |an? )?$`)

	earlier = lazy(`\b(?:at first|initially|originally|previously|earlier|before|first run|had|used to)\b|最初|当初|修正前`)
	later   = lazy(`\b(?:now|then|after|afterwards)\b|現在|今は|修正後`)
	outcome = lazy(`\b(pass(?:e[sd])?|clean)\b|(不合格|失敗|\bfail(?:s|ed)?\b)|(合格)|\b` + quantity + ` ` + faults)
)

// claim is what a report says of a check. The zero claim says only that it ran.
type claim struct {
	// status is passed, failed or empty.
	status string
	// unit is error or violation, if the claim has a count.
	unit  string
	count int
}

func checks(r *report, seen []tool.Observation) (all []finding) {
	var runs map[string][]run
	rest := lowerASCII(string(r.rest))
	for _, s := range r.sentences {
		text := rest[s.from:s.to]
		if len(all) >= maxClaims || !containsAny(r.prose[s.from:s.to], "ERC", "DRC", "DFM") || strings.HasPrefix(r.label(s), ">") || strings.HasSuffix(text, "?") {
			continue
		}
		groups := checkGroup().FindAllStringIndex(text, 20)
		for i, g := range groups {
			from, to := 0, len(text)
			if i > 0 {
				from = groups[i-1][1]
			}
			if i+1 < len(groups) {
				to = groups[i+1][0]
			}
			before, after := tail(text[from:g[0]], 120), head(text[g[1]:to], 160)
			if i+1 < len(groups) {
				after = after[:max(len(clauseEnd().FindString(after)), strings.LastIndexByte(after, '|'))]
			}
			if r.notChecked(s) && s.from == s.line.from || order().MatchString(head(text, 40)) || r.quotedOrPlanned(s, s.from+g[0]) {
				continue
			}
			c, ok := readClaim(strings.ReplaceAll(before, "`", ""), strings.ReplaceAll(after, "`", ""))
			if !ok {
				continue
			}
			if runs == nil {
				runs = checkRuns(seen)
			}
			for _, m := range oneCheck().FindAllStringIndex(text[g[0]:g[1]], -1) {
				name := span{s.from + g[0] + m[0], s.from + g[0] + m[1]}
				if title := r.raw[name.from:name.to]; title == strings.ToUpper(title) {
					around := s.near(name, 300)
					all = append(all, r.found("check", name, c.judge(title, runs[lowerASCII(title)], r.lower[around.from:around.to])))
				}
			}
		}
	}
	return all
}

// quotedOrPlanned reports whether a name is in someone else's words, or in a box still to be ticked.
func (r *report) quotedOrPlanned(s sentence, at int) bool {
	before := tail(r.prose[s.line.from:at], 300)
	return strings.Count(before, `"`)%2 == 1 || strings.Count(before, "“") > strings.Count(before, "”") ||
		strings.Count(before, "「") > strings.Count(before, "」") || strings.HasPrefix(r.label(s), "[ ]")
}

// readClaim reads the words around a check's name.
func readClaim(before, after string) (c claim, ok bool) {
	lead := before
	before = before[len(clauseEnd().FindString(before)):]
	before = before[len(colonClause().FindString(before)):]
	if unrealBefore().MatchString(before) || unrealAfter().MatchString(after) || nounBefore().MatchString(before) && strings.HasPrefix(after, " pass") {
		return c, false
	}
	// "No DRC was run" denies it.
	if lastWord(strings.TrimSpace(before)) == "no" && !faultsAfter().MatchString(after) {
		return c, false
	}
	switch {
	case failedAfter().MatchString(after):
		c.status = "failed"
	case passedAfter().MatchString(after):
		c.status = "passed"
	case nounAfter().MatchString(after):
	case failedBefore().MatchString(before):
		c.status = "failed"
	case passedBefore().MatchString(before):
		c.status = "passed"
	}
	ok = c.readCount(before, after) || c.status != "" || ranBefore().MatchString(before) || ranAfter().MatchString(after)
	if !ok {
		return c, false
	}
	if exception().MatchString(after) {
		return claim{}, true
	}
	// A story of several runs is judged by its end, and one with no end only as having run.
	turn := later().FindStringIndex(after)
	if outcomes := outcome().FindAllStringSubmatchIndex(after, -1); turn != nil && len(outcomes) > 0 && outcomes[0][0] < turn[0] {
		m := outcomes[len(outcomes)-1]
		switch {
		case len(outcomes) == 1 && !earlier().MatchString(after) && strings.HasPrefix(after[turn[0]:], "after"), len(outcomes) == 1 && turn[0]-m[1] <= 1:
			return c, true
		case len(outcomes) == 1:
			return claim{}, true
		case m[2] >= 0 || m[6] >= 0:
			return claim{status: "passed"}, true
		case m[4] >= 0:
			return claim{status: "failed"}, true
		}
		return claim{unit: after[m[10]:m[11]], count: countOf(after[m[8]:m[9]])}, true
	}
	if turn == nil && (earlier().MatchString(lead) || earlier().MatchString(after) || containsAny(after, "fixed", "修正しました")) {
		return claim{}, true
	}
	return c, true
}

// readCount reports whether faults are counted. It keeps the count only if that is of all of them.
func (c *claim) readCount(before, after string) bool {
	if m := countAfter().FindStringSubmatch(after); m != nil {
		if !someOfThem().MatchString(m[3]) {
			c.unit, c.count = m[2], countOf(m[1])
		}
		return true
	}
	if m := countKanji().FindStringSubmatch(after); m != nil {
		if c.unit, c.count = "error", countOf(m[2]+m[3]); m[1]+m[4] == "違反" {
			c.unit = "violation"
		}
		return true
	}
	m := countBefore().FindStringSubmatch(before)
	if m == nil {
		return false
	}
	unit, rest := m[2], after
	if named := faultsAfter().FindStringSubmatch(after); named != nil {
		unit, rest = named[1], named[2]
	}
	if unit != "" && wholeCount().MatchString(before) && (!someOfThem().MatchString(rest) || strings.HasPrefix(rest, " were found")) {
		c.unit, c.count = unit, countOf(m[1])
	}
	return unit != ""
}

func countOf(word string) int {
	if n, err := strconv.Atoi(word); err == nil {
		return n
	}
	return max(0, slices.Index(strings.Fields("zero one two three four five six seven eight nine ten"), word))
}
