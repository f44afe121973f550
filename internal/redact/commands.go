package redact

import (
	"strings"
	"unicode/utf8"
)

// passwordFlags holds the flag of one letter by which a program, or its subcommand, takes a password.
var passwordFlags = map[string]string{
	"mysql": "-p", "mysqldump": "-p", "mysqladmin": "-p", "mariadb": "-p", "mongo": "-p", "mongosh": "-p", "mongodump": "-p", "mongorestore": "-p",
	"sshpass": "-p", "login": "-p", "redis-cli": "-a", "valkey-cli": "-a", "sqlcmd": "-P", "bcp": "-P", "zip": "-P", "unzip": "-P", "ipmitool": "-P",
	"ldapsearch": "-w", "ldapmodify": "-w", "ldapadd": "-w", "openssl": "-k",
	"mosquitto_pub": "-P", "mosquitto_sub": "-P", "7z": "-p", "7za": "-p", "rar": "-p", "unrar": "-p", "useradd": "-p", "usermod": "-p", "ssh-keygen": "-N", //nolint:misspell // the broker is spelled so
}

// command notes the program whose flags follow.
func (sc *scanner) command(name span) {
	if sc.text(name) == "SSHPASS" { // the variable by which sshpass takes one
		sc.valueOf(linkAfter(sc.s, name, password))
	}
	if flag, ok := passwordFlags[sc.text(name)]; ok {
		sc.passwordFlag, sc.arguments = flag, name.end
	}
	sc.byPosition(name)
}

// isBeingSet reports the name in "setenv NAME value" and "CONFIG SET name value", but not in "could not set password for".
func (sc *scanner) isBeingSet(name span) bool {
	verb := sc.text(sc.label)
	return name.start-sc.label.end <= len("%2520") && (isOneOf(verb, "setenv", "setx") || verb == "ENV" || isOneOf(verb, "set") && isOneOf(sc.text(sc.earlier), "config", "configure"))
}

// flag reads the flags whose names do not say that a secret follows. It reports whether it found one.
func (sc *scanner) flag(word span) bool {
	s, text := sc.s, sc.text(word)
	inCommand := sc.passwordFlag != "" && word.start-sc.arguments < recordBytes &&
		!strings.Contains(s[sc.arguments:word.start], "; ") && !strings.Contains(s[sc.arguments:word.start], "&& ")
	if inCommand && strings.HasPrefix(text, sc.passwordFlag) && len(text) > 2 && !isOneOf(text, "-port", "-password") {
		return sc.add(unquotedUnder(s, word.start+2, layersAt(s, word.start), " "))
	}
	isUser := isOneOf(text, "-u", "--user", "--username", "--proxy-user")
	if !isUser && (!inCommand || text != sc.passwordFlag) {
		return false
	}
	// The value may be the next element of a list of arguments.
	l := linkAfter(s, word, password)
	start := l.signAt
	if l.sign.in(",=") {
		start = past(s, l.sign.end, whiteSpace)
	} else if l.quote.char != 0 && is(s, l.quote.end, wordPart) { // -p'…'
		start = word.end
	}
	first := start
	if c := at(s, start); c.isQuote() && opens(s, c, l.quote) {
		first = c.end
	} else if c.isQuote() || l.quote.char != 0 {
		return false
	}
	if !isUser {
		isPort := skip(s, first, digit) == skip(s, first, wordPart) && skip(s, first, digit)-first <= 5 && is(s, first, digit)
		return !isPort && sc.argument(start, password)
	}
	if !inCommand { // Whatever takes a user is likely to take a password.
		sc.passwordFlag, sc.arguments = "-p", word.end
	}
	colon := first
	for limit := first + longestName; colon < limit && (at(s, colon).is(wordPart) || at(s, colon).in("@.")); {
		colon = at(s, colon).end
	}
	// smbclient and lftp have separators of their own.
	if sc.add(mixedAfterUser(s, first, "%,")) {
		return true
	}
	if c := at(s, colon); c.char == ':' && skip(s, first, digit) < colon { // curl -u user:password, and not docker -u 1000:1000
		if f := unquoted(s, c.end, " "); f.kind != nothing || colon-first < leastKeyBytes {
			return sc.add(f)
		}
		return sc.add(secret(first, colon)) // A key as the user, with no password.
	}
	return false
}

// argument takes the value of a command's flag.
func (sc *scanner) argument(start int, sense sense) bool {
	s := sc.s
	switch first := at(s, start); {
	case sense == phoneName || sense == numberName:
		return sc.add(numberValue(s, past(s, start, `"'`), sense))
	case first.isQuote():
		if !opens(s, first, symbol{}) {
			return false
		}
		_, taken := sc.quotedValue(first, sense, true)
		return taken
	case first.in("-<") || is(s, start, letter) && isProse(s[start:skip(s, start, wordPart)]):
		return false
	}
	return sc.add(unquoted(s, start, " "))
}

// identifiedBy reads the password of IDENTIFIED [WITH plugin] BY.
func (sc *scanner) identifiedBy(i int) {
	s := sc.s
	isUpper := is(s, i-1, upper)
	for range 3 {
		start := past(s, i, whiteSpace+"+")
		if i = skip(s, start, wordPart); isOneOf(s[start:i], "by") {
			if value := past(s, i, whiteSpace+"+"); at(s, value).isQuote() || isUpper && spells(s, value, "password ") == 0 {
				sc.argument(value, password)
			}
			return
		}
	}
}

// insertedValues matches the rows of (name, password) VALUES ('kim', '…') to their columns.
// It reports whether the word is SQL's.
func (sc *scanner) insertedValues(word span) bool {
	s := sc.s
	i := past(s, word.end, whiteSpace+"+")
	if at(s, i).char != '(' {
		return false
	}
	if _, afterColumns := follows(s, backPast(s, word.start, whiteSpace), ")"); !afterColumns {
		return true
	}
	const longestList = 512
	var columns [32]sense
	count := 0
	for j := max(0, word.start-longestList); j < word.start; {
		c := at(s, j)
		switch end := skip(s, j, wordPart); {
		case end > j:
			if count < len(columns) {
				columns[count] = max(columns[count], senseOf(s[j:end]), senseOfParts(s[j:end]))
			}
			c.end = end
		case c.char >= utf8.RuneSelf && count < len(columns):
			_, sense := foreignName(s, j, c)
			columns[count] = max(columns[count], sense)
		case c.char == '(':
			count, columns = 0, [32]sense{}
		case c.char == ',':
			count++
		}
		j = c.end
	}
	const longestRows = 4096
	for column, depth, limit := 0, 0, i+longestRows; i < limit; {
		c := at(s, i)
		switch {
		case c.isQuote() && depth > 0 && opens(s, c, symbol{}):
			f := quoted(s, c)
			if column < len(columns) && (columns[column] == secretName || columns[column] == password || columns[column] == numberName) {
				sc.add(f)
			}
			c = at(s, max(c.end, f.end))
		case c.char == '(':
			if depth++; depth == 1 {
				column = 0
			}
		case c.char == ')':
			depth--
		case c.char == ',' && depth == 1:
			column++
		case c.char == endOfText || c.isJSONQuote() || depth <= 0 && !c.in(whiteSpace+",+") || spells(s, i, "values") > 0:
			return true
		}
		i = c.end
	}
	return true
}
