package redact

import "strings"

// namesAField reports a word that is likelier to be the next name in a list than a password.
func namesAField(word string) bool {
	isCompound := strings.Contains(word, "_") || is(word, 0, lower) && skip(word, 0, lower) < len(word) && skip(word, 0, letter) == len(word)
	return isCompound || senseOf(word) != harmless && senseOf(word) != program && !isOneOf(word, "secret") || namesAnID(word) || isProse(word) || isOneOf(word,
		"user", "username", "login", "email", "host", "hostname", "port", "server", "database", "db", "dbname", "role", "roles", "address", "age", "domain", "account",
		"region", "scope", "status", "text", "number", "date", "certificate", "oauth", "sso", "saml", "mfa", "publickey", "keyboard-interactive", "length", "current")
}

// listsNames reports a list around i that is introduced as one of fields or choices, as in "required": [...].
func listsNames(s string, i int) bool {
	const reach = 24
	start := max(0, i-recordBytes)
	open := max(strings.LastIndexAny(s[start:i], "[("), strings.LastIndex(s[start:i], "%5B"), strings.LastIndex(s[start:i], "%255B"), strings.LastIndex(s[start:i], "%28"), strings.LastIndex(s[start:i], "%2528"))
	if open < 0 {
		return true
	}
	lead := s[max(0, start+open-reach) : start+open]
	for _, word := range [...]string{"equired", "loc", "path", "ield", "issing", "keys", "olumn", "ropert", "enum", "options", "xpected", "one of", "llowed", "upported"} {
		if strings.Contains(lead, word) {
			return true
		}
	}
	return false
}

// inFlatList reports a value, after the quoted name of a password, in a list that has names and values by turns.
func (sc *scanner) inFlatList(l link, value string) bool {
	opening, _ := before(sc.s, l.name.start)
	return l.sense == password && l.quote.char != 0 && opening.isQuote() && !at(value, 0).in("-") && !namesAField(value) && !listsNames(sc.s, l.name.start)
}

// afterUserInList takes the last word of [user kim password …], where nothing has quotes.
func (sc *scanner) afterUserInList(l link, start int) bool {
	s := sc.s
	if l.sense != password || !isOneOf(sc.text(sc.earlier), "user", "username", "login") || namesAField(sc.text(sc.label)) {
		return false
	}
	end := skip(s, start, wordPart)
	next := past(s, end, blanks+",")
	isListed := at(s, end).in(")]") || next > end && isOneOf(wordAt(s, next), "host", "port", "db", "database", "dbname")
	return isListed && !namesAField(s[start:end]) && !isEnglish(s[start:end]) && sc.add(secret(start, end))
}
