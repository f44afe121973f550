package redact

import (
	"slices"
	"strings"
)

// A sense is what a name says about the value after it.
type sense uint8

const (
	harmless   sense = iota
	inQuery          // secret only in a URL's query: ?code=
	maybeKey         // secret there too, or where the value looks generated
	scheme           // Bearer, Basic
	secretName       // secret, but errors also write "token: expired"
	password         // a plain word can be the value
	cookie
	phoneName
)

type ending struct {
	text  string
	sense sense
	whole bool // it is the whole name, or its last part
}

// endingsByLast holds the ends of names, in lower case, by their last letter.
var endingsByLast = func() (table [256][]ending) {
	for _, e := range []ending{
		{"password", password, false}, {"passwd", password, false}, {"passphrase", password, false}, {"pwd", password, true}, {"pass", secretName, true},
		{"token", secretName, false}, {"secret", secretName, false}, {"authorization", secretName, false}, {"jwt", secretName, true},
		{"credential", secretName, false}, {"credentials", secretName, false}, {"signature", secretName, false}, {"assertion", maybeKey, true},
		{"auth", secretName, true}, {"pat", maybeKey, true}, {"verifier", maybeKey, true}, {"key", maybeKey, false},
		{"sig", inQuery, true}, {"code", inQuery, true}, {"appid", inQuery, true}, {"sessionid", inQuery, false}, {"session_id", inQuery, false},
		{"bearer", scheme, true}, {"basic", scheme, true}, {"cookie", cookie, false}, {"cookies", cookie, false},
		{"phone", phoneName, false}, {"phonenumber", phoneName, false}, {"phone_number", phoneName, false}, {"mobile", phoneName, true}, {"tel", phoneName, true},
		{"msisdn", phoneName, true}, {"whatsapp", phoneName, true}, {"telefono", phoneName, true}, {"fono", phoneName, true}, {"telefone", phoneName, true}, {"celular", phoneName, true},
	} {
		last := e.text[len(e.text)-1]
		table[last], table[last&^0x20] = append(table[last], e), append(table[last&^0x20], e)
	}
	return table
}()

// keyKinds make a key a secret one: api_key is, sort_key is not.
var keyKinds = []string{"api", "access", "secret", "private", "account", "subscription", "license", "auth", "app", "application", "master", "signing", "encryption", "client", "shared", "admin", "role"}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && s[len(s)-len(suffix)]|0x20 == suffix[0] && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

func senseOf(name string) sense {
	for _, e := range endingsByLast[name[len(name)-1]] {
		if !hasSuffixFold(name, e.text) {
			continue
		}
		start := len(name) - len(e.text)
		if e.whole && is(name, start-1, letter) && (!is(name, start-1, lower) || !is(name, start, upper)) {
			continue
		}
		if before := strings.TrimRight(name[:start], "-_"); e.text == "key" && slices.ContainsFunc(keyKinds, func(k string) bool { return hasSuffixFold(before, k) }) {
			return secretName
		}
		return e.sense
	}
	return harmless
}

