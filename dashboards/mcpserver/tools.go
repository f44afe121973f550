package mcpserver

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// maxRows bounds every list in an answer.
const maxRows = 25

func text(description string) schema { return schema{"type": "string", "description": description} }

func rows(description string) schema {
	return schema{"type": "integer", "minimum": 1, "maximum": maxRows, "description": description}
}

// scoped adds the properties of a scope to a tool's own.
func scoped(since string, own schema) schema {
	properties := schema{
		"since":  text("An age such as 90m or 7d, or an RFC 3339 time. The default is " + since + "."),
		"until":  text("Like since. The default is now."),
		"method": text("An MCP method, or all. The default is tool calls."),
	}
	for _, filter := range query.Filters {
		properties[filter] = text("Only this " + filter + ", by its exact name.")
	}
	maps.Copy(properties, own)
	return properties
}

func (o Options) addTools(server *mcp.Server) {
	add(server, "what_is_failing",
		"Says how many calls failed in a period and why: totals, causes, the worst servers, the top problems with their ids, and what is new or worse than in the period before. "+
			"A null rate means that it cannot be known. Where blind_calls is above 0, tool errors could not be seen and there may be more failures.",
		scoped("1h", schema{"by": schema{"type": "string", "enum": o.ReportBy, "description": "What to break the figures down by. The default is server."}, "top": rows("How long each list may be. The default is 5.")}), nil,
		func(ctx context.Context, a arguments) (any, error) {
			return o.Report(ctx, a.params(url.Values{"since": {"1h"}, "top": {"5"}}))
		})
	add(server, "search_failures",
		"Finds single failed calls, the newest first, each with its cause, what to do, and the id of its problem. If the answer has next, there are more.",
		scoped("all that is kept", schema{
			"q":     text("Words of the error's message, a request id, a trace id, a user or a problem's id. Every word must match; put a phrase in double quotes."),
			"cause": schema{"type": "string", "enum": classify.Categories()}, "problem": text("A problem's id."), "user": text("A user's id or address."),
			"limit": rows("The default is 10."), "after": text("The next of the answer before, for the following page."),
		}), nil, o.search)
	add(server, "get_problem",
		"Describes a problem, which is one error on one server: when it began, whom and which versions and tools it hits, its latest failure, "+
			"why it got its cause, whether retries of it work, and any correction. A cause whose sure is false is only likely, and runner_up is the next likeliest.",
		scoped("all that is kept", schema{"id": text("The problem's id, from what_is_failing or search_failures.")}), []string{"id"}, o.problem)
	add(server, "list_alerts", "Lists the alerts that are firing now, whatever the filters, and those that fired in a period, the latest first.",
		scoped("24h", nil), nil, o.alerts)
	add(server, "classify_error",
		"Names the cause of one error, whether a retry can help, how long to wait and who has to act, by this installation's rules and corrections. It stores nothing.",
		schema{
			"error": text("An exception's text or an error message."), "response": text("What came back, unchanged: JSON-RPC, a tool's result or an HTTP body."),
			"http_status": schema{"type": "integer", "minimum": 100, "maximum": 599},
			"headers":     schema{"type": "object", "additionalProperties": schema{"type": "string"}, "description": "The response's headers."},
			"server":      text("The server's name, for its own rules and corrections."), "tool": text("The tool's name."),
		}, nil, o.classify)
}

func (o Options) search(ctx context.Context, a arguments) (any, error) {
	search, err := query.ParseSearch(a.params(url.Values{"limit": {"10"}}), time.Now().UTC())
	if err != nil {
		return nil, err
	}
	return o.Searcher.Find(ctx, search)
}

func (o Options) problem(ctx context.Context, a arguments) (any, error) {
	params := a.params(url.Values{})
	scope, err := query.ParseOpenScope(params, time.Now().UTC())
	if err != nil {
		return nil, err
	}
	var answer struct {
		*query.Problem
		Explanation *classify.Explanation  `json:"explanation"`
		Correction  *correction.Correction `json:"correction"`
		Review      *correction.Correction `json:"review"`
		Retries     *query.Advice          `json:"retries"`
	}
	if answer.Problem, err = query.ProblemByID(ctx, o.Searcher.Conn, params.Get("id"), scope); err != nil {
		return nil, err
	}
	book, err := o.Book(ctx)
	if err != nil {
		return nil, err
	}
	answer.Correction, answer.Review = book.For(answer.ID)
	scope.Method = answer.Method
	if advice, err := query.Advise(ctx, o.Searcher.Conn, scope, 1, answer.ID); err != nil {
		return nil, err
	} else if len(advice) > 0 {
		answer.Retries = &advice[0]
	}
	trail, err := o.Trail(ctx, answer.Latest)
	answer.Explanation = trail.Explanation
	shorten(answer.Explanation)
	return answer, err
}

func shorten(x *classify.Explanation) {
	if x != nil {
		x.Passages, x.Rules = first(x.Passages), first(x.Rules)
	}
}

func first[T any](list []T) []T { return append([]T{}, list[:min(len(list), maxRows)]...) }

func (o Options) alerts(ctx context.Context, a arguments) (any, error) {
	scope, err := query.ParseScope(a.params(url.Values{"since": {"24h"}}), time.Now().UTC())
	if err != nil {
		return nil, err
	}
	history, err := alerts.History(ctx, o.Searcher.Conn, scope)
	firing := o.Firing()
	return map[string]any{"firing": first(firing), "firing_count": len(firing), "history": first(history), "history_count": len(history)}, err
}

type reportedError struct {
	Error      string            `json:"error"`
	Response   string            `json:"response"`
	HTTPStatus int               `json:"http_status"`
	Headers    map[string]string `json:"headers"`
	Server     string            `json:"server"`
	Tool       string            `json:"tool"`
}

func (o Options) classify(ctx context.Context, e reportedError) (any, error) {
	if e.Error == "" && e.Response == "" && e.HTTPStatus == 0 {
		return nil, errors.New("give at least one of error, response and http_status")
	}
	book, err := o.Book(ctx)
	if err != nil {
		return nil, err
	}
	evidence := classify.Evidence{
		Server: e.Server, Tool: e.Tool, Method: "tools/call", Time: time.Now(), HTTPStatus: e.HTTPStatus, Headers: e.Headers, Response: e.Response, Error: e.Error,
	}
	evidence.Failed = !evidence.Succeeded()
	var answer struct {
		classify.Verdict
		Sure        bool                 `json:"sure"`
		Problem     string               `json:"problem,omitempty"`
		CorrectedBy correction.Author    `json:"corrected_by,omitempty"`
		Explanation classify.Explanation `json:"explanation"`
	}
	answer.Explanation = book.Classifier.Explain(redact.Evidence(evidence))
	shorten(&answer.Explanation)
	if answer.Verdict = answer.Explanation.Verdict; evidence.Failed {
		answer.Problem, answer.CorrectedBy = observation.ProblemID(e.Server, answer.Fingerprint), book.Apply(e.Server, &answer.Verdict)
	}
	answer.Sure = answer.Verdict.Sure()
	return answer, nil
}
