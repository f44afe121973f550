package web

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
)

// A TraceURL is the address of a trace in the user's own viewer, with placeholders. Empty means that there is none.
type TraceURL string

var placeholder = regexp.MustCompile(`\{\w+\}`)

// UnmarshalText refuses a template that could not lead to a trace.
func (t *TraceURL) UnmarshalText(text []byte) error {
	if *t = TraceURL(text); *t == "" {
		return nil
	}
	filled := t.of(query.Failure{TraceID: "0"})
	if unknown := placeholder.FindString(filled); unknown != "" {
		return fmt.Errorf("there is no placeholder %s; use {trace_id}, {span_id}, {since_ms} and {until_ms}", unknown)
	}
	if u, err := url.Parse(filled); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || !strings.Contains(string(text), "{trace_id}") {
		return fmt.Errorf("%.80q is not an http or https URL with {trace_id} in it, such as https://jaeger.example.com/trace/{trace_id}", text)
	}
	return nil
}

// of is empty for a failure without a trace. Every value is hexadecimal or a number, so none needs escaping.
func (t TraceURL) of(f query.Failure) string {
	if f.TraceID == "" {
		return ""
	}
	millis := func(offset time.Duration) string { return strconv.FormatInt(f.Time.Add(offset).UnixMilli(), 10) }
	return strings.NewReplacer("{trace_id}", f.TraceID, "{span_id}", f.SpanID, "{since_ms}", millis(-time.Hour), "{until_ms}", millis(time.Hour)).Replace(string(t))
}
