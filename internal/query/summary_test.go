package query

import (
	"encoding/json"
	"reflect"
	"testing"
)

func TestOf(t *testing.T) {
	f := func(want string, counts ...Count) {
		t.Helper()
		var wanted Summary
		if err := json.Unmarshal([]byte(want), &wanted); err != nil {
			t.Fatal(err)
		}
		if got := Of(counts); !reflect.DeepEqual(got, wanted) {
			text, _ := json.Marshal(got)
			t.Errorf("got %s, want %s", text, want)
		}
	}
	f(`{"categories":{}}`)
	// Benign calls are counted, and are neither failures nor in a rate.
	f(`{"calls":150,"failures":20,"retryable":10,"fatal":6,"unknown":4,"benign":50,"sure":13,"likely":3,"failure_rate":0.2,"retryable_rate":0.1,"fatal_rate":0.06,
		"categories":{"timeout":10,"not_found":6,"unknown":4,"handshake":50}}`,
		Count{"ok", "ok", 80, 80, 0}, Count{"timeout", "retryable", 10, 10, 10}, Count{"not_found", "fatal", 6, 6, 3},
		Count{"unknown", "unknown", 4, 4, 0}, Count{"handshake", "benign", 50, 50, 0})
	// A failures-only source has no rate, and an unknown cause may still say whether to retry.
	f(`{"calls":5,"failures":5,"retryable":2,"unknown":3,"categories":{"unknown":5}}`,
		Count{"unknown", "retryable", 2, 0, 0}, Count{"unknown", "unknown", 3, 0, 0})
	// Sampling makes fractions. The total is that of the rounded parts, and the rates are not rounded.
	f(`{"calls":8,"failures":5,"retryable":2,"fatal":3,"sure":5,"failure_rate":0.625,"retryable_rate":0.1875,"fatal_rate":0.4375,"categories":{"busy":2,"conflict":3}}`,
		Count{"ok", "ok", 3, 3, 0}, Count{"busy", "retryable", 1.5, 1.5, 1.5}, Count{"conflict", "fatal", 2.5, 3.5, 2.5})
}

func TestOutcomesAddUpToTheFailures(t *testing.T) {
	f := func(verdicts map[string]float64, failures int64, expired bool, want Outcomes, reasons map[string]int64) {
		t.Helper()
		if got := (fateRow{Verdicts: verdicts}).fate(failures, expired); got.Outcomes != want || !reflect.DeepEqual(got.UnjudgedReasons, reasons) {
			t.Errorf("%v of %d: got %+v", verdicts, failures, got)
		}
	}
	f(map[string]float64{"recovered": 3, "waiting": 4}, 5, false, Outcomes{Recovered: 3, Unjudged: 2}, map[string]int64{"waiting": 2})
	f(map[string]float64{"gave_up": 1, "sampled": 3}, 5, false, Outcomes{GaveUp: 1, Unjudged: 4}, map[string]int64{"sampled": 4})
	f(map[string]float64{"gave_up": 1, "sampled": 3}, 50, true, Outcomes{GaveUp: 1, Unjudged: 49}, map[string]int64{"sampled": 3, NoDetail: 46})
	f(map[string]float64{"not_retried": 2}, 0, false, Outcomes{}, map[string]int64{})
}
