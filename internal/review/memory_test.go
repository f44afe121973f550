package review_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/review"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func builtIn(t *testing.T, rules ...classify.Rule) *classify.Classifier {
	classifier, err := classify.New(classify.Config{Rules: rules})
	stacktest.Must(t, err)
	return classifier
}

func TestWhatComesOfEachKindOfAnswer(t *testing.T) {
	classifier := builtIn(t)
	f := func(serve func(http.ResponseWriter, string), want string, changes ...func(*endpoint, *review.Options)) {
		t.Helper()
		e := newEndpoint(t, serve)
		options := e.options()
		for _, change := range changes {
			change(e, &options)
		}
		memory, evidence := review.NewMemory(review.NewModel(options)), classify.Evidence{Error: "the flange is agog"}
		var got string
		for range 2 {
			v := classifier.Classify(evidence)
			answer := memory.Review(t.Context(), classifier, evidence, &v)
			got = fmt.Sprint(len(e.sent()), " ", v.Category, " ", answer, " ", memory.Err)
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	f(saysBusy, "1 busy &{busy It is <b>locked</b>.} <nil>")
	f(says("<think>{hm}</think>Here:\n```json\n{\"category\": \" Busy\", \"reason\": \"one\\nline\\u001b[2J\"}\n```"), "1 busy &{busy one line [2J} <nil>")
	for _, useless := range []string{`{"category": "ok"}`, `{"category": "cancelled"}`, `{"category": "handshake"}`, `{"category": ["busy"]}`, "busy, I think", ""} {
		f(says(useless), "1 unknown <nil> <nil>")
	}
	f(func(w http.ResponseWriter, request string) {
		if strings.Contains(request, "json_schema") {
			refuses(400, `{"error": {"message": "unknown field response_format"}}`)(w, request)
		} else {
			saysBusy(w, request)
		}
	}, "2 busy")
	f(refuses(429, `{"error": {"message": "Rate limit reached"}}`), "1 unknown <nil> the endpoint answered HTTP 429 (rate_limited)")
	f(refuses(429, `{"error": {"message": "Your credit balance is too low"}}`), "1 unknown <nil> the endpoint answered HTTP 429 (payment_required)")
	f(refuses(401, "Invalid API key the-key"), "1 unknown <nil> the endpoint answered HTTP 401 (unauthenticated)")
	f(refuses(200, "<html>"), "1 unknown <nil> the endpoint's answer is not a chat completion")
	f(says(strings.Repeat("on and ", 1<<18)), "1 unknown <nil> the endpoint's answer is not a chat completion")
	f(func(w http.ResponseWriter, _ string) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(http.StatusTemporaryRedirect)
	}, "1 unknown <nil> the endpoint's answer is not a chat completion")
	f(saysBusy, "0 unknown <nil> the endpoint did not answer", func(e *endpoint, _ *review.Options) { e.Close() })
	f(func(http.ResponseWriter, string) { <-t.Context().Done() }, "1 unknown <nil> the endpoint did not answer", func(_ *endpoint, o *review.Options) { o.Timeout = time.Second })
}

func TestOnlyDoubtsAreAskedAbout(t *testing.T) {
	e := newEndpoint(t, saysBusy)
	classifier, memory := builtIn(t, classify.Rule{Text: []string{"sprocket"}, Category: classify.Unknown}), review.NewMemory(review.NewModel(e.options()))
	for _, evidence := range []classify.Evidence{
		{HTTPStatus: 200},
		{Failed: true},
		{HTTPStatus: 429, Error: "Rate limit exceeded"},
		{Error: "the sprocket is agog"},
		{Error: "the flange is agog", Headers: map[string]string{"Retry-After": "20"}},
	} {
		v := classifier.Classify(evidence)
		if answer := memory.Review(t.Context(), classifier, evidence, &v); answer != nil || len(e.sent()) > 0 {
			t.Fatalf("it asked about %+v", evidence)
		}
	}
}

func TestTheScoreSaysWhetherAModelHelps(t *testing.T) {
	// The classifier gets so few wrong that mending each once could be luck.
	const copies = 4
	classifier, cases := builtIn(t), slices.Repeat(review.ShippedCases(), copies)
	f := func(serve func(http.ResponseWriter, string), modelRight int, want string) {
		t.Helper()
		score, err := review.Measure(t.Context(), review.NewModel(newEndpoint(t, serve).options()), classifier, cases)
		stacktest.Must(t, err)
		if score.Model.Right != modelRight || !strings.Contains(score.Conclusion(), want) {
			t.Errorf("got %+v: %s", score, score.Conclusion())
		}
	}
	next := 0
	f(func(w http.ResponseWriter, request string) {
		next++
		says(fmt.Sprintf(`{"category": %q}`, cases[next-1].Right[0]))(w, request)
	}, len(cases), "This model helps")
	f(saysBusy, 2*copies, "Do not use it")
	f(says("no idea"), 0, "does worse")
}
