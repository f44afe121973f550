// Package redact removes secrets and personal details from text and names.
//
// It works on raw text in one pass, and leaves quotes and escapes alone, so
// JSON stays valid however many times it was encoded.
package redact

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"math/bits"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
)

// mark replaces a secret. The classifier reads it as an id, which is what most secrets look like to it.
const mark = "[redacted]"

// Text returns s with credentials, card and account numbers, e-mail addresses and phone numbers replaced.
// It allocates nothing when there are none.
func Text(s string) string { return replace(s, func(string, kind) string { return mark }) }

func replace(s string, with func(secret string, k kind) string) string {
	found := find(s)
	if len(found) == 0 {
		return s
	}
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	out.Grow(len(s))
	copied, depth := 0, 0
	for len(found) > 0 {
		f := found[0]
		for ; len(found) > 0 && found[0].start < f.end; found = found[1:] {
			f.end = max(f.end, found[0].end)
		}
		depth = depthAfter(s[copied:f.start], depth)
		quote := ""
		if number, ok := jsonNumberAround(s, f, copied); ok {
			f.start, f.end, quote = number.start, number.end, strings.Repeat(`\`, 1<<depth-1)+`"`
		}
		out.WriteString(s[copied:f.start])
		out.WriteString(quote + with(s[f.start:f.end], f.kind) + quote)
		for copied = f.end; len(found) > 0 && found[0].start < copied; {
			found = found[1:]
		}
	}
	out.WriteString(s[copied:])
	return out.String()
}

// depthAfter returns how many JSON strings, one inside the other, are open after s.
func depthAfter(s string, depth int) int {
	const deepest = 4
	for {
		before, after, found := strings.Cut(s, `"`)
		if !found {
			return depth
		}
		level := bits.TrailingZeros(uint(len(before) - len(strings.TrimRight(before, `\`)) + 1))
		if level >= depth {
			level++
		}
		s, depth = after, min(level, deepest)
	}
}

// jsonNumberAround returns the number that f is in, if that is a member's value or an
// array's element. Only a string can take its place.
func jsonNumberAround(s string, f finding, from int) (span, bool) {
	const numeric, longest = "0123456789.eE+-", 64
	from = max(from, f.start-longest)
	start, end := from+len(strings.TrimRight(s[from:f.start], numeric)), skipAny(s[:min(len(s), f.end+longest)], f.start, numeric)
	if end < f.end || !json.Valid([]byte(s[start:end])) {
		return span{}, false
	}
	before, next := s[:start], at(s, past(s, end, whiteSpace))
	for trimmed := ""; trimmed != before; {
		trimmed, before = before, strings.TrimRight(before, whiteSpace)
		if strings.HasSuffix(before, `\n`) || strings.HasSuffix(before, `\t`) || strings.HasSuffix(before, `\r`) {
			before = strings.TrimRight(before[:len(before)-1], `\`)
		}
	}
	key, isMember := strings.CutSuffix(before, ":")
	isMember = isMember && strings.HasSuffix(strings.TrimRight(key, " "), `"`)
	isElement := strings.HasSuffix(before, "[") || strings.HasSuffix(before, ",")
	return span{start, end}, isMember && next.in(",}") || isElement && next.in(",]")
}

// Evidence returns the essential part of e, redacted. It redacts before it
// cuts, since half a secret may no longer look like one.
func Evidence(e classify.Evidence) classify.Evidence {
	e.Server, e.Tool, e.Method, e.HTTPMethod = Text(e.Server), Text(e.Tool), Text(e.Method), Text(e.HTTPMethod)
	e.Response, e.Error, e.ErrorType = Text(e.Response), Text(e.Error), Text(e.ErrorType)
	if len(e.Headers) > 0 {
		headers := make(map[string]string, len(e.Headers))
		for name, value := range e.Headers {
			headers[name] = Text(value)
		}
		e.Headers = headers
	}
	return e.Essential()
}

// A Redactor gives people and keys stable pseudonyms, so that they can be counted apart.
type Redactor struct{ key []byte }

// New returns a Redactor. Without the key, a pseudonym cannot be checked against a guess.
func New(key []byte) *Redactor { return &Redactor{key: key} }

// Name returns s with each address, phone number or key replaced by its pseudonym,
// such as email-5f2b0c9d41e7a386. It allocates nothing when there are none.
func (r *Redactor) Name(s string) string { return replace(s, r.pseudonym) }

func (r *Redactor) pseudonym(secret string, k kind) string {
	prefix := "key-"
	switch k {
	case email:
		prefix, secret = "email-", strings.ToLower(strings.Replace(secret, "%40", "@", 1))
	case phone:
		prefix, secret = "phone-", strings.Join(strings.FieldsFunc(secret, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	mac := hmac.New(sha256.New, r.key)
	mac.Write([]byte(secret))
	return prefix + hex.EncodeToString(mac.Sum(nil)[:8])
}
