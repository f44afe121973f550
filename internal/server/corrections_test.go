package server_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/config"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink/settle"
)

const allFailures = "failures(since = '2020-01-01', until = '2100-01-01')"

// agog sends a failure that no rule knows.
func agog(s *stacktest.Stack, server string, at time.Time) {
	s.Send(ingest.Events, fmt.Sprintf(`{"server":%q,"time":%d,"error":"flange %d is agog"}`, server, at.Unix(), at.Unix()))
}

func problemOn(t *testing.T, s *stacktest.Stack, server string) string {
	t.Helper()
	s.Settle()
	return stacktest.Rows(t, s.Store, "SELECT DISTINCT problem FROM "+allFailures+" WHERE server = "+query.Quote(server))
}

// ask returns the answer's body, or the error.
func ask(t *testing.T, c *client.Client, method, path, body string) string {
	t.Helper()
	answer, err := c.Do(t.Context(), client.Request{Method: method, Path: path, Body: []byte(body)})
	if err != nil {
		return err.Error()
	}
	defer answer.Close()
	text, err := io.ReadAll(answer)
	stacktest.Must(t, err)
	return string(text)
}

func wantPart(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("no %q in %s", part, got)
	}
}

func loadConfig(t *testing.T, text string, modified time.Time) config.Config {
	t.Helper()
	path := filepath.Join(t.TempDir(), "faultline.yaml")
	stacktest.Must(t, os.WriteFile(path, []byte(text), 0o600))
	stacktest.Must(t, os.Chtimes(path, modified, modified))
	c, err := config.Load(path)
	stacktest.Must(t, err)
	return c
}

func TestACorrectionHoldsForPastAndNewCallsUntilItIsUndone(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	agog(s, "crm", noon)
	agog(s, "crm", noon.Add(2*time.Hour))
	agog(s, "mail", noon)
	id := problemOn(t, s, "crm")
	path := "/api/v1/problems/" + id + "/correction"
	verdicts := func() string {
		s.Settle()
		return stacktest.Rows(t, s.Store, "SELECT DISTINCT problem, category, disposition, action, owner, hint, sure, corrected_by FROM "+allFailures+" WHERE server = 'crm'")
	}
	before := verdicts()

	wantPart(t, ask(t, s.Client(), "PUT", path, `{"category":"busy","owner":"operator","author":"ana","note":"a lock"}`), `"author":"ana"`)
	agog(s, "crm", noon.Add(4*time.Hour))
	s.Want(query.Scope{}, 4, stacktest.Causes{"busy": 3, "unknown": 1})
	wantPart(t, verdicts(), id+" busy retryable backoff operator "+classify.Busy.Advice()+" true person")

	// Neither a settler without the installation's configuration nor a run of reclassify undoes it.
	stacktest.Must(t, settle.New(s.Store, s.Classifier).Reclassify(t.Context(), noon, func(int, time.Time) {}))
	s.Want(query.Scope{}, 4, stacktest.Causes{"busy": 3, "unknown": 1})

	exported, err := classify.New(loadConfig(t, ask(t, s.Client(), "GET", "/api/v1/corrections/rules", ""), noon).Classify)
	stacktest.Must(t, err)
	for evidence, want := range map[[2]string]classify.Category{{"crm", "flange 7 is agog"}: "busy", {"mail", "flange 7 is agog"}: "unknown", {"crm", "HTTP 429"}: "rate_limited"} {
		if got := exported.Classify(classify.Evidence{Server: evidence[0], Error: evidence[1]}).Category; got != want {
			t.Errorf("by the exported rule, %q is %s", evidence, got)
		}
	}

	ask(t, s.Client(), "PUT", path, `{"category":"busy","disposition":"fatal"}`)
	wantPart(t, verdicts(), " busy fatal investigate server A retry will not help.")
	ask(t, s.Client(), "PUT", path, `{"disposition":"benign"}`)
	if got := s.Summary(query.Scope{}); got.Benign != 3 || got.Failures != 1 {
		t.Errorf("made benign, the calls are %+v", got)
	}
	wantPart(t, ask(t, s.Client(), "DELETE", path, ""), `"correction":null`)
	if after := verdicts(); after != before {
		t.Errorf("undone, the verdict is %q, and it was %q", after, before)
	}
	list := ask(t, s.Client(), "GET", "/api/v1/corrections", "")
	wantPart(t, list, `"corrections":[]`)
	wantPart(t, list, `"note":"a lock","author":"ana"`)

	wantPart(t, ask(t, s.Client(), "PUT", path, `{"category":"ok"}`), "400 Bad Request")
	wantPart(t, ask(t, s.Client(), "PUT", path, `{"catgory":"busy"}`), "unknown field")
	wantPart(t, ask(t, s.Client(), "PUT", path, `{"note":"hm"}`), "changes nothing")
	wantPart(t, ask(t, s.Client(), "PUT", "/api/v1/problems/it's/correction", `{"category":"busy"}`), "no such problem")
}

