package redact

import "strings"

// A link is what stands between a name and what may be its value. Languages
// differ in its punctuation far more than in its meaning.
type link struct {
	name  span
	sense sense
	// quote is the one that closes the name, if any does.
	quote symbol
	// sign is the first symbol after the name, its closing marks and any spaces. It starts at signAt.
	sign   symbol
	signAt int
}

func linkAfter(s string, name span, sense sense) link {
	l := link{name: name, sense: sense}
	i := name.end
	for c := at(s, i); i < name.end+longestName; c = at(s, i) {
		if c.isQuote() && l.quote.char == 0 {
			l.quote = c
		} else if !c.in("])*") && (c.char != '>' || l.quote.char == 0 || spells(s, i, ">>") == 0) { // Erlang: <<"name">>
			break
		} else if c.char == '>' {
			c = at(s, c.end)
		}
		i = c.end
	}
	l.signAt = past(s, i, blanks)
	l.sign = at(s, l.signAt)
	return l
}

func (l link) assigns(s string) bool {
	return l.sign.in(":=|") && spells(s, l.signAt, "::") == 0 && spells(s, l.signAt, "://") == 0 || spells(s, l.signAt, "->") > 0 || l.sign.char == '→'
}

// atName finds the secret that a name announces.
func (sc *scanner) atName(name span, sense sense) {
	s := sc.s
	switch sense {
	case program:
		sc.command(name)
		return
	case identified:
		sc.identifiedBy(name.end)
		return
	case values:
		if sc.insertedValues(name) {
			return
		}
		sense = holder
	}
	l := linkAfter(s, name, sc.inContext(name, sense))
	switch l.sense {
	case holder, member:
		if l.sense == holder || l.quote.char != 0 {
			l.sense = holder
			sc.atHolder(l)
		}
	case inQuery:
	case inPath:
		if l.sign.char == '/' {
			sc.name = mention{name.end, inPath}
			sc.add(segment(s, l.sign.end))
		}
	case scheme:
		if l.quote.char == 0 && (l.signAt > name.end || l.sign.char == ',' && isOneOf(sc.text(name), "bearer")) || l.assigns(s) {
			sc.add(token(s, past(s, l.signAt, blanks+`:=,"'`), 8, hasSuffixFold(sc.text(name), "bearer")))
		}
	default:
		latest := sc.latest
		sc.valueOf(l)
		sc.remember(l, sc.latest != latest)
	}
}

// inContext returns the sense that a name has where it stands.
func (sc *scanner) inContext(name span, sense sense) sense {
	if sense == secretName && strings.HasPrefix(sc.text(sc.label), "-pass") { // openssl -passin pass:…
		return password
	}
	if sense != inQuery && sense != maybeKey {
		return sense
	}
	s, text := sc.s, sc.text(name)
	if at(s, name.end).char == '=' {
		if _, inURL := follows(s, name.start, "?&"); inURL && sense == inQuery && senseOf(text[1:]) == inQuery {
			return maybeKey // device_code, but also country_code
		} else if inURL {
			return secretName
		}
	}
	if gap := at(s, sc.label.end); gap.end == name.start && gap.in(blanks+".") && isOneOf(text, "key") && isKeyKind(sc.text(sc.label)) {
		return secretName // API key
	}
	return sense
}

func (sc *scanner) valueOf(l link) {
	s := sc.s
	isFlag := (s[l.name.start] == '-' || strings.HasSuffix(s[:l.name.start], "--")) && l.sense != maybeKey
	switch {
	case l.assigns(s):
		sc.assigned(l, past(s, past(s, l.signAt, "-"), ":=>|→*"))
	case l.sense == secretName && sc.signIn(l), sc.afterUserInList(l, past(s, l.signAt, blanks+",")):
	case l.sign.char == '/' && l.signAt == l.name.end && (l.sense == secretName || l.sense == password):
		sc.add(segment(s, l.sign.end))
	case l.sign.char == '>':
		sc.element(l, l.sign.end)
	case l.sign.char == ',' || l.sign.char == ';' && l.quote.char != 0:
		sc.paired(l, isFlag)
	case l.sign.char == '(' && l.signAt == l.name.end: // setPassword("…")
		sc.wrapped(l, l.signAt)
	case l.quote.char != 0 && l.sign.in("\r\n"): // a field of a multipart form
		if sc.text(sc.label) == "name" && l.sense >= secretName {
			sc.add(unquoted(s, past(s, l.signAt, "\r\n"), ""))
		}
	case spells(s, l.signAt, "</") > 0: // <key>password</key><string>…</string>
		if next := past(s, tagEnd(s, l.signAt), whiteSpace); at(s, next).char == '<' && isOneOf(wordAt(s, at(s, next).end), "string", "td", "dd") {
			sc.element(l, tagEnd(s, next))
		}
	case strings.ContainsRune("是为為は는", l.sign.char): // "is", with no space around it
		l.signAt = past(s, l.sign.end, blanks+":")
		sc.mentioned(l)
	case l.signAt == l.name.end:
	case isFlag, l.sense == password && sc.isBeingSet(l.name):
		sc.argument(l.signAt, l.sense)
	case sc.opensTag(l.name):
		sc.element(l, tagEnd(s, l.signAt))
	default:
		sc.mentioned(l)
	}
}

