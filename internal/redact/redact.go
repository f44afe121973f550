// Package redact removes secrets and personal details from text and names.
package redact

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
)

var secret = regexp.MustCompile(`Bearer [\w.~+/=-]{12,}|pl_(key|at)_\w+|[\w.+-]+@[\w-]+\.[\w.]+`)

// Text returns s with its secrets replaced.
func Text(s string) string {
	if !secret.MatchString(s) {
		return s
	}
	return secret.ReplaceAllString(s, "[redacted]")
}

// Evidence returns the essential part of e, with its secrets replaced.
func Evidence(e classify.Evidence) classify.Evidence {
	e.Response, e.Error = Text(e.Response), Text(e.Error)
	return e.Essential()
}

// A Redactor replaces personal names with stable pseudonyms.
type Redactor struct{ key []byte }

// New returns a Redactor whose pseudonyms depend on key.
func New(key []byte) *Redactor { return &Redactor{key: key} }

// Name returns s, or a pseudonym if s is an address.
func (r *Redactor) Name(s string) string {
	if !strings.Contains(s, "@") {
		return s
	}
	mac := hmac.New(sha256.New, r.key)
	mac.Write([]byte(s))
	return "email-" + hex.EncodeToString(mac.Sum(nil)[:8])
}
