package classify

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/classify/internal/memo"
	"github.com/mcp-faultline/faultline/classify/internal/model"
	"github.com/mcp-faultline/faultline/classify/internal/phrase"
)

// A rule's score is its weight, adjusted for where it matched.
const (
	maxWeight = 100

	// Advice ("check your API key") and an emitter's label only hint at the cause.
	hintShare = 0.6
	// A machine code was chosen for programs to act on.
	codeBonus = 3
	// Among near equals the inner cause wins, and the first sentence over the later ones.
	perLayer, perClause, perSentence = 0.5, 0.5, -1.5
	mostSteps                        = 3
	// The other rules for a category add a little to its best: enough to settle a
	// tie, too little for many vague words to outvote one stated cause.
	supportShare, mostSupport = 0.1, 5
	// A longer match at the object of an attempt is a statement about it.
	mostObjectWords = 2
)

// A mark is what the text of one failure says about one rule.
type mark struct {
	score        float32 // zero unless its text or code matched
	passage      int
	start, end   int32
	isCode       bool
	with, unless bool
	listed       bool
}

// A trial is the working memory for one failure.
type trial struct {
	facts
	reader   reader
	marks    []mark  // by rule
	marked   []int32 // the rules whose marks are not zero
	matched  []int32 // the rules whose every condition holds, in the order written
	buffer   []byte
	wordless memo.Table[[]int32]

	features []uint32 // of its messages and codes
	words    int      // how many words of those say anything
	model.Case
	answers memo.Table[model.Answer]

	recentMessages memo.Recent
	templates      memo.Table[string]
	fingerprints   [61]fingerprinted

	vendor   string // the last that was asked about
	isVendor bool
}

// judge unwraps the evidence, and lists the rules that match in t.matched.
func (c *Classifier) judge(t *trial, e *Evidence) {
	for _, i := range t.marked {
		t.marks[i] = mark{}
	}
	t.marked, t.matched, t.vendor = t.marked[:0], t.matched[:0], ""
	t.features, t.words = t.features[:0], 0
	t.unwrap(e, c.units)
	for i := range t.passages {
		c.readPassage(t, i, e.Tool)
	}
	t.signalIf(t.status == 0, signalNoStatus)
	t.signalIf(t.status != 0 && t.status == e.HTTPStatus, signalTransportStatus)
	t.signalWaits()
	for _, i := range t.marked {
		if t.marks[i].score > 0 && c.rules[i].holds(t, &t.marks[i], e) {
			t.matched = append(t.matched, i)
		}
	}
	for _, wordless := range [...][]int32{c.possibleWordless(t, e), c.byStatus[t.status]} {
		for _, i := range wordless {
			if r := &c.rules[i]; r.holds(t, &t.marks[i], e) {
				t.mark(i).score = r.weight()
				t.matched = append(t.matched, i)
			}
		}
	}
	slices.Sort(t.matched)
}

// possibleWordless leaves out the rules that are for other servers, signals or JSON-RPC codes, which is nearly all.
func (c *Classifier) possibleWordless(t *trial, e *Evidence) []int32 {
	hasCode := len(t.rpcCodes) > 0
	t.buffer = append(binary.LittleEndian.AppendUint32(t.buffer[:0], uint32(t.signals)), byte(min(len(t.rpcCodes), 1)))
	t.buffer = append(t.buffer, e.Server...)
	return t.wordless.Get(t.buffer, func() []int32 {
		return slices.DeleteFunc(slices.Clone(c.wordless), func(i int32) bool {
			r := &c.rules[i]
			return !r.allows(t.signals) || len(r.RPCCode) > 0 && !hasCode || r.Vendor != "" && !r.isVendor(e.Server)
		})
	})
}

func (r *rule) allows(s signal) bool { return s&r.required == r.required && s&r.forbidden == 0 }

func (r *rule) weight() float32 {
	if r.Weight == 0 {
		return maxWeight
	}
	return float32(r.Weight)
}

func (t *trial) mark(rule int32) *mark {
	m := &t.marks[rule]
	if !m.listed {
		m.listed, t.marked = true, append(t.marked, rule)
	}
	return m
}

