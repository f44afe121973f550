package redact

import "strings"

// An operand is one argument of a command or a call, without its quotes.
type operand struct {
	span
	quoted bool
}

// operands reads the arguments after a command's name into list, and returns as many as it found.
// They may stand on one line, in a list, in a call's brackets or in Redis's wire format.
func operands(s string, name span, list []operand) []operand {
	limit := name.end + 4*recordBytes
	s = s[:min(len(s), limit)]
	i, closing := name.end, at(s, name.end)
	if opening, _ := before(s, name.start); closing.isQuote() && opening.sameAs(closing) {
		i = closing.end
	} else {
		closing = symbol{}
	}
	inList := closing.char != 0 || at(s, i).char == '('
	for len(list) < cap(list) {
		start := past(s, i, blanks)
		if length := spells(s, i, "\r\n$"); length > 0 {
			start = past(s, past(s, length, "0123456789"), "\r\n")
		} else if c := at(s, start); inList && (c.char == ',' || c.char == '(' && i == name.end) {
			start = past(s, c.end, whiteSpace)
		} else if inList || start == i {
			break
		}
		first := at(s, start)
		next := operand{quoted: first.isQuote()}
		if next.quoted && opens(s, first, closing) {
			next.span = span{first.end, max(first.end, quoted(s, first).end)}
			i = at(s, next.end).end
		} else if f := unquoted(s, start, " "); f.kind != nothing && !inList && !first.in("|;&") {
			next.span, i = span{start, f.end}, f.end
		} else {
			break
		}
		if next.end > limit-longestName { // it may be cut short, even inside an escape
			break
		}
		list = append(list, next)
	}
	return list
}

// positional holds the commands and functions that take a password by its place among their arguments.
const positional = `htpasswd add_user authenticate_user net setuser sqlplus echo printf getconnection simple_bind_s`

// byPosition finds the password of such a command.
func (sc *scanner) byPosition(name span) {
	s, command := sc.s, sc.text(name)
	if !at(s, name.end).in(blanks + "\r('\"") {
		return
	}
	var buffer [10]operand
	switch list := operands(s, name, buffer[:0]); {
	case len(list) == 0:
	case at(s, name.end).char == '(':
		if isOneOf(command, "login", "simple_bind_s") && len(list) == 2 || isOneOf(command, "getconnection") && len(list) == 3 {
			sc.operand(list[len(list)-1])
		}
	case command == "htpasswd":
		sc.htpasswd(list)
	case command == "LOGIN" && len(list) > 1 && !isEnglish(sc.text(list[0].span)), // IMAP
		(command == "add_user" || command == "authenticate_user") && len(list) > 1:
		sc.operand(list[1])
	case command == "login" && sc.text(sc.label) == "vault":
		sc.add(token(s, list[0].start, leastKeyBytes, false))
	case command == "net" && len(list) > 2 && sc.text(list[0].span) == "user" && !at(s, list[2].start).in("/*"):
		sc.operand(list[2])
	case isOneOf(command, "setuser"):
		for _, rule := range list {
			if sign := at(s, rule.start); sign.char == '>' {
				sc.add(secret(sign.end, rule.end))
			}
		}
	case command == "sqlplus":
		for _, login := range list {
			sc.add(afterUser(s, login.start, "/", "@ "))
		}
	case command == "echo" || command == "printf":
		if last := list[len(list)-1]; isPipedToLogin(s, last.end) {
			sc.operand(last)
		}
	}
}

// operand takes an argument that stands where a password does, unless it shows that the text is a sentence or a manual.
func (sc *scanner) operand(o operand) bool {
	text := sc.text(o.span)
	if !o.quoted && (isEnglish(text) || at(text, 0).in("<[-($")) || isProse(text) {
		return false
	}
	return sc.add(secret(o.start, o.end))
}

// htpasswd takes the last of "file user password". With -n there is no file, and without -b no password.
func (sc *scanner) htpasswd(list []operand) {
	isBatch, place := false, 2
	for len(list) > 1 && strings.HasPrefix(sc.text(list[0].span), "-") {
		flags := sc.text(list[0].span)
		if isBatch = isBatch || strings.Contains(flags, "b"); strings.Contains(flags, "n") {
			place = 1
		}
		if list = list[1:]; strings.HasSuffix(flags, "C") || strings.HasSuffix(flags, "r") { // these take a number
			list = list[1:]
		}
	}
	if isBatch && place < len(list) {
		sc.operand(list[place])
	}
}

