package redact

// opensTag reports the name of an XML element, with or without a namespace.
func (sc *scanner) opensTag(name span) bool {
	start := name.start
	if _, qualified := follows(sc.s, start, ":"); qualified {
		start = sc.label.start
	}
	_, opens := follows(sc.s, start, "<")
	return opens
}

// tagEnd returns where the tag that i is in ends, or i if that is far off.
func tagEnd(s string, i int) int {
	for c := at(s, i); c.char != endOfText && c.end < i+recordBytes; c = at(s, c.end) {
		if c.char == '>' {
			return c.end
		}
		if c.isJSONQuote() && endsString(s, c) {
			break
		}
	}
	return i
}

// element reads the text of an XML element, which is closed, as a placeholder such as <token> is not.
func (sc *scanner) element(l link, start int) {
	s := sc.s
	start = past(s, start, whiteSpace)
	if data := spells(s, start, "<![cdata["); data > 0 {
		sc.add(unquoted(s, data, "]"))
		return
	}
	f := unquoted(s, start, "<")
	if f.kind == nothing || spells(s, past(s, f.end, whiteSpace+",;)}]>"), "</") == 0 {
		return
	}
	if l.sense == phoneName || l.sense == numberName {
		f = numberValue(s, start, l.sense)
	} else if l.sense == maybeKey && !unlikeWords(s[f.start:f.end], maybeKey) {
		return
	}
	sc.add(f)
}