func (c *Classifier) readPassage(t *trial, index int, tool string) {
	p := &t.passages[index]
	read := c.read(&t.reader, p, tool)
	var status phrase.Token
	object := objectOfAttempt(p.text, read.tokens, read.matches)
	for _, match := range read.matches {
		tokens := read.tokens[match.Start:match.End]
		switch rule := match.Label / partCount; {
		case match.Label == labelStatus:
			if i := slices.IndexFunc(tokens, phrase.Token.IsStatus); i >= 0 && isInner(tokens[i], status) && !isRejectedNumber(p.text[:tokens[i].Start]) {
				status = tokens[i]
			}
		case match.Label == labelWait && p.role != roleAside:
			t.readWait(p.text, tokens, waitText)
		case match.Label == labelWait, match.Label == labelImpliedWait: // an aside may be what the caller sent
			t.readWait(p.text, tokens, waitImplied)
		case match.Label == labelRetryable, match.Label == labelNotRetryable:
			if p.role != roleAside {
				t.noteFlag(match.Label == labelRetryable, p.place)
			}
		case match.Label == labelDemand:
			allowed, _, _ := cutNumber(p.text[tokens[slices.IndexFunc(tokens, phrase.Token.IsNumber)].Start:])
			asked, _, _ := cutNumber(p.text[tokens[len(tokens)-1].Start:])
			t.signalIf(allowed > 0 && asked > allowed, signalOverAllowance)
		case match.Label == labelAttempt, match.Label == labelDenial, match.Start == object && match.End <= object+mostObjectWords && match.Label%partCount == partText:
		case match.Label%partCount == partWith:
			t.mark(rule).with = true
		case match.Label%partCount == partUnless:
			if !tokens[len(tokens)-1].Advice { // advice lists every cause that it can think of
				t.mark(rule).unless = true
			}
		default:
			found := tokens[0]
			if found.Start == found.End && len(tokens) > 1 { // a break belongs to neither side
				found = tokens[1]
			}
			found.End = max(tokens[len(tokens)-1].End, found.End)
			found.Advice = found.Advice || match.IsWithinName(read.tokens)
			c.score(t, rule, index, found, p.role.isCode())
		}
	}
	if status.End > 0 && p.role != roleAside {
		digits := p.text[status.Start:status.End]
		t.noteStatus(int(digits[0]-'0')*100+int(digits[1]-'0')*10+int(digits[2]-'0'), p.place)
	}
	for _, identifier := range read.identifiers {
		code := p.text[identifier.Start:identifier.End]
		if strings.HasPrefix(code, "-") { // as in "error -32602"
			if n, _ := strconv.Atoi(code); isRPCCode(n) {
				t.noteRPCCode(n)
			}
		}
		for _, rule := range c.rulesForCode(code) {
			c.score(t, rule, index, identifier, true)
		}
	}
	if p.role == roleMessage && (strings.Contains(p.text, "[retryable]") || strings.Contains(p.text, "(retryable)")) {
		t.noteFlag(true, p.place)
	}
	p.vacuous = read.vacuous
	// An aside may be what the caller sent, so the model does not see it.
	if !p.vacuous && (p.role == roleMessage || p.role == roleCode) {
		t.features, t.words = append(t.features, read.features...), t.words+read.words
	}
}

// objectOfAttempt returns the token at which "rate limit" starts in "Failed to get rate limit", or -1.
// Those words say what was tried, and not why it failed.
func objectOfAttempt(text string, tokens []phrase.Token, matches []phrase.Match) int {
	for _, match := range matches {
		if match.Label != labelAttempt {
			continue
		}
		verb, next := tokens[match.End-1], tokens[match.End]
		if verb.End < next.Start && next.Start < next.End && !strings.ContainsAny(text[verb.End:next.Start], ",([") && !strings.HasPrefix(text[next.Start:], "due ") {
			return match.End
		}
	}
	return -1
}

// isInner prefers the last status of the first sentence that has one: wrappers write theirs first.
func isInner(status, best phrase.Token) bool {
	return best.End == 0 || status.Sentence < best.Sentence || status.Sentence == best.Sentence && status.Start > best.Start
}

// isRejectedNumber reports the text before the caller's own number in "must be at most 100, got 429".
func isRejectedNumber(before string) bool {
	const reach = 80
	before = strings.TrimRight(before[max(0, len(before)-reach):], ": ")
	return (strings.HasSuffix(before, "got") || strings.HasSuffix(before, "received")) && !strings.Contains(before, "status") &&
		slices.ContainsFunc([]string{"at most", "at least", "between", " than ", "must be", "maximum"}, func(bound string) bool { return strings.Contains(before, bound) })
}

