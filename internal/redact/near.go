package redact

import "strings"

// memory is what the scan keeps of the text behind it, for names and values that stand apart.
type memory struct {
	// name is the latest telling name, and unanswered the latest that had no value of its own.
	name, unanswered mention
	// held is the latest holder that no name has claimed.
	held link
	// passwordFlag is the flag by which the latest command takes a password, and arguments is where those start.
	passwordFlag string
	arguments    int
}

type mention struct {
	end   int
	sense sense
}

// How far apart a name and its value may stand.
const (
	sentenceBytes = 64
	recordBytes   = 256
)

func (m mention) within(distance, i int) bool { return m.sense != harmless && i-m.end <= distance }

func (sc *scanner) endRecord() { sc.name, sc.unanswered, sc.held = mention{}, mention{}, link{} }

// remember notes a name for the values after it, and lets it claim those before it.
func (sc *scanner) remember(l link, answered bool) {
	if answered {
		sc.name, sc.unanswered = mention{}, mention{}
		return
	}
	s := sc.s
	if l.sense <= password && (l.sense > maybeKey || l.sign.char == '/' || isOneOf(sc.text(l.name), "key") && l.quote.char == 0) {
		sc.name = mention{l.name.end, l.sense}
		sc.add(valueBefore(s, l))
		if l.sign.char == '/' {
			sc.add(base64Segments(s, l.sign.end))
		}
	}
	if l.sense == maybeKey {
		return
	}
	if held := sc.held; held.sense == holder && l.name.start-held.name.end <= recordBytes && isOneOf(sc.text(sc.label), "name", "key", "field", "param", "path", "header", "property", "attribute", "k", "n") {
		held.sense, sc.held = l.sense, link{}
		sc.valueOf(held)
		return
	}
	sc.unanswered = mention{l.name.end, l.sense}
}

// atHolder gives a member such as "value" the sense of the name beside it.
func (sc *scanner) atHolder(l link) {
	s := sc.s
	isElement := l.sign.char == '>' && sc.opensTag(l.name)
	isStated := l.quote.char == 0 && (l.sign.isQuote() || l.sign.char == '[')
	if !l.assigns(s) && !isElement && !isStated {
		return
	}
	if !sc.unanswered.within(recordBytes, l.name.start) {
		sc.held = l
		return
	}
	latest := sc.latest
	l.sense = sc.unanswered.sense
	sc.valueOf(l)
	if isNested := at(s, past(s, l.sign.end, whiteSpace)).char == '{'; sc.latest != latest || !isNested {
		sc.unanswered = mention{}
	}
}

// generated takes a long word that looks generated, if its place or a name near it says that it is a secret.
func (sc *scanner) generated(word span) bool {
	s, text, label := sc.s, sc.text(word), sc.text(sc.label)
	isUUID := len(text) == 36 && strings.Count(text, "-") == 4
	if !looksRandom(text, leastKeyBytes) || !isUUID && !hasGeneratedPart(text) && !isHexadecimal(text) && !isDashedKey(text) {
		return false
	}
	prefix := text[:skip(text, 0, letter)]
	if len(prefix) < len(text) && is(text, len(prefix), dash) {
		if sense := senseOf(prefix); sense >= maybeKey && sense <= password && len(text)-len(prefix) > leastGenerated {
			return sc.add(secret(word.start, word.end))
		}
		if namesAnID(prefix) {
			return false
		}
	}
	gap := s[sc.label.end:word.start]
	if first := at(gap, 0); first.char == '/' && first.end == len(gap) && sc.label.end > 0 {
		return sc.isSecretSegment(word, isUUID) && sc.add(secret(word.start, dottedEnd(s, word.end)))
	}
	if (len(text) == 35 && strings.HasPrefix(text, "AA") || strings.HasPrefix(label, "bot")) && at(gap, 0).char == ':' && is(s, sc.label.end-1, digit) { // a Telegram bot's
		return sc.add(secret(word.start, word.end))
	}
	if namesAnID(label) && len(gap) <= sentenceBytes/2 || isUUID {
		return false
	}
	if !sc.name.within(sentenceBytes, word.start) || sc.name.sense == inPath || endsSentence(s[min(sc.name.end, word.start):word.start]) {
		return false
	}
	// Any other word just before it says what it is: "project …", or "owner": "…".
	_, inSentence := follows(s, sc.label.start, blanks)
	afterClause := sc.name.sense > maybeKey && at(gap, 0).char == ':' && inSentence &&
		!isOneOf(label, "user", "account", "project", "tenant", "org", "organization", "client", "customer", "workspace", "resource", "session")
	if sc.label.end <= sc.name.end || isLinking(label) || afterClause || isOneOf(label, "string", "td", "code", "data", "content", "raw", "current", "primary", "secondary") {
		return sc.add(secret(word.start, tokenEnd(s, word.start)))
	}
	return false
}

func endsSentence(between string) bool {
	return strings.Contains(between, ". ") || strings.Contains(between, ".+") || strings.Contains(between, ".%20")
}

func isHexadecimal(word string) bool { return skipAny(word, 0, "0123456789abcdefABCDEF") == len(word) }