func isPipedToLogin(s string, i int) bool {
	pipe := at(s, past(s, i, blanks+`"'`))
	command := s[min(pipe.end, len(s)):min(len(s), pipe.end+recordBytes)]
	return pipe.char == '|' && (strings.Contains(command, "passw") || strings.Contains(command, "sudo") && strings.Contains(command, "-S") || strings.Contains(command, "kinit"))
}

// afterUser returns the password of "user/password", which one of the stops ends.
func afterUser(s string, user int, separators, stops string) finding {
	if c := at(s, skip(s, user, wordPart)); is(s, user, letter) && c.in(separators) {
		return unquoted(s, c.end, stops)
	}
	return finding{}
}

// mixedAfterUser is afterUser for places where only a value unlike words is a password.
func mixedAfterUser(s string, user int, separators string) finding {
	if sample := afterUser(s[:min(len(s), user+sampleBytes)], user, separators, " "); !unlikeWords(s[sample.start:sample.end], password) {
		return finding{}
	}
	return afterUser(s, user, separators, " ")
}

// signIn reads the commands by which protocols sign in, AUTH [user] password and PASS password,
// and calls such as auth("kim", "…"). It reports whether it found a password.
func (sc *scanner) signIn(l link) bool {
	s, command := sc.s, sc.text(l.name)
	var buffer [3]operand
	if l.sign.char == '(' && (hasSuffixFold(command, "auth") || hasSuffixFold(strings.TrimSuffix(command, "s"), "credential")) {
		list := operands(s, l.name, buffer[:0])
		return len(list) == 2 && sc.operand(list[1])
	}
	if command != "AUTH" && command != "PASS" && command != "auth" {
		return false
	}
	// Redis and its clients repeat a refused command's arguments after its name.
	for _, lead := range [...]string{", with args beginning with:", `,"args":`, `, "args": `, ", args: "} {
		if end := spells(s, l.signAt, lead); end > 0 {
			if open := at(s, past(s, end, whiteSpace+"[")); opens(s, open, l.quote) {
				sc.repeatedArguments(open)
			}
			return true
		}
	}
	_, startsLine := follows(s, l.name.start, "\n")
	switch {
	case command == "PASS" && !startsLine || command == "PASS" && !strings.Contains(s[max(0, l.name.start-sentenceBytes):l.name.start], "USER"):
		return false // as test runners print it
	case command == "auth" && sc.passwordFlag != "-a" && (l.quote.char == 0 || !sc.startsPair(l.name)):
		return false // outside redis-cli and its arguments, it is a word like any other
	}
	list := operands(s, l.name, buffer[:0])
	for i, o := range list {
		if !o.quoted && isEnglish(sc.text(o.span)) || sc.text(o.span) == "SETNAME" {
			list = list[:i]
			break
		}
	}
	if len(list) == 0 || len(list) == len(buffer) && !unlikeWords(sc.text(list[0].span), password) && !unlikeWords(sc.text(list[1].span), password) {
		return false
	}
	list = list[:min(len(list), 2)]
	last := list[len(list)-1]
	if len(list) == 2 && unlikeWords(sc.text(list[0].span), password) && !isMechanism(sc.text(list[0].span)) { // which of the two it is cannot be told
		sc.operand(list[0])
	}
	return !isMechanism(sc.text(last.span)) && sc.operand(last)
}

// repeatedArguments takes the one or two quoted values from open on.
func (sc *scanner) repeatedArguments(open symbol) {
	end, _ := sc.quotedValue(open, password, true)
	closing := at(sc.s, end)
	if next := at(sc.s, past(sc.s, closing.end, whiteSpace+",")); next.sameAs(closing) && opens(sc.s, next, symbol{}) {
		sc.quotedValue(next, password, true)
	}
}

func isMechanism(word string) bool {
	return isOneOf(word, "plain", "login", "cram-md5", "digest-md5", "xoauth2", "oauthbearer", "ntlm", "gssapi", "external", "tls", "ssl")
}

// isEnglish reports the words that follow a command's name when an error talks about it.
func isEnglish(word string) bool {
	word = strings.TrimRight(word, ".:,!")
	isPlain := skip(word, 0, letter) == len(word)
	return isProse(word) || isPlain && (hasSuffixFold(word, "ed") && len(word) > len("shed") || isOneOf(word,
		"error", "failure", "fail", "fails", "command", "extension", "mechanism", "method", "mode", "request", "response", "reply", "service", "server", "check", "attempt",
		"password", "key", "credentials", "user", "username", "not", "was", "has", "can", "cannot", "for", "to", "with", "without", "on", "in", "at", "as", "by", "from", "the", "a",
		"first", "before", "after", "again", "ok", "success", "successful", "unsuccessful", "requires", "down", "unavailable", "problem", "issue", "but", "when", "if"))
}
