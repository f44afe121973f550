package redact

import "strings"

// mentioned reads a value in a sentence, as in "the password is …", or in a language with no sign between the two.
func (sc *scanner) mentioned(l link) {
	s, i := sc.s, l.signAt
	for range 3 {
		end := i + len(wordAt(s, i))
		if !isLinking(s[i:end]) || !at(s, end).in(blanks+":") {
			break
		}
		i = past(s, end, blanks+":")
	}
	if end := clauseEnd(s, i); end > 0 && l.sense == password {
		i, l.quote = end, symbol{}
	}
	if dash := spells(s, i, "- "); dash > 0 {
		i = dash
	}
	open := at(s, i)
	switch {
	case l.sense == phoneName || l.sense == numberName:
		if l.quote.char == 0 {
			sc.add(numberValue(s, past(s, i, `"'`), l.sense))
		}
	case open.isQuote() && !opens(s, open, l.quote), l.sense == cookie:
	case open.isQuote() && l.sense == password:
		sc.quotedValue(open, password, l.quote.char == 0)
	case open.isQuote(): // Secrets have names too, as in: secret "db-v2" not found.
		sc.quotedValue(open, maybeKey, false)
	case isOneOf(sc.text(l.name), "credentials", "creds") && sc.add(mixedAfterUser(s, i, "/:")):
	case !l.quote.isJSONQuote():
		sc.mentionedWord(past(s, i, "([<"), l.sense)
	}
}

func (sc *scanner) mentionedWord(start int, sense sense) {
	s := sc.s
	if namesAnID(wordAt(s, start)) || startsField(s, start) && at(s, skip(s, start, wordPart)).char != ':' {
		return
	}
	if sense != password {
		least := leastKeyBytes
		if sense == secretName && skip(s, start, letter|digit)-start >= 12 {
			least = 12
		}
		sc.add(token(s, start, least, false))
		return
	}
	sample := unquoted(s[:min(len(s), start+sampleBytes)], start, " ")
	if unlikeWords(strings.TrimRight(s[sample.start:sample.end], "."), password) && !strings.HasSuffix(s[:sample.end], ":") {
		sc.add(secret(start, len(strings.TrimRight(s[:unquoted(s, start, " ").end], "."))))
	}
}

// clauseEnd returns what follows "for user kim:" or "FOR 'kim' =", or 0.
func clauseEnd(s string, i int) int {
	if spells(s, i, "for ") == 0 {
		return 0
	}
	for c := at(s, i); c.char >= ' ' && c.end < i+sentenceBytes && !c.in(",;(") && (!c.isJSONQuote() || !endsString(s, c)); c = at(s, c.end) {
		if c.in(":=") {
			if c.char == ':' && !at(s, c.end).in(blanks) {
				break
			}
			return past(s, c.end, blanks)
		}
		if c.char == '.' && at(s, c.end).in(whiteSpace) {
			break
		}
	}
	return 0
}

// isLinking reports the words that may stand between a name and its value.
func isLinking(word string) bool {
	return isOneOf(word, "is", "was", "to", "of", "as", "set", "like", "provided", "passed", "supplied", "given", "used", "using", "with", "sent", "got", "received",
		"number", "value", "es", "ist", "est", "lautet")
}

// valueBefore finds the value of "'…' is not a valid key" and of "'…' for key 'token'".
func valueBefore(s string, l link) finding {
	for end := max(0, l.name.start-sentenceBytes); end < l.name.start; end++ {
		if s[end] != ' ' && s[end] != '+' && s[end] != '%' {
			continue
		}
		phraseEnd := spells(s, end, " is not a valid ") + spells(s, end, " is not valid ") + spells(s, end, " is an invalid ") + spells(s, end, " for key ")
		if phraseEnd == 0 || l.name.start-phraseEnd > sentenceBytes/4 {
			continue
		}
		end = backPast(s, end, `"'`+"`")
		start, layers := end, layersAt(s, phraseEnd)
		for c, i := before(s, start); c.under(layers).char > ' ' && !c.isQuote() && (c.char != '=' || !is(s, start, wordPart)) && !c.in("(:") && end-start < recordBytes; c, i = before(s, start) {
			start = i
		}
		if _, quoted := follows(s, start, `"'`+"`"+whiteSpace+"(=:"); (quoted || start == 0) && unlikeWords(s[start:end], l.sense) {
			return secret(start, end)
		}
		break
	}
	return finding{}
}
