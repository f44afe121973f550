package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/chart"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
)

type failurePage struct {
	*page
	query.Failure
	TraceURL string
	Trail    part[query.Trail]
}

func showFailure(ctx context.Context, p *page) (any, error) {
	if _, err := query.ParseParameters(p.request.URL.RawQuery); err != nil {
		return nil, refusal{err, http.StatusBadRequest}
	}
	found := start(ctx, p.site, func(ctx context.Context) (query.Failure, error) {
		return query.FailureByID(ctx, p.site.Conn, p.request.PathValue("id"))
	})()
	if found.Err != nil {
		return nil, notFound(found.Err, "failure")
	}
	p.Title = headline(found.Value)
	return p.follow(ctx, found.Value)(), nil
}

// follow starts to read a failure's hops.
func (p *page) follow(ctx context.Context, f query.Failure) (wait func() *failurePage) {
	trail := start(ctx, p.site, func(ctx context.Context) (query.Trail, error) { return p.site.Trail(ctx, f) })
	return func() *failurePage { return &failurePage{p, f, p.site.TraceURL.of(f), trail()} }
}

func notFound(err error, what string) error {
	if errors.Is(err, query.ErrNotFound) {
		return refusal{fmt.Errorf("there is no such %s among those that are still kept", what), http.StatusNotFound}
	}
	return err
}

// A fact is one field of a failure. Its URL, if it has one, leads to the failures that share it.
type fact struct{ Name, Value, URL string }

// stated leaves out the facts that have no value.
func stated(facts ...fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}

func searchable(name, parameter, value string) fact {
	return fact{name, value, searchPath + "?" + url.Values{parameter: {value}}.Encode()}
}

func optional(value *float64, unit dashboards.Unit) string {
	if value == nil {
		return ""
	}
	return chart.Number(*value, unit)
}

// IDs are what to give a vendor, or to look for elsewhere.
func (f *failurePage) IDs() []fact {
	return stated(fact{Name: "Time", Value: f.Time.UTC().Format(time.RFC3339Nano)},
		searchable("Request id", "request_id", f.RequestID), searchable("Trace id", "trace_id", f.TraceID), fact{Name: "Span id", Value: f.SpanID},
		searchable("Caller", "user", f.Caller))
}

func (f *failurePage) Call() []fact {
	facts := f.IDs()
	for _, d := range observation.Dimensions {
		facts = append(facts, searchable(d.Title, d.Name, *d.Of(&f.Names)))
	}
	facts = append(facts, searchable("Source", "source", f.Source), fact{Name: "Emitter", Value: f.Emitter}, fact{Name: "Duration", Value: optional(f.DurationMS, dashboards.Milliseconds)})
	if f.Weight != 1 {
		facts = append(facts, fact{Name: "Sampled", Value: fmt.Sprintf("stands for %.4g calls", f.Weight)})
	}
	return stated(facts...)
}

func (f *failurePage) Details() []fact {
	var status, code, replay string
	if f.Status != 0 {
		status = strconv.Itoa(int(f.Status))
	}
	if f.RPCCode != nil {
		code = strconv.FormatInt(*f.RPCCode, 10)
	}
	if f.IdempotentReplay {
		replay = "yes"
	}
	return stated([]fact{
		{Name: "HTTP status", Value: status}, {Name: "JSON-RPC code", Value: code}, {Name: "Stated wait", Value: optional(f.RetryAfterSeconds, dashboards.Seconds)},
		{Name: "Rejected fields", Value: f.Fields}, {Name: "Scope needed", Value: f.RequiredScope}, {Name: "Add-on needed", Value: f.RequiredAddon},
		{Name: "Idempotent replay", Value: replay}, {Name: "Action", Value: f.Action}, {Name: "Dialect", Value: f.Dialect}, {Name: "Basis", Value: f.Basis},
		{Name: "Template", Value: f.Template}, {Name: "Fingerprint", Value: f.Fingerprint}, {"Problem", f.Problem, dashboards.ProblemPage + f.Problem},
	}...)
}

// A hop is drawn as a bar, from X to X + Width hundredths of the whole call.
type hop struct {
	query.Hop
	X, Width float64
}

func (f *failurePage) Hops() (hops []hop) {
	var first, last float64
	for _, h := range f.Trail.Value.Hops {
		at := hop{h, float64(h.Start.Sub(f.Time).Microseconds()) / 1000, *cmp.Or(h.DurationMS, new(0.0))}
		hops, first, last = append(hops, at), min(first, at.X), max(last, at.X+at.Width)
	}
	scale := 100 / cmp.Or(last-first, 1)
	for i, h := range hops {
		hops[i].X, hops[i].Width = min((h.X-first)*scale, 99), max(h.Width*scale, 1)
	}
	return hops
}