// readWait takes the wait from a phrase such as "retry in 20 s".
func (t *trial) readWait(text string, tokens []phrase.Token, source waitSource) {
	number := tokens[slices.IndexFunc(tokens, phrase.Token.IsNumber)]
	start := int(number.Start)
	if weekday := start - len("Mon, "); weekday >= 0 && text[start-2] == ',' {
		t.noteWait(text[weekday:], 0, source)
	}
	// Only the header's name makes a number with no unit a count of seconds.
	var unit time.Duration
	if lead := strings.TrimRight(text[:start], " :="); strings.EqualFold(lead[max(0, len(lead)-len("after")):], "after") {
		unit = time.Second
	} else if strings.HasSuffix(lead, " in") {
		unit = clockUnit
	}
	t.noteWait(text[start:], unit, source)
}

func (c *Classifier) rulesForCode(code string) []int32 {
	var buffer [maxKeyBytes]byte
	key := appendKey(buffer[:0], code)
	if rules, ok := c.codes[string(key)]; ok {
		return rules
	}
	if stem := bytes.TrimSuffix(bytes.TrimSuffix(key, []byte("exception")), []byte("error")); len(stem) < len(key) {
		return c.codes[string(stem)]
	}
	return nil
}

func (c *Classifier) score(t *trial, rule int32, passage int, found phrase.Token, isCode bool) {
	p, score := &t.passages[passage], c.rules[rule].weight()
	if found.Advice || p.role == roleAside || p.role == roleClass {
		score *= hintShare
	} else if p.role == roleCode {
		score += codeBonus
	}
	score += perLayer*float32(min(p.layer, mostSteps)) + perClause*float32(min(found.Clause, mostSteps)) + perSentence*float32(min(found.Sentence, mostSteps))
	if m := t.mark(rule); max(score, 1) > m.score {
		m.score, m.passage, m.start, m.end, m.isCode = max(score, 1), passage, found.Start, max(found.Start, found.End), isCode
	}
}

// holds checks every condition but Text, Code and For.
func (r *rule) holds(t *trial, m *mark, e *Evidence) bool {
	if !r.allows(t.signals) || m.unless || len(r.With) > 0 && !m.with ||
		len(r.Status) > 0 && !slices.Contains(r.Status, t.status) {
		return false
	}
	if len(r.RPCCode) > 0 && !slices.ContainsFunc(t.rpcCodes, func(code int) bool { return slices.Contains(r.RPCCode, code) }) {
		return false
	}
	if len(r.Field) > 0 && !slices.ContainsFunc(t.details.Fields, func(field string) bool { return matchesAny(r.Field, field) }) {
		return false
	}
	if r.Vendor != "" && r.Vendor != t.vendor { // one vendor's rules come together
		t.vendor, t.isVendor = r.Vendor, r.isVendor(e.Server)
	}
	return (r.Vendor == "" || t.isVendor) && matchesAny(r.Method, e.Method) && matchesAny(r.HTTPMethod, e.HTTPMethod) &&
		matchesAny(r.Tool, e.Tool) && matchesAny(r.Server, e.Server)
}

func (r *rule) isVendor(server string) bool {
	for i := 0; i+len(r.Vendor) <= len(server); i++ {
		if server[i]|0x20 == r.Vendor[0]|0x20 && strings.EqualFold(server[i:i+len(r.Vendor)], r.Vendor) {
			return true
		}
	}
	return len(r.vendorServers) > 0 && matchesAny(r.vendorServers, server)
}

// winner returns the best rule of the best category, or -1.
func (c *Classifier) winner(t *trial) int32 {
	winner, most := int32(-1), float32(0)
	for _, i := range t.matched {
		r, m := &c.rules[i], &t.marks[i]
		if r.Category == "" {
			continue
		}
		if r.outright {
			return i
		}
		if m.score+mostSupport < most {
			continue
		}
		var support float32
		for _, j := range t.matched {
			if other := &t.marks[j]; j != i && c.rules[j].Category == r.Category && other.score <= m.score && !m.overlaps(other) {
				support += other.score * supportShare
			}
		}
		if total := m.score + min(support, mostSupport); total > most || total == most && r.winsTie(&c.rules[winner]) {
			winner, most = i, total
		}
	}
	return winner
}

// winsTie goes by what built-in rules say and not by where they are written, so that moving one changes no verdict.
func (r *rule) winsTie(earlier *rule) bool {
	switch {
	case earlier.isUsers():
		return false
	case r.hasWording() != earlier.hasWording():
		return r.hasWording()
	}
	return cmp.Or(cmp.Compare(r.Category, earlier.Category), cmp.Compare(r.Name, earlier.Name)) < 0
}

// overlaps reports two rules that matched the same words, which are evidence only once.
func (m *mark) overlaps(other *mark) bool {
	return m.passage == other.passage && m.start < other.end && other.start < m.end
}
