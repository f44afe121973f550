package web

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/chart"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
)

// words are the templates' functions. Those that take a term of the taxonomy take it as any kind of string.
var words = template.FuncMap{
	"stamp": stamp, "message": messageOr, "headline": headline, "certainty": certainty, "path": ownPath, "join": joinNames, "mayAnswer": correction.MayAnswer,
	"count":        func(n float64) string { return chart.Number(n, dashboards.Count) },
	"milliseconds": func(n float64) string { return chart.Number(n, dashboards.Milliseconds) },
	"swatch":       func(term any) string { return chart.TermSwatch(fmt.Sprint(term)) },
	"meaning":      func(category any) string { return classify.Category(fmt.Sprint(category)).Meaning() },
	"whoActs":      func(owner string) string { return dashboards.WhoActs[classify.Owner(owner)] },
	"retrying":     func(disposition string) string { return retrying[classify.Disposition(disposition)] },
}

var retrying = map[classify.Disposition]string{
	classify.Retryable:          "The same call can succeed later",
	classify.Fatal:              "It fails until somebody changes something",
	classify.Benign:             "It is part of normal operation, and in no rate",
	classify.DispositionUnknown: "Nothing says whether a retry can help",
}

// stamp writes a time in a form that the fields From and To can read.
func stamp(t time.Time) string { return t.UTC().Format("Jan 2 15:04:05") }

// roughly keeps a length of time to one whole unit.
func roughly(d time.Duration) string {
	for _, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute} {
		if d >= 2*unit {
			return chart.Number(d.Truncate(unit).Seconds(), dashboards.Seconds)
		}
	}
	return fmt.Sprintf("%.0f s", d.Seconds())
}

func messageOr(message string) string { return cmp.Or(message, "(no message)") }

// headline names a failure. One without a message may still have a template, such as "HTTP 502".
func headline(f query.Failure) string { return messageOr(cmp.Or(f.Message, f.Template)) }

// joinNames leaves out the empty ones.
func joinNames(between string, names ...string) string {
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), between)
}

// certainty says in a sentence or two how far to trust a failure's cause.
func certainty(f query.Failure) string {
	text := "This cause is likely, but not sure."
	switch unknown := f.Category == string(classify.Unknown); {
	case unknown && f.Basis == string(classify.BasisNone):
		return "The failure was reported without any evidence of its cause. Better telemetry would show it."
	case unknown:
		text = "Faultline cannot tell the cause from this error."
	case f.Sure:
		return "This cause is sure."
	case f.CorrectedBy == string(correction.Model):
		text = "This cause is a language model's guess, and not sure."
	case f.Confidence != nil:
		text = fmt.Sprintf("This cause is likely, but not sure: the chance that it is right is about %.0f%%.", math.Floor(*f.Confidence*100+1e-6))
	}
	if f.RunnerUp != "" {
		text += " The next likeliest is " + f.RunnerUp + "."
	}
	return text
}
