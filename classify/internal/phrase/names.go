package phrase

import (
	"slices"
	"strings"
)

// These lists are fixed, and no user's rule adds to them, because fingerprints depend on them.
var (
	// kinds are the things that callers name.
	kinds = setOf(`table column relation view index schema database collection keyspace dataset bucket queue topic stream key
		file directory folder document page sheet worksheet workbook note board card list label tag branch ref repository repo package
		project workspace organization org team group role user username member account tenant customer contact channel room calendar
		namespace pod container deployment service cluster node volume image secret function job task workflow pipeline model agent
		tool prompt resource entity object item element record template dashboard symbol ticker catalog toolset scene layer sprint milestone city location host server app skill`)
	// namedByCallers are the words that an error's own code never follows.
	namedByCallers = setOf("field parameter argument property option column table label tag branch channel folder named called")
	// commonWords follow a kind without being a name, as in "user session not found".
	commonWords = setOf(`id name type path url uri data value field parameter argument property content body text size format version state status
		mode limit quota token session credential password permission access scope error result response request input output call use
		execution configuration config setting connection handler definition metadata info system endpoint method entry reference
		a an the this that it is are was were be has have does do did not no and or but with for to of in on at by from as
		already still also available registered defined named called matching exists either specified requested given provided found exist failed missing invalid unknown required
		expired denied disabled unavailable timeout creation deletion update upload download list search query lookup`)

	// The name follows a kind that follows one of these, and ends the clause.
	openings = []string{"no such ", "unknown ", "unrecognized ", "find ", "find the ", "locate ", "denied for ", "denied to ", "denied on ", "failed for ", "access to ", "found in ", "exist in ", "exist on "}
	// The name stands between a kind and one of these, or after both and a colon.
	findings = []string{
		"not found", "was not found", "is not found", "could not be found", "cannot be found", "does not exist", "doesn't exist", "not exist",
		"no longer exists", "already exists", "is not registered", "is locked", "is archived", "is disabled", "is not available", "has no column",
	}
	clauseEnds = []string{" in ", " on ", " at ", " for ", " from ", " (", " - "}
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[string(appendFolded(nil, word))] = true
	}
	return set
}

func isIn(set map[string]bool, word string) bool {
	var buffer [maxWord]byte
	return set[string(appendFolded(buffer[:0], word))]
}

// isName reports a word that stands where a sentence names a thing, as in "no such table orders".
func isName(s string, l lexeme) bool {
	word, after := s[l.start:l.end], s[l.end:]
	before := strings.TrimRight(s[:l.start], " #@")
	before, afterColon := strings.CutSuffix(before, ":")
	rest, previous := cutLastWord(before)
	isLast := endsClause(after)
	switch {
	case previous == "":
		return false
	case isIn(kinds, previous):
		// Code is spelled so too, but then a colon parts it from the words before.
		if !afterColon && l.shape&underscore != 0 && l.shape&lower != 0 {
			return true
		}
		if isLast && slices.ContainsFunc(openings, func(opening string) bool { return hasSuffixFold(rest, opening) }) {
			return !isIn(commonWords, word)
		}
		return !afterColon && startsWithFinding(after) && !isIn(commonWords, word)
	case previous == "name" || previous == "id" || previous == "slug":
		return (hasSuffixFold(rest, " with ") || hasSuffixFold(rest, " with the ") || hasSuffixFold(rest, " by the ")) && !isIn(commonWords, word)
	case previous == "available":
		return afterColon && isLast && hasSuffixFold(rest, "no such tool ")
	case previous == "named" || previous == "called":
		_, kind := cutLastWord(strings.TrimRight(rest, " "))
		return isIn(kinds, kind) && !isIn(commonWords, word)
	}
	return afterColon && isLast && endsInFinding(before) && !isIn(commonWords, word)
}

func startsWithFinding(s string) bool {
	s = strings.TrimLeft(s, " ")
	return slices.ContainsFunc(findings, func(finding string) bool { return strings.HasPrefix(s, finding) })
}

// endsInFinding reports text such as "Table not found".
func endsInFinding(s string) bool {
	return slices.ContainsFunc(findings, func(finding string) bool {
		subject, found := strings.CutSuffix(s, finding)
		if !found {
			return false
		}
		_, kind := cutLastWord(strings.TrimRight(subject, " "))
		return isIn(kinds, kind)
	})
}

func cutLastWord(s string) (rest, word string) {
	start := len(s)
	for shapeAt(s, start-1)&alphanumeric != 0 {
		start--
	}
	return s[:start], s[start:]
}

func endsClause(after string) bool {
	return after == "" || strings.IndexByte(".,;:)", after[0]) >= 0 ||
		slices.ContainsFunc(clauseEnds, func(end string) bool { return strings.HasPrefix(after, end) })
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// isCallersName reports a name such as the last word of "Unknown field rate_limit", whose parts are no evidence.
func isCallersName(s string, l lexeme) bool {
	if l.shape&(underscore|hyphen) == 0 || l.shape&lower == 0 || l.start == 0 || s[l.start-1] != ' ' {
		return false
	}
	_, previous := cutLastWord(s[:l.start-1])
	return l.shape&underscore != 0 && isIn(namedByCallers, previous) || isIn(kinds, previous) && startsWithFinding(s[l.end:])
}