// valueOf finds the secret that the name from start to end announces.
func valueOf(s string, start, end int, sense sense) finding {
	isQueried := start > 0 && (s[start-1] == '?' || s[start-1] == '&' || strings.HasSuffix(s[:start], "u0026") || strings.HasSuffix(s[:start], "&amp;"))
	if isQueried && sense != phoneName {
		sense = max(sense, secretName)
	} else if sense == inQuery {
		return finding{}
	} else if sense == maybeKey && start > 1 && s[start-1] == ' ' && senseOf(strings.Replace(s[max(0, start-4):end], " ", "", 1)) == secretName {
		sense = secretName // API key
	}
	keyQuote := quoteAt(s, end)
	i := skipAny(s, end+len(keyQuote), " ")
	switch {
	case sense == scheme && keyQuote == "" && i > end:
		return bareValue(s, i, 8, end-start == len("bearer"))
	case sense == scheme:
		return finding{}
	case i < len(s) && (s[i] == ':' || s[i] == '='):
		return assignedValue(s, i, sense, keyQuote)
	case sense == maybeKey && keyQuote == "" && i == end:
		return finding{}
	case strings.HasSuffix(s[:start], "<") && strings.HasPrefix(s[end:], ">"): // XML
		return elementValue(s, end+1)
	case strings.HasSuffix(s[:start], "u003c") && strings.HasPrefix(s[end:], `\`) && strings.HasSuffix(s[:escapeEnd(s, end)], "u003e"):
		return elementValue(s, escapeEnd(s, end))
	case keyQuote != "" || i == end:
		return finding{}
	}
	return mentionedValue(s, i, sense, s[start] == '-')
}

// quoteAt returns the quote at i, with the backslashes that escape it.
func quoteAt(s string, i int) string {
	end := skipAny(s, i, `\`)
	// Each encoding doubles a double quote's backslashes and adds one: 0, 1, 3, 7.
	if n := end - i; end < len(s) && (s[end] == '"' && n&(n+1) == 0 || s[end] == '\'') {
		return s[i : end+1]
	}
	if end > i && strings.HasPrefix(s[end:], "u0022") { // as .NET writes a quote
		return s[i : end+len("u0022")]
	}
	return ""
}

// assignedValue reads what follows the colon or equals sign at i.
func assignedValue(s string, i int, sense sense, keyQuote string) finding {
	isEquals := s[i] == '=' && !strings.HasPrefix(s[i:], "=>")
	value := skipAny(s, i+1, "> ")
	if strings.HasPrefix(s[value:], mark) {
		return finding{}
	}
	// Lists of strings hold HTTP headers, and also what is wrong with a field.
	if list := skipAny(s, value, "[ "); list > value && sense != phoneName {
		value, sense, keyQuote = list, maybeKey, ""
	} else if strings.HasPrefix(s[value:], "b'") {
		value++
	}
	quote := quoteAt(s, value)
	value += len(quote)
	// A quote with nothing after it closes the string that the name was in.
	if next := skipAny(s, value, " \t\r\n"); quote != "" && quote != keyQuote && (next == len(s) || strings.IndexByte(`,:}]\`, s[next]) >= 0) {
		return finding{}
	}
	var f finding
	switch {
	case sense == phoneName:
		f = phoneValue(s, value)
	case sense == maybeKey:
		f = bareValue(s, value, leastKeyBytes, false)
	case quote != "":
		return quotedValue(s, value, quote)
	case keyQuote != "":
		if end := skip(s, value, digit); end-value >= 4 {
			f = finding{start: value, end: end, kind: credential}
		}
	case sense == cookie:
		if end := skip(s, value, wordPart|base64); strings.Contains(s[value:end], "=") {
			return unquotedValue(s, value, "\r\n")
		}
	case isEquals && value == i+1 && sense == password:
		return unquotedValue(s, value, " \t\r\n&;")
	case isEquals && value == i+1:
		return unquotedValue(s, value, " \t\r\n&;,)}]<>")
	default:
		return statedValue(s, value, sense)
	}
	if f.kind != nothing && quote == "" && keyQuote != "" {
		f.quote, f.end = keyQuote, skipAny(s, f.end, "0123456789.eE+-")
	}
	return f
}

// quotedValue runs to the first quote that is not escaped more deeply than the opening one.
func quotedValue(s string, start int, quote string) finding {
	isSingle, isCoded := quote[len(quote)-1] == '\'', quote[len(quote)-1] == '2'
	end, escapes := start, 0
	for ; end < len(s); end++ {
		c := s[end]
		if c == '"' && isSingle && skipAny(s, end+1, " ") == skipAny(s, end+1, " ,:}]") && end+1 < len(s) && s[end+1] != '\\' {
			escapes = 0
			continue // a double quote inside single ones, unless it looks like the end of a JSON string
		}
		if c == '"' && (isSingle || (escapes+1)%(2*len(quote)) != 0) || c == '\'' && isSingle && escapes < len(quote) || isCoded && escapes > 0 && strings.HasPrefix(s[end:], "u0022") {
			break
		}
		if escapes++; c != '\\' {
			escapes = 0
		}
	}
	if end -= escapes; end == start || s[start:end] == mark {
		return finding{}
	}
	return finding{start: start, end: end, kind: credential}
}

func unquotedValue(s string, start int, stops string) finding {
	end := start
	for end < len(s) && s[end] != '"' && s[end] != '\'' && s[end] != '\\' && strings.IndexByte(stops, s[end]) < 0 {
		end++
	}
	if end == start || strings.HasPrefix(s[start:], mark) {
		return finding{}
	}
	return finding{start: start, end: end, kind: credential}
}

// elementValue tells an XML element, which is closed, from a placeholder such as <token>.
func elementValue(s string, start int) finding {
	f := unquotedValue(s, start, "<")
	if _, closed := cutAnyPrefix(strings.TrimLeft(s[f.end:], `\`), "</", "u003c/"); closed {
		return f
	}
	return finding{}
}

// statedValue reads what follows "name: ", which in an error is as often a reason as a value.
func statedValue(s string, start int, sense sense) finding {
	end := skip(s, start, letter)
	if word := s[start:end]; end < len(s) && s[end] == ' ' && isOneOf(word, "bearer", "basic") {
		if next := skip(s, end+1, wordPart); !isProse(s[end+1:next]) && !isParameter(s, next) {
			return unquotedValue(s, end+1, " \t\r\n,;)}]")
		}
	} else if isOneOf(word, "token", "apikey", "bot", "key", "ssws", "negotiate", "ntlm") {
		return bareValue(s, skipAny(s, end, " "), 8, false)
	}
	if sense == password {
		f := unquotedValue(s, start, " \t\r\n,;}")
		isSentence := is(s, f.end+1, letter) && s[f.end] == ' ' && skip(s, start, letter) == f.end
		if f.kind != nothing && !isSentence && !isProse(s[f.start:f.end]) {
			return f
		}
	}
	return bareValue(s, start, 8, false)
}

// mentionedValue reads a value in a sentence, as in "key 9f3… is not valid", or after a command's flag.
func mentionedValue(s string, i int, sense sense, isFlag bool) finding {
	if isFlag && sense >= secretName && sense != phoneName && i < len(s) && s[i] != '-' && !isProse(s[i:skip(s, i, letter)]) {
		return unquotedValue(s, i, " \t\r\n")
	}
	if end := skip(s, i, letter); isOneOf(s[i:end], "provided", "is", "was", "number", "value", "supplied") {
		i = skipAny(s, end, ": ")
	}
	i += len(quoteAt(s, i))
	switch sense {
	case phoneName:
		return phoneValue(s, i)
	case password:
		return bareValue(s, i, 6, false)
	}
	return bareValue(s, i, leastKeyBytes, false)
}

// bareValue takes the token at start if it looks generated or, where anyLong is set, is too long for a word.
func bareValue(s string, start, least int, anyLong bool) finding {
	end := start
	for is(s, end, wordPart|base64) && !isParameter(s, end) || strings.HasPrefix(s[end:], `\/`) {
		end++
	}
	end = start + len(strings.TrimRight(s[start:end], "."))
	value := s[start:end]
	isLabel := len(value) < 20 && strings.HasPrefix(s[end:], ": ") // a code before its message
	if isLabel || strings.HasPrefix(value, "/") || strings.HasPrefix(s[end:], "@") || isParameter(s, end) && !looksRandom(value, least) {
		return finding{}
	}
	if looksRandom(value, least) || anyLong && len(value) >= leastKeyBytes && !isProse(value) {
		return finding{start: start, end: end, kind: credential}
	}
	return finding{}
}

// isParameter reports the = of name=value, as against the padding of base64.
func isParameter(s string, i int) bool {
	return i+1 < len(s) && s[i] == '=' && (is(s, i+1, wordPart) || quoteAt(s, i+1) != "" && is(s, i+1+len(quoteAt(s, i+1)), wordPart))
}

func phoneValue(s string, start int) finding {
	first := skipAny(s, start, "+(")
	if end, count := phoneDigits(s, first); count >= 7 && is(s, first, digit) {
		return finding{start: start, end: end, kind: phone}
	}
	return finding{}
}

// isProse reports the words that errors put where a value could be.
func isProse(word string) bool {
	return isOneOf(strings.TrimRight(word, ".:)"), "", "required", "missing", "invalid", "expired", "incorrect", "empty", "null", "none", "nil", "undefined", "yes", "no",
		"token", "header", "scheme", "is", "or", "and", "must", "flag", "option", "eof", "timeout", "unauthorized", "forbidden", "requerido", "obligatorio")
}

func isOneOf(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(s) == len(word) && strings.EqualFold(s, word) })
}
