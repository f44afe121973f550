package redact_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/redact"
	"github.com/mcp-faultline/faultline/internal/review"
)

func TestNoSecretReachesAReviewer(t *testing.T) {
	requests := make(chan string, 1)
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- string(body)
		_, _ = io.WriteString(w, `{"choices": []}`)
	}))
	defer endpoint.Close()
	classifier := classify.BuiltIn()
	model := review.NewModel(review.Options{URL: endpoint.URL, Model: "stand-in", Timeout: time.Minute})
	for _, spelling := range redact.Spellings(1) {
		// Measure asks about any case, however sure the classifier is.
		if _, err := review.Measure(t.Context(), model, classifier, []review.Case{{Message: "It broke: " + spelling[0]}}); err != nil {
			t.Fatal(err)
		}
		if request, secret := <-requests, spelling[1]; strings.Contains(request, `\"message\":\"\"`) || strings.Contains(request, secret[len(secret)-6:]) {
			t.Errorf("for %q it sent %s", spelling[0], request[strings.LastIndex(request, `"role"`):])
		}
	}
}
