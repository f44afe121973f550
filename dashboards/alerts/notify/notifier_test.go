package notify_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/alerts/notify"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

const (
	second = time.Second
	minute = time.Minute
	hour   = time.Hour
	// oddName would break out of a string or a link.
	oddName = `o'dd\ "<x> & ? é`
)

var epoch = time.Date(2025, 3, 3, 0, 0, 0, 0, time.UTC)

// A hook takes posts, unless it is given a status to refuse them with.
type hook struct {
	*httptest.Server
	posts  chan gjson.Result
	refuse atomic.Int32
}

func newHook(t *testing.T) *hook {
	h := &hook{posts: make(chan gjson.Result, 100)}
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := h.refuse.Load(); status != 0 {
			w.Header().Set("Retry-After", "30")
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, "no such hook: "+r.URL.Path, int(status))
			return
		}
		body, _ := io.ReadAll(r.Body)
		h.posts <- gjson.ParseBytes(body)
	}))
	t.Cleanup(h.Close)
	return h
}

func (h *hook) next(t *testing.T) gjson.Result {
	t.Helper()
	select {
	case post := <-h.posts:
		return post
	case <-time.After(2 * minute):
		t.Fatal("nothing was posted")
		return gjson.Result{}
	}
}

func receiver(t *testing.T, kind, url string) *notify.Receiver {
	t.Setenv("RECEIVER_URL", url)
	receivers, err := notify.Receivers(&alerts.Config{Receivers: []alerts.Receiver{{Type: kind, URLEnv: "RECEIVER_URL"}}})
	stacktest.Must(t, err)
	return receivers[0]
}

// firing takes a server whose name ends in ? for one that an earlier process found.
func firing(servers ...string) (list []alerts.Alert) {
	for _, server := range servers {
		server, recalled := strings.CutSuffix(server, "?")
		alert := alerts.Find("RateLimitSpike").Alert("http://ui", epoch, []string{server, ""}, "Limited on "+server, "Slow down.")
		alert.Recalled = recalled
		list = append(list, alert)
	}
	return list
}

func TestNotificationsOverTime(t *testing.T) {
	h := newHook(t)
	n := notify.NewNotifier(receiver(t, alerts.Webhook, h.URL))
	leading := true
	f := func(now time.Duration, servers, want string) {
		t.Helper()
		_ = n.Notify(t.Context(), firing(strings.Fields(servers)...), leading, epoch.Add(now))
		var got []string
		for len(h.posts) > 0 {
			post := <-h.posts
			got = append(got, post.Get("status").Str+" "+post.Get("alerts.0.labels.server").Str)
			if open := post.Get("alerts.0.endsAt").Str == "0001-01-01T00:00:00Z"; open != (post.Get("status").Str == "firing") {
				t.Errorf("the end does not fit the status: %s", post)
			}
		}
		if slices.Sort(got); strings.Join(got, ", ") != want {
			t.Errorf("at %v: got %q, want %q", now, got, want)
		}
	}
	f(0, "a", "firing a")
	f(hour, "a b", "firing b")
	f(4*hour-second, "a b", "")
	f(4*hour, "a b", "firing a")
	f(4*hour+minute, "a", "resolved b")
	f(4*hour+2*minute, "a", "")

	h.refuse.Store(http.StatusTooManyRequests)
	f(5*hour, "", "")
	h.refuse.Store(0)
	f(5*hour+29*second, "", "")
	if !n.Failing() {
		t.Error("the refusal does not show")
	}
	f(5*hour+30*second, "", "resolved a")

	// A process that takes over cannot know what was said last, so it says it again.
	leading = false
	f(6*hour, "c d e", "")
	f(7*hour, "c d", "")
	f(8*hour, "c", "")
	leading = true
	f(8*hour+5*second, "c", "firing c, resolved d")

	// One that starts resolves what ended while it was away.
	n = notify.NewNotifier(receiver(t, alerts.Webhook, h.URL))
	f(9*hour, "c? d?", "")
	f(9*hour+minute, "c? d", "firing d")
	f(9*hour+2*minute, "d", "resolved c")
}

func TestTheHeartbeatStopsWithoutAWord(t *testing.T) {
	h := newHook(t)
	beat, err := notify.NewHeartbeat(alerts.Receiver{Type: alerts.Alertmanager, URL: h.URL}, "http://ui")
	stacktest.Must(t, err)
	f := func(now time.Duration, working bool, want string) {
		t.Helper()
		_ = beat.Beat(t.Context(), working, epoch.Add(now))
		var got string
		if len(h.posts) > 0 {
			got = (<-h.posts).Get("0.endsAt").Time().Format("15:04")
		}
		if got != want {
			t.Errorf("at %v: the beat lasts until %q, want %q", now, got, want)
		}
	}
	f(0, true, "00:03")
	f(59*second, true, "")
	h.refuse.Store(http.StatusBadGateway)
	f(minute, true, "")
	h.refuse.Store(0)
	f(minute+2*second, true, "00:04")
	f(3*minute, false, "")
}

