package phrase

import (
	"slices"
	"strings"
)

// nameEnd returns the end of the name that starts with l, where a sentence shows
// that it names a thing, as "no such table orders" does. Elsewhere it returns 0.
func nameEnd(s string, l lexeme) int {
	before, afterColon := strings.CutSuffix(strings.TrimRight(s[:l.start], " #@"), ":")
	rest, previous := cutLastWord(before)
	word, after := s[l.start:l.end], s[l.end:]
	var isName bool
	switch {
	case previous == "":
	case afterColon && !isOneOf(previous, "named", "titled", "called", "name", "id", "slug", "title"):
		isName = endsClause(after) && isLabelled(before, word)
	case isIn(kinds, previous):
		if end := titleEnd(s, l); end > l.end && isIn(titledKinds, previous) &&
			(startsWithAny(s[end:], findings) || endsClause(s[end:]) && shapeAt(previous, 0) == lower) {
			return end
		}
		isName = followsItsKind(rest, previous, word, after)
	case isOneOf(previous, "named", "titled", "called"):
		if _, kind := wordBefore(rest); (previous != "called" || isIn(kinds, kind) || l.shape&upper != 0) && mayBeTitle(word) {
			return titleEnd(s, l)
		}
	case isOneOf(previous, "name", "id", "slug", "title"):
		if endsWithAny(rest, " with ", " with the ", " found for ", " by the ") && mayBeTitle(word) {
			return titleEnd(s, l)
		}
	case endsClause(after):
		isSought := endsWithAny(s[:l.start], searches...) || isIn(choices, previous) && isRefused(rest)
		isName = (endsWithAny(rest, "no such ") || isSought && !readsAsEnglish(word)) && !isIn(commonWords, word)
	}
	if isName {
		return l.end
	}
	return 0
}

// followsItsKind judges the word after a kind. Before is the text up to that kind.
func followsItsKind(before, kind, word, after string) bool {
	if isIn(commonWords, word) {
		return false
	}
	isLast := endsClause(after)
	if startsWithAny(after, findings) || isLast && endsWithAny(before, openings...) {
		return true
	}
	if readsAsEnglish(word) {
		return false
	}
	if !isLast {
		verb := wordAfter(strings.TrimPrefix(after, " call"))
		return isIn(verbs, verb) && !startsWithAny(after, validations) || isOneOf(verb, "failed", "timed") && isIn(runnables, kind)
	}
	rest, lead := wordBefore(before)
	if lead == "the" {
		rest, lead = wordBefore(rest)
	}
	return isRefused(before) || endsWithAny(rest, attempts...) || isIn(leads, lead) && !endsWithAny(rest, "due ") || strings.HasPrefix(after, " of relation ")
}

// isRefused reports a word such as "unknown" among the last few of the clause.
func isRefused(s string) bool {
	for range 3 {
		var word string
		if s, word = wordBefore(s); isIn(refusals, word) {
			return true
		}
	}
	return false
}

// readsAsEnglish reports the second word of "service account", "user profile" and "tool registration".
func readsAsEnglish(word string) bool {
	return isIn(parts, word) || strings.HasSuffix(word, "Id") || isIn(kinds, word) && !strings.HasSuffix(word, "s") ||
		shapeAt(word, 0) == lower && !strings.ContainsAny(word, "-_") && endsWithAny(word, endings...)
}

// isLabelled judges the one word after a colon, by the text up to that colon.
func isLabelled(label, word string) bool {
	rest, noun := cutLastWord(label)
	earlier, adjective := wordBefore(rest)
	isKind := isIn(kinds, noun)
	switch {
	case isClassOfError(word):
		return false
	case adjective == "such", (isKind || isIn(choices, noun)) && isIn(refusals, adjective) && !strings.EqualFold(adjective, "invalid"):
		return true
	case isIn(commonWords, word):
		return false
	case noun == "available":
		return endsWithAny(rest, "no such tool ")
	case isKind && endsWithAny(rest, openings...), (isKind || isIn(choices, noun)) && isRefused(rest):
		return true
	case adjective == "in" || adjective == "on": // Key not found in cache: …
		label = strings.TrimRight(earlier, " ")
	}
	return slices.ContainsFunc(reports, func(finding string) bool {
		subject, found := strings.CutSuffix(label, finding)
		_, kind := wordBefore(subject)
		return found && isIn(kinds, kind)
	})
}

func isClassOfError(word string) bool {
	return strings.HasSuffix(word, "Error") || strings.HasSuffix(word, "Exception")
}

func mayBeTitle(word string) bool { return shapeAt(word, 0) == upper || !isIn(commonWords, word) }

// titleEnd returns the end of the words with capitals that start with l, as in "Plans and Rate Limits".
func titleEnd(s string, l lexeme) int {
	const mostWords = 8
	end := l.end
	for i, words := end, 1; shapeAt(s, l.start) == upper && words < mostWords && strings.HasPrefix(s[i:], " "); words++ {
		word := wordAfter(s[i:])
		if i += 1 + len(word); shapeAt(word, 0) == upper {
			end = i
		} else if word != "and" && word != "of" {
			break
		}
	}
	return end
}

func isOneOf(word string, words ...string) bool { return slices.Contains(words, word) }

func cutLastWord(s string) (rest, word string) {
	start := len(s)
	for shapeAt(s, start-1)&alphanumeric != 0 {
		start--
	}
	return s[:start], s[start:]
}

func wordBefore(s string) (rest, word string) { return cutLastWord(strings.TrimSuffix(s, " ")) }

func wordAfter(s string) string {
	s = strings.TrimPrefix(s, " ")
	end := 0
	for shapeAt(s, end)&alphanumeric != 0 {
		end++
	}
	return s[:end]
}

func endsClause(after string) bool {
	return after == "" || strings.IndexByte(".,;:)?\n", after[0]) >= 0 ||
		slices.ContainsFunc(clauseEnds, func(end string) bool { return strings.HasPrefix(after, end) })
}

func startsWithAny(s string, starts []string) bool {
	s = strings.TrimLeft(s, " ")
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(s, start) })
}

func endsWithAny(s string, ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return len(s) >= len(end) && strings.EqualFold(s[len(s)-len(end):], end) })
}

// isSpelledAsName reports a word such as line_items after one of the nouns. Codes are spelled so too, but after a colon.
func isSpelledAsName(s string, l lexeme, nouns map[string]bool) bool {
	if l.shape&underscore == 0 || l.shape&lower == 0 {
		return false
	}
	_, previous := cutLastWord(strings.TrimRight(s[:l.start], " #@"))
	return isIn(nouns, previous)
}

// callersNameEnd is nameEnd for the names whose parts could be taken for evidence, such as rate_limit and Rate Limits.
// One plain word is left to the rules, since it may be a program's name.
func callersNameEnd(s string, l lexeme) int {
	isJoined := l.shape&(underscore|hyphen|slash|hump) != 0
	switch {
	case l.shape&lower == 0, isClassOfError(s[l.start:l.end]), !isJoined && shapeAt(s, l.start) != upper && !strings.HasSuffix(s[:l.start], ": "):
		return 0
	case isSpelledAsName(s, l, namedByCallers):
		return l.end
	}
	if end := nameEnd(s, l); isJoined || end > l.end || strings.HasSuffix(s[:l.start], ": ") {
		return end
	}
	return 0
}
