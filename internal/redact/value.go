package redact

import "strings"

// sampleBytes is as much of a value as is read before it is known to be a secret.
const sampleBytes = 96

// opens reports whether c is a quote that starts a value. One with nothing after it ends the
// string that the name was in, unless the name's own closing quote has ended that already.
func opens(s string, c, afterName symbol) bool {
	if !c.isQuote() {
		return false
	}
	return c.sameAs(afterName) || !endsString(s, c)
}

func endsString(s string, c symbol) bool {
	next := at(s, past(s, c.end, whiteSpace))
	return next.char == endOfText || next.in(",:}]") || next.isJSONQuote() && (!c.isJSONQuote() || next.slashes < c.slashes)
}

// quoted returns what lies between a quote and the next that is escaped no more deeply.
// Where that is missing, it runs to the end of the JSON string around it.
func quoted(s string, open symbol) finding {
	i, escaped := open.end, false
	for c := at(s, i); c.char != endOfText; c = at(s, i) {
		switch {
		case c.isJSONQuote() && open.isJSONQuote():
			if c.slashes <= open.slashes {
				return secret(open.end, i)
			}
		case c.isJSONQuote():
			if endsString(s, c) {
				return secret(open.end, i)
			}
		case c.char == open.char && c.slashes <= open.slashes && c.percents <= open.percents && (open.coded || !c.coded || c.char == '\'') && !escaped:
			twin := at(s, c.end)
			if twin.char != '\'' || c.char != '\'' || i == open.end {
				return secret(open.end, i)
			}
			c = twin // SQL doubles a quote to escape it.
		}
		i, escaped = c.end, c.char == '\\' && !escaped
	}
	return secret(open.end, i)
}

// unquoted returns the value at start, up to one of the stops or to whatever else ends it.
func unquoted(s string, start int, stops string) finding {
	return unquotedUnder(s, start, layersAt(s, start), stops)
}

// unquotedUnder takes any symbol that is URL-encoded more often than its surroundings for part of the value.
func unquotedUnder(s string, start int, layers uint8, stops string) finding {
	end := start
	for i := start; ; {
		if is(s, i, wordPart) {
			i = skip(s, i, wordPart)
			end = i
		}
		c := at(s, i).under(layers)
		if c.percents <= layers {
			if c.char < ' ' || c.in(stops) || c.isQuote() && !is(s, c.end, letter|digit) || c.in("&;,") && (startsField(s, c.end) || at(s, c.end).isQuote()) || c.char == '<' && startsTag(s, c.end) {
				return secret(start, end)
			}
			if c.in(`,;)}]>\ `) { // These are part of a value only inside it.
				i = c.end
				continue
			}
		}
		i, end = c.end, c.end
	}
}

// wordAt returns the letters at i, or as many as a name can have.
func wordAt(s string, i int) string { return s[i:skip(s[:min(len(s), i+longestName)], i, letter)] }

// startsField reports the next name=value of a query or a connection string.
func startsField(s string, i int) bool {
	s = s[:min(len(s), i+longestName)]
	end := skip(s, i, wordPart)
	for is(s, end+1, letter) && s[end] == '.' {
		end = skip(s, end+1, wordPart)
	}
	if space := at(s, end); is(s, i, upper) && space.in(blanks) { // User Id=
		end = skip(s, space.end, letter)
	}
	return end > i && at(s, end).in("=:[")
}

func startsTag(s string, i int) bool {
	return at(s, i).char == '/' || is(s, i, letter) && at(s, skip(s, i, letter)).in(">/")
}

// tokenEnd returns the end of the characters that keys are made of, short of any full stop.
func tokenEnd(s string, i int) int {
	end, layers := i, layersAt(s, i)
	for c := at(s, i); c.is(wordPart|base64) && !isParameter(s, c) || c.in("|!$#") && is(s, c.end, wordPart); c = at(s, i).under(layers) {
		if i = c.end; c.char != '.' {
			end = i
		}
	}
	return end
}

// isParameter reports the = of name=value, as against the padding of base64.
func isParameter(s string, c symbol) bool {
	if c.char != '=' {
		return false
	}
	next := at(s, c.end)
	return next.is(wordPart) || next.isQuote() && is(s, next.end, wordPart)
}

// token takes the one at start if it looks generated or, where anyLong is set, is too long for a word.
func token(s string, start, least int, anyLong bool) finding {
	end := tokenEnd(s[:min(len(s), start+sampleBytes)], start)
	value := s[start:end]
	isLabel := len(value) < 20 && strings.HasPrefix(s[end:], ": ") // a code before its message
	if next := at(s, end); isLabel || next.char == '@' || next.char == '=' && !looksRandom(value, least) || isPath(value) || isDate(value) {
		return finding{}
	}
	if looksRandom(withoutEscapes(value), least) || anyLong && len(value) >= leastKeyBytes {
		return secret(start, tokenEnd(s, start))
	}
	return finding{}
}

// withoutEscapes cuts a value short where the digits of an escape would make words look generated.
func withoutEscapes(value string) string {
	if i := strings.IndexAny(value, `%\&`); i >= 0 && !hasGeneratedPart(value[i:]) && !hasGeneratedPart(value[:i]) {
		return value[:i]
	}
	return value
}

func hasGeneratedPart(value string) bool {
	for start := 0; start < len(value); start++ {
		end := skip(value, start, letter|digit)
		if end-start >= 12 && !readsAsWords(strings.TrimLeft(value[start:end], "0123456789ABCDEF")) {
			return true
		}
		start = end
	}
	return false
}

func isPath(value string) bool { return at(value, 0).char == '/' && !hasGeneratedPart(value) }

func isDate(value string) bool {
	return len(value) >= 10 && skip(value, 0, digit) == 4 && value[4] == '-' && value[7] == '-'
}

// unlikeWords reports a value that is no word, no field's name and no sentence, and so could be a secret of that sense.
func unlikeWords(value string, sense sense) bool {
	value = value[:min(len(value), sampleBytes)]
	var seen class
	symbols, humps := false, 0
	for last, c := (symbol{}), at(value, 0); c.char != endOfText; last, c = c, at(value, c.end) {
		if c.char <= ' ' || c.char >= 0x800 {
			return false
		}
		if c.is(wordPart) {
			seen |= classes[c.char]
		}
		if c.is(upper) && last.is(lower) {
			humps++
		}
		symbols = symbols || c.in("!#$%&*?@^~") && c.end < len(value)
	}
	isMixed := len(value) >= 6 && seen&letter != 0 && (seen&digit != 0 || symbols)
	switch {
	case isProse(value) || isDate(value) || isPath(value) || strings.Contains(value, "://"):
		return false
	case sense == password:
		isCode := strings.Contains(value, "Err") || strings.Contains(value, "Exception") || strings.Contains(value, "assword")
		return isMixed || len(value) >= 6 && seen == digit || humps >= 2 && !isCode
	case sense == secretName:
		return isMixed || looksRandom(value, leastKeyBytes)
	}
	return looksRandom(withoutEscapes(value), leastKeyBytes)
}

// isPlaceholder reports the "sk-..." of an error that shows how to send a key.
func isPlaceholder(value string) bool { return len(value) < 12 && strings.HasSuffix(value, "...") }

// isComplaint reports what a validator says about a field, in the place of the field's value.
func isComplaint(value string) bool {
	_, starts := cutAnyPrefix(value, "must be ", "must not ", "is too ", "is invalid", "is missing", "can't be ", "cannot be ")
	return starts || isProse(value) || strings.HasSuffix(strings.TrimSuffix(value, "."), " required")
}