func TestErrorsKeepTheURLSecret(t *testing.T) {
	h := newHook(t)
	r := receiver(t, alerts.Slack, h.URL+"/SECRET")
	for _, fault := range []func(){func() { h.refuse.Store(404) }, func() { h.refuse.Store(302) }, h.Close} {
		fault()
		if err := r.Send(t.Context(), firing("a")[0], time.Time{}); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("got %v", err)
		}
	}
}

func TestSlackTakesNamesAsText(t *testing.T) {
	h := newHook(t)
	n := notify.NewNotifier(receiver(t, alerts.Slack, h.URL))
	var servers []string
	for i := range 15 {
		servers = append(servers, fmt.Sprint(i, "<!channel> <https://evil.example|*click*> ", strings.Repeat("&", 700)))
	}
	for _, want := range []int{10, 5} {
		stacktest.Must(t, n.Notify(t.Context(), firing(servers...), true, epoch))
		post := h.next(t)
		if got := len(post.Get(`blocks.#(type=="header")#`).Array()); got != want || len(post.Get("blocks").Array()) > 50 || len(h.posts) > 0 {
			t.Errorf("%d alerts in the message, want %d", got, want)
		}
		for _, text := range post.Get(`blocks.#(type=="section")#.text`).Array() {
			if words := text.Get("text").Str; text.Get("type").Str != "plain_text" || strings.ContainsAny(words, "<>") || len(words) > 3000 {
				t.Errorf("unsafe or too long: %.200s", text)
			}
		}
		if links := post.Get("blocks.3.elements.0.text").Str; strings.Count(links, "<") != 2 || strings.Count(links, "|") != 2 {
			t.Errorf("a name got into the links: %.200s", links)
		}
	}
}

func startAlertmanager(t *testing.T, webhookURL string) (url string) {
	program, err := exec.LookPath("prometheus-alertmanager")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	stacktest.Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	stacktest.Must(t, err)
	listener.Close()
	dir := t.TempDir()
	stacktest.Must(t, os.WriteFile(filepath.Join(dir, "config.yaml"), fmt.Appendf(nil,
		"route: {receiver: hook, group_by: [server], group_wait: 0s, group_interval: 1s}\nreceivers: [{name: hook, webhook_configs: [{url: %q}]}]", webhookURL), 0o600))
	command := exec.CommandContext(t.Context(), program, "--config.file="+filepath.Join(dir, "config.yaml"), "--storage.path="+dir,
		"--web.listen-address="+listener.Addr().String(), "--cluster.listen-address=")
	stacktest.Must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	url = "http://" + listener.Addr().String()
	for range 1200 {
		if answer, err := http.Get(url + "/-/ready"); err == nil {
			answer.Body.Close()
			return url
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatal("Alertmanager did not start")
	return ""
}

func get(t *testing.T, url string) string {
	t.Helper()
	answer, err := http.Get(url)
	stacktest.Must(t, err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	stacktest.Must(t, err)
	return string(body)
}

func TestAlertmanager(t *testing.T) {
	h := newHook(t)
	url := startAlertmanager(t, h.URL)
	n := notify.NewNotifier(receiver(t, alerts.Alertmanager, url))
	start := time.Now().Add(-2 * minute).Truncate(second)
	endsAt := func() time.Time { return gjson.Get(get(t, url+"/api/v2/alerts"), "0.endsAt").Time() }

	stacktest.Must(t, n.Notify(t.Context(), firing(oddName), true, start))
	paged := h.next(t)
	if paged.Get("status").Str != "firing" || paged.Get("commonLabels.server").Str != oddName || paged.Get("commonAnnotations.runbook_url").Str != "http://ui/runbooks/RateLimitSpike" {
		t.Errorf("paged with %s", paged)
	}
	before := endsAt()
	stacktest.Must(t, n.Notify(t.Context(), firing(oddName), true, start.Add(minute)))
	if got := endsAt().Sub(before); got != minute {
		t.Errorf("a minute later, its end has moved by %v", got)
	}
	stacktest.Must(t, n.Notify(t.Context(), firing(), true, time.Now()))
	if post := h.next(t); post.Get("status").Str != "resolved" {
		t.Errorf("got %s, want its end", post)
	}

	// Faultline's own webhook must pass for Alertmanager's.
	stacktest.Must(t, receiver(t, alerts.Webhook, h.URL).Send(t.Context(), firing(oddName)[0], time.Time{}))
	ours := h.next(t)
	for _, path := range []string{"@this", "alerts.0"} {
		for key, theirs := range paged.Get(path).Map() {
			if value := ours.Get(path).Get(key); value.Type != theirs.Type && key != "notification_reason" {
				t.Errorf("%s is %s, and Alertmanager's is %s", key, value, theirs)
			}
		}
	}
}
