package review_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/review"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func fail(s *stacktest.Stack, times int, server, message string) {
	s.Send(ingest.Events, strings.Repeat(fmt.Sprintf(`{"server":%q,"tenant":"globex","user":"ana","arguments":{"q":"private question"},"error":%q}`, server, message), times))
}

func call(t *testing.T, s *stacktest.Stack, method, path string) string {
	t.Helper()
	body, err := s.Client().Do(t.Context(), client.Request{Method: method, Path: path})
	stacktest.Must(t, err)
	defer body.Close()
	text, err := io.ReadAll(body)
	stacktest.Must(t, err)
	return string(text)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("not in time:", what)
		}
	}
}

func TestEachProblemIsAskedAboutOnce(t *testing.T) {
	t.Parallel()
	e := newEndpoint(t, saysBusy)
	var first server.Options
	s := stacktest.Start(t, func(o *server.Options) { first = *o })
	fail(s, 1000, "crm", `the gusset of globex is agog over "private question" for ana`)
	fail(s, 6000, "crm", "the flange is agog")
	fail(s, 2999, "crm", "the sprocket is agog")
	fail(s, 1, "mail", "the sprocket is agog")
	fail(s, 5, "crm", "HTTP 429: rate limit exceeded")
	s.Want(query.Scope{}, 10005, stacktest.Causes{"unknown": 10000, "rate_limited": 5})

	s.Stop()
	s = stacktest.Start(t, func(o *server.Options) { o.ClickHouse, o.Reviewer = first.ClickHouse, e.options() })
	eventually(t, "the answers", func() bool { return s.Summary(query.Scope{}).Categories["busy"] == 10000 })
	// Another worker finds nothing left to ask, and new calls follow.
	fail(s, 1, "crm", "the sprocket is agog")
	s.Settle()
	stacktest.Must(t, s.ReviewOnce(t.Context(), review.NewModel(e.options())))
	if got := s.Want(query.Scope{}, 10006, stacktest.Causes{"busy": 10001, "rate_limited": 5}); got.Likely != 10001 {
		t.Errorf("a model's answers count as sure: %+v", got)
	}
	sent := e.sent()
	if len(sent) != 3 || !strings.Contains(sent[0], "flange") || !strings.Contains(sent[1], "sprocket") || !strings.Contains(sent[2], "gusset") {
		t.Fatalf("it sent %d requests, or not the largest first: %q", len(sent), sent)
	}
	for _, private := range []string{"globex", " ana", "private question", "crm"} {
		if strings.Contains(strings.Join(sent, ""), private) {
			t.Errorf("%q reached the endpoint", private)
		}
	}

	r := s.Report(nil)
	var page strings.Builder
	stacktest.Must(t, r.Write(&page, "html"))
	if !strings.Contains(page.String(), "<bdi>stand-in</bdi>, which nobody has confirmed: <bdi>It is &lt;b&gt;locked") {
		t.Errorf("the report does not give the reason as the model's, and as text: %+v", r.Problems[0].Correction)
	}
	if rules := call(t, s, "GET", "/api/v1/corrections/rules"); strings.Count(rules, "category: busy") != 4 {
		t.Errorf("the rules are %s", rules)
	}

	stacktest.Must(t, s.Correct(t.Context(), r.Problems[0].ID, correction.Change{Category: "conflict"}))
	call(t, s, "DELETE", "/api/v1/problems/"+r.Problems[1].ID+"/review")
	s.Want(query.Scope{}, 10006, stacktest.Causes{"conflict": 6000, "unknown": 3000, "busy": 1001, "rate_limited": 5})
	call(t, s, "DELETE", "/api/v1/reviews")
	s.Settle()
	stacktest.Must(t, s.ReviewOnce(t.Context(), review.NewModel(e.options())))
	if s.Want(query.Scope{}, 10006, stacktest.Causes{"conflict": 6000, "unknown": 4001, "rate_limited": 5}); len(e.sent()) != 3 {
		t.Error("it asked again about what was undone")
	}
}

func TestAnEndpointInTroubleChangesNothingAndIsShown(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	e := newEndpoint(t, func(w http.ResponseWriter, request string) {
		select {
		case <-release:
		case <-t.Context().Done():
		}
		refuses(402, "Insufficient credits")(w, request)
	})
	s := stacktest.Start(t, func(o *server.Options) { o.Reviewer = e.options() })
	fail(s, 1, "crm", "the flange is agog")
	eventually(t, "a request", func() bool { return len(e.sent()) == 1 })
	fail(s, 1, "crm", "the sprocket is agog")
	s.Want(query.Scope{}, 2, stacktest.Causes{"unknown": 2})
	close(release)
	eventually(t, "the metric", func() bool { return strings.Contains(call(t, s, "GET", "/metrics"), "faultline_reviewer_failing 1") })
	eventually(t, "the Pipeline page", func() bool {
		return strings.Contains(call(t, s, "GET", "/d/faultline-pipeline"), "HTTP 402 (payment_required)")
	})
	e.become(saysBusy)
	eventually(t, "the recovery", func() bool { return s.Summary(query.Scope{}).Categories["busy"] == 2 })
}

func TestTheDailyLimitAndNonsense(t *testing.T) {
	t.Parallel()
	e, s := newEndpoint(t, says("la la la")), stacktest.Start(t)
	f := func(limit, wantRequests int, wantErr string) {
		t.Helper()
		options := e.options()
		options.DailyLimit = limit
		s.Settle()
		if err := s.ReviewOnce(t.Context(), review.NewModel(options)); !strings.Contains(fmt.Sprint(err), wantErr) || len(e.sent()) != wantRequests {
			t.Errorf("got %v after %d requests, want %q after %d", err, len(e.sent()), wantErr, wantRequests)
		}
	}
	fail(s, 9, "crm", "the flange is agog")
	f(100, 1, "not JSON")
	f(100, 2, "not JSON")
	f(100, 2, "<nil>")
	e.become(saysBusy)
	fail(s, 2, "crm", "the sprocket is agog")
	fail(s, 1, "crm", "the gusset is agog")
	f(3, 3, "daily limit")
	f(3, 3, "daily limit")
	s.Want(query.Scope{}, 12, stacktest.Causes{"unknown": 10, "busy": 2})
}

func TestAReviewerIsOffUnlessNamedWhole(t *testing.T) {
	if review.NewModel(review.Options{APIKey: "the-key", DailyLimit: 100}) != nil {
		t.Error("there is a model without an endpoint")
	}
	f := func(change func(*server.Options), want string) {
		t.Helper()
		var o server.Options
		o.Reviewer = review.Options{URL: "http://127.0.0.1:1/v1", Model: "stand-in", DailyLimit: 1, Timeout: time.Second}
		change(&o)
		if _, err := server.Start(t.Context(), o); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	f(func(o *server.Options) { o.NoText = true }, "--no-text")
	f(func(o *server.Options) { o.Reviewer.Model = "" }, "needs both")
	f(func(o *server.Options) { o.Reviewer.URL = "localhost:11434" }, "not the base of an API")
}
