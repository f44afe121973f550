package emitter

import (
	"strconv"
	"strings"
)

// A Span is what profiles see of a span or a line of an access log. Its text
// may point into the request's buffer, so it is good only while that is read.
type Span struct {
	Name, Scope string
	Kind        Kind
	HasParent   bool
	// Error is true for status ERROR, and Message is the status's text.
	Error   bool
	Message string
	// Attributes holds the span's own, then those of its events.
	Attributes Attributes
	Resource   *Attributes
}

// Kind is OTLP's span kind.
type Kind int

// The kinds that profiles tell apart.
const (
	KindServer Kind = 2
	KindClient Kind = 3
)

// Attributes is a short list of keys with their values as text; a structured
// value is JSON.
type Attributes struct {
	list []attribute
	// shapes has a bit for each key's length and last letter. Most keys that
	// profiles ask for are absent, and this answers those without a search.
	shapes [4]uint64
}

type attribute struct{ key, value string }

func shape(key string) (word int, bit uint64) {
	n := uint8(len(key)*37 + int(key[len(key)-1])*11)
	return int(n >> 6), 1 << (n & 63)
}

// maxAttributes is eight times what the SDKs allow by default.
const maxAttributes = 1024

// Add appends an attribute. Of two with one key, the first counts.
func (a *Attributes) Add(key, value string) {
	if key == "" || value == "" || len(a.list) == maxAttributes {
		return
	}
	word, bit := shape(key)
	a.shapes[word] |= bit
	a.list = append(a.list, attribute{key, value})
}

// Reset empties the list and keeps its memory.
func (a *Attributes) Reset() { a.list, a.shapes = a.list[:0], [4]uint64{} }

// Get returns the value of the first of the keys that is present.
func (a *Attributes) Get(keys ...string) string {
	for _, key := range keys {
		if word, bit := shape(key); a.shapes[word]&bit == 0 {
			continue
		}
		for i := range a.list {
			if a.list[i].key == key {
				return a.list[i].value
			}
		}
	}
	return ""
}

// Get returns the first of the span's attributes that is present.
func (s *Span) Get(keys ...string) string { return s.Attributes.Get(keys...) }

// Has reports whether the span has any of the attributes.
func (s *Span) Has(keys ...string) bool { return s.Attributes.Get(keys...) != "" }

// Find is Get, falling back on the resource's attributes.
func (s *Span) Find(keys ...string) string {
	if value := s.Attributes.Get(keys...); value != "" {
		return value
	}
	return s.Resource.Get(keys...)
}

// Is reports whether an attribute holds the given truth value, in any spelling.
func (s *Span) Is(key string, want bool) bool {
	value := s.Get(key)
	if value == "" {
		return false
	}
	got, err := strconv.ParseBool(value)
	return err == nil && got == want
}

// Int returns the first of the attributes that is present, if it is a whole number.
func (s *Span) Int(keys ...string) (int, bool) {
	value := s.Get(keys...)
	if value == "" {
		return 0, false
	}
	n, err := strconv.Atoi(value)
	return n, err == nil
}

// Service returns the resource's service name.
func (s *Span) Service() string { return s.Resource.Get("service.name") }

// headers collects the response headers that HTTP instrumentation records.
func (s *Span) headers() map[string]string {
	var headers map[string]string
	for _, a := range s.Attributes.list {
		if name, ok := strings.CutPrefix(a.key, "http.response.header."); ok {
			if headers == nil {
				headers = map[string]string{}
			}
			headers[strings.ReplaceAll(name, "_", "-")] = HeaderValue(a.value)
		}
	}
	return headers
}

// ReadsFromEvents reports whether a span event's attribute is worth adding to its
// span's. Most are not: they describe the event, such as an attempt that was retried.
func ReadsFromEvents(key string) bool {
	return key == "exception.type" || key == "exception.message" || key == "mcp.backend.name" || key == "mcp.session.id"
}
