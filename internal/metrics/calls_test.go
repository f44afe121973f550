package metrics_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/metrics"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

func TestOneProcessAtATimeCountsEachCallOnce(t *testing.T) {
	s := stacktest.Start(t)
	s.Send(ingest.Events, `{"id": "before", "server": "crm", "tool": "search", "http_status": 429}`)
	s.Settle()

	leader := 0
	var handlers []http.Handler
	var counters []*metrics.Calls
	for i := range 2 {
		m, err := metrics.New()
		stacktest.Must(t, err)
		calls, err := m.CountCalls(t.Context(), s.Store.Conn, s.Queue.Value("test"), func() bool { return leader == i })
		stacktest.Must(t, err)
		handlers, counters = append(handlers, m.Handler), append(counters, calls)
	}
	f := func(later time.Duration, want string, ids ...string) {
		t.Helper()
		for _, id := range ids {
			s.Send(ingest.Events, `{"id": "`+id+`", "server": "crm", "tool": "search", "http_status": 429}`)
		}
		s.Settle()
		var got []string
		for i, counter := range counters {
			for range 3 {
				stacktest.Must(t, counter.Read(t.Context(), time.Now().Add(later)))
			}
			page := httptest.NewRecorder()
			handlers[i].ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
			for line := range strings.Lines(page.Body.String()) {
				if sample, ok := strings.CutPrefix(line, "faultline_calls_total"); ok {
					got = append(got, sample)
				}
			}
		}
		if want = `{category="rate_limited",disposition="retryable",owner="account",server="crm"} ` + want + "\n"; strings.Join(got, "") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	f(0, "0")
	f(0, "2", "a", "b", "a")
	leader = 1
	f(0, "3", "b", "c")
	// Each of these changes a stretch that was read before.
	for i, age := range []time.Duration{10 * time.Minute, 10 * time.Minute, 2 * time.Hour, 2 * time.Hour} {
		s.Send(ingest.Events, fmt.Sprintf(`{"id": "late%d", "time": %q, "server": "crm", "tool": "search", "http_status": 429}`, i, time.Now().Add(-age).Format(time.RFC3339)))
		f(0, fmt.Sprint(4+i))
	}
	f(24*time.Hour, "8", "d")
}

func TestPrometheusRules(t *testing.T) {
	promtool, err := exec.LookPath("promtool")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	stacktest.Must(t, err)
	if output, err := exec.CommandContext(t.Context(), promtool, "test", "rules", "../../deploy/prometheus/rules_test.yaml").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