func TestACorrectionIsFinishedAndFoundAgainByWorkers(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	agog(s, "crm", noon)
	id := problemOn(t, s, "crm")
	examples, err := s.Store.Examples(t.Context(), s.Classifier, id, 1)
	stacktest.Must(t, err)

	// Its writer died before marking anything.
	stacktest.Must(t, s.Store.Conn.Exec(t.Context(), "INSERT INTO corrections (name, problem, server, category) SELECT 1, "+query.Quote(id)+", 'crm', 'busy'"))
	stacktest.Must(t, s.Store.MarkChanges(t.Context()))
	s.Want(query.Scope{}, 1, stacktest.Causes{"busy": 1})

	// A release with other templates knew the same failure of another server by another id.
	examples[0].Problem = "its id in that release"
	stacktest.Must(t, s.Store.KeepExamples(t.Context(), examples...))
	stacktest.Must(t, s.Store.Correct(t.Context(), correction.Correction{Problem: examples[0].Problem, Server: "mail", Change: correction.Change{Category: "conflict"}}))
	agog(s, "mail", noon.Add(time.Minute))
	s.Want(query.Scope{}, 2, stacktest.Causes{"busy": 1, "conflict": 1})
	ask(t, s.Client(), "DELETE", "/api/v1/problems/"+problemOn(t, s, "mail")+"/correction", "")
	s.Want(query.Scope{}, 2, stacktest.Causes{"busy": 1, "unknown": 1})
}

func TestRulesBelongToTheInstallation(t *testing.T) {
	t.Parallel()
	rules := func(category string, modified time.Time) config.Config {
		return loadConfig(t, "rules: [{text: agog, category: "+category+"}]", modified)
	}
	var first server.Options
	s := stacktest.Start(t, func(o *server.Options) { first = *o })
	restart := func(c config.Config) {
		s.Stop()
		s = stacktest.Start(t, func(o *server.Options) { o.ClickHouse, o.Config = first.ClickHouse, c })
	}
	agog(s, "crm", noon)
	s.Want(query.Scope{}, 1, stacktest.Causes{"unknown": 1})
	restart(rules("busy", noon))
	s.Want(query.Scope{}, 1, stacktest.Causes{"busy": 1})

	older := rules("conflict", noon.Add(-time.Hour))
	for i, c := range []config.Config{{}, older} {
		restart(c)
		agog(s, "crm", noon.Add(time.Duration(i+1)*time.Second))
		s.Want(query.Scope{}, int64(i+2), stacktest.Causes{"busy": int64(i + 2)})
	}
	if err := s.ReplaceRules(t.Context(), rules("bsuy", noon)); err == nil {
		t.Error("a rule with a mistake was taken")
	}
	stacktest.Must(t, s.ReplaceRules(t.Context(), older))
	s.Want(query.Scope{}, 3, stacktest.Causes{"conflict": 3})
}

func TestWritingNeedsTheWriteToken(t *testing.T) {
	t.Parallel()
	const path = "/api/v1/problems/x/correction"
	f := func(s *stacktest.Stack, token string, want int, headers ...string) {
		t.Helper()
		if token != "" {
			headers = append(headers, "Authorization", "Bearer "+token)
		}
		wantStatus(t, http.DefaultClient, want, "DELETE", s.UIURL+path, headers...)
	}
	open := stacktest.Start(t)
	f(open, "", 200)
	f(open, "", 403, "Sec-Fetch-Site", "cross-site", "Origin", "https://other.test")
	readOnly := stacktest.Start(t, func(o *server.Options) { o.ReadToken = "reading" })
	f(readOnly, "reading", 403)
	both := stacktest.Start(t, func(o *server.Options) { o.ReadToken, o.WriteToken = "reading", "writing" })
	f(both, "reading", 401)
	f(both, "writing", 200)
	f(both, "writing", 403, "Sec-Fetch-Site", "cross-site")
}
