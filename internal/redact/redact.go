// Package redact removes secrets and personal details from text and names.
//
// It works on raw text in one pass, and leaves quotes and escapes alone, so
// JSON stays valid however many times it was encoded.
package redact

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
)

// mark replaces a secret. The classifier reads it as an id, which is what most secrets look like to it.
const mark = "[redacted]"

// Text returns s with credentials, e-mail addresses and phone numbers replaced.
// It allocates nothing when there are none.
func Text(s string) string { return replace(s, func(string, kind) string { return mark }) }

func replace(s string, with func(secret string, k kind) string) string {
	f := find(s, 0)
	if f.kind == nothing {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	copied := 0
	for ; f.kind != nothing; f = find(s, copied) {
		out.WriteString(s[copied:f.start])
		out.WriteString(f.quote)
		out.WriteString(with(s[f.start:f.end], f.kind))
		out.WriteString(f.quote)
		copied = f.end
	}
	out.WriteString(s[copied:])
	return out.String()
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