// assigned reads the value that starts at or after i, behind a colon, an equals sign or an arrow.
func (sc *scanner) assigned(l link, i int) {
	s := sc.s
	if l.sign.char == '→' {
		i = l.sign.end
	}
	isTight := l.sign.char == '=' && i == l.sign.end && !at(s, i).under(l.sign.percents).in(" \t\r\n")
	if !isTight {
		i = past(s, i, " \t")
		if l.sense != phoneName {
			i = past(s, i, blanks)
		}
		// The value may be on a line of its own, indented.
		if next := past(s, i, whiteSpace+"|>"); next > i && l.sense != phoneName && (l.quote.char != 0 || at(s, next).isQuote() || backPast(s, next, blanks) < next && !startsField(s, next)) {
			i = next
		}
	}
	first := at(s, i)
	switch {
	case strings.HasPrefix(s[i:], mark):
	case l.sense == phoneName || l.sense == numberName:
		if first.isQuote() {
			i = first.end
		}
		sc.add(numberValue(s, i, l.sense))
	case opens(s, first, l.quote):
		sc.quotedValue(first, l.sense, l.sense != maybeKey)
	case first.isQuote(), sc.wrapped(l, i):
	case l.quote.char == '"' && l.sign.char == ':' && (first.is(digit) || first.in("-[{")):
		if end := skip(s, i, digit); end-i >= 4 && l.sense != maybeKey {
			sc.add(secret(i, skipAny(s, end, "0123456789.eE+-")))
		}
	case l.sense == cookie:
		if end := skip(s[:min(len(s), i+sampleBytes)], past(s, i, "["), wordPart|mailbox); at(s, end).char == '=' {
			sc.add(unquoted(s, past(s, i, "["), ""))
		}
	case l.sense == maybeKey:
		sc.add(token(s, past(s, i, "[("), leastKeyBytes, false))
	case isTight && first.char == '{' && l.sense == password: // ODBC
		sc.add(unquoted(s, first.end, "}"))
	case first.in("[(") && (isTight || i == l.sign.end): // Go's maps and PostgreSQL's keys
		sc.stated(l, first.end, isTight)
	case first.char != '{':
		sc.stated(l, i, isTight)
	}
}

// quotedValue takes the value in quotes: whatever it is where certain is set, and else if it is unlike words.
func (sc *scanner) quotedValue(open symbol, sense sense, certain bool) (end int, taken bool) {
	s := sc.s
	if second := at(s, open.end); second.sameAs(open) && at(s, second.end).sameAs(open) { // """…"""
		open = at(s, second.end)
	}
	f := quoted(s, open)
	if f.kind == nothing {
		return open.end, false
	}
	if credential := afterScheme(s, f.start); !certain && credential > f.start && credential < f.end {
		f.start, sense = credential, secretName
	}
	value := sc.s[f.start:f.end]
	return f.end, (certain && !isComplaint(value) || unlikeWords(value, sense) || value == mark) && sc.add(f)
}

// afterScheme steps over the Bearer of "Bearer …", and the like.
func afterScheme(s string, i int) int {
	end := i + len(wordAt(s, i))
	if isOneOf(s[i:end], "bearer", "basic", "token", "apikey", "bot", "key", "ssws", "negotiate", "ntlm", "oauth", "splunk", "dpop") && at(s, end).in(blanks) {
		return past(s, end, blanks)
	}
	return i
}

// wrapped reads quoted values behind brackets, a type or a constructor:
// ["…"], b'…', Some("…"), string(8) "…", <<"…">>. It reports whether it met one.
func (sc *scanner) wrapped(l link, start int) bool {
	s := sc.s
	var isList, isCall bool
	for i, word := start, 0; i < start+longestName; {
		c := at(s, i)
		switch {
		case c.isQuote():
			if word > 1 || word == 1 && !isOneOf(s[i-1:i], "b", "u", "r", "e", "n") || !opens(s, c, l.quote) {
				return false
			}
			isFailure := strings.Contains(s[start:i], "Err") || strings.Contains(s[start:i], "Exception")
			isSecret := l.sense == password || l.sense == cookie || l.sense == secretName && start != l.signAt && at(s, start).char != '('
			sc.elements(c, l.sense, isSecret && !isList && !isFailure, isList || isCall)
			return true
		case c.is(wordPart) || c.char == '.':
			word++
		case c.in("([<@)]") || c.char == '{' && word > 0:
			isList, isCall, word = isList || c.char == '[', isCall || c.in("({"), 0
		case !c.in(whiteSpace) || word > 0:
			return false
		}
		i = c.end
	}
	return false
}

