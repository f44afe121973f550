package correction

import (
	"fmt"
	"testing"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
)

func TestWhoseWordHolds(t *testing.T) {
	f := func(v classify.Verdict, models classify.Category, persons *Change, want string) {
		t.Helper()
		id := observation.ProblemID("crm", v.Fingerprint)
		book := Book{latest: map[subject]*Correction{{id, true}: {Change: Change{Category: models}}}}
		if persons != nil {
			book.latest[subject{id, false}] = &Correction{Change: *persons}
		}
		v.Disposition = v.Category.Disposition()
		by := book.Apply("crm", &v)
		if got := fmt.Sprintf("%s %s %v %q %s", v.Category, v.Disposition, v.Sure(), v.RunnerUp, by); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	unknown, likely := classify.Verdict{Category: classify.Unknown}, classify.Verdict{Category: classify.NotFound, Confidence: 0.6}
	f(unknown, classify.Busy, nil, `busy retryable false "" model`)
	f(likely, classify.Busy, nil, `busy retryable false "not_found" model`)
	f(likely, classify.Busy, &Change{Category: classify.Conflict}, `conflict fatal true "" person`)
	f(likely, classify.Busy, &Change{Disposition: classify.Retryable}, `not_found retryable false "" person`)
	f(likely, classify.Busy, &Change{Hint: "Ask Ops."}, `busy retryable false "not_found" model`)
	for _, answer := range []classify.Category{classify.Cancelled, classify.Handshake, classify.OK, classify.Unknown, "anything else"} {
		f(likely, answer, nil, `not_found fatal false "" `)
	}
	f(classify.Verdict{Category: classify.NotFound, Confidence: 0.95}, classify.Busy, nil, `not_found fatal true "" `)
	f(classify.Verdict{Category: classify.NotFound, Confidence: 0.6, Settled: true}, classify.Busy, nil, `not_found fatal false "" `)
}