// elements reads the quoted value at open and, in a list, those after it.
func (sc *scanner) elements(open symbol, sense sense, certain, isList bool) {
	const most = 32
	for range most {
		end, _ := sc.quotedValue(open, sense, certain)
		closing := at(sc.s, end)
		comma := at(sc.s, closing.end)
		if open = at(sc.s, past(sc.s, comma.end, whiteSpace)); !isList || comma.char != ',' || !opens(sc.s, open, closing) {
			return
		}
		if certain = false; sense == secretName { // auth=("kim", "…")
			sense = password
		}
	}
}

// stated reads a value without quotes. After "name: ", errors give a reason as often as a value.
func (sc *scanner) stated(l link, start int, certain bool) {
	s := sc.s
	if credential := afterScheme(s, start); credential > start {
		word := skip(s, credential, wordPart)
		if isOneOf(s[start:skip(s, start, letter)], "bearer", "basic") && !isProse(s[credential:word]) && !strings.HasPrefix(s[word:], "...") && !isParameter(s, at(s, word)) {
			sc.add(unquoted(s, credential, " ,;"))
		} else {
			sc.add(token(s, credential, 8, false))
		}
		return
	}
	sample := unquoted(s[:min(len(s), start+sampleBytes)], start, " ")
	value := s[sample.start:sample.end]
	next := past(s, sample.end, blanks)
	last, _ := before(s, sample.end)
	isSentence := next > sample.end && is(s, next, letter) && !startsField(s, next) || last.char == ':'
	switch {
	case sample.kind == nothing || isProse(value) || isPlaceholder(value) || at(s, start).char == '<':
	case certain,
		l.sense == password && (!isSentence && at(s, start).char < 0x800 || last.char != ':' && unlikeWords(value, password)),
		l.sense == secretName && !isSentence && (l.sign.char == '=' || unlikeWords(value, secretName)):
		sc.add(unquoted(s, start, " "))
	case next > sample.end && hasSuffixFold(sc.text(l.name), "authorization") && skip(s, start, letter) == sample.end: // a scheme of its own
		sc.add(token(s, next, leastKeyBytes, false))
	default:
		sc.add(token(s, start, 8, false))
	}
}

// paired reads the value that follows its name in a list or a tuple. Lists of fields' names look the same.
func (sc *scanner) paired(l link, isFlag bool) {
	s := sc.s
	i := past(s, l.sign.end, whiteSpace+"+<")
	if length := spells(s, i, "s:"); length > 0 && l.sign.char == ';' { // PHP's serialize
		i, isFlag = past(s, length, "0123456789:"), true
	} else if is(s, i, letter) && at(s, i+1).isQuote() { // b'…'
		i++
	}
	open := at(s, i)
	switch {
	case l.sense == phoneName || l.sense == numberName:
		if l.quote.char != 0 {
			sc.add(numberValue(s, past(s, i, `"'`), l.sense))
		}
	case opens(s, open, l.quote):
		after := at(s, past(s, at(s, max(open.end, quoted(s, open).end)).end, whiteSpace))
		if after.char == ':' { // the next member's name
			return
		}
		isPair := after.in(")}]") && sc.startsPair(l.name) && l.sense != maybeKey
		value := s[open.end:max(open.end, quoted(s, open).end)]
		sc.quotedValue(open, l.sense, isPair || isFlag && at(s, open.end).char != '-' || after.in(",)]") && sc.inFlatList(l, value))
	case l.quote.char == 0:
		if f := unquoted(s[:min(len(s), i+sampleBytes)], i, " ,)]}"); !startsField(s, i) && (f.end == len(s) || at(s, f.end).in(")]}\r\n")) && unlikeWords(s[f.start:f.end], l.sense) {
			sc.add(f)
		}
	}
}

// startsPair reports a name that is the first in a tuple, or in a list that is no member's value, as "required" is.
func (sc *scanner) startsPair(name span) bool {
	c, start := before(sc.s, backPast(sc.s, name.start, `"'b #`))
	_, isMember := follows(sc.s, backPast(sc.s, start, whiteSpace), ":")
	return c.in("({") || c.char == '[' && !isMember
}
