package chart

import (
	"testing"

	"github.com/mcp-faultline/faultline/dashboards"
)

func TestNumber(t *testing.T) {
	f := func(value float64, unit dashboards.Unit, want string) {
		t.Helper()
		if got := Number(value, unit); got != want {
			t.Errorf("%v: got %q, want %q", value, got, want)
		}
	}
	f(0, dashboards.Share, "0%")
	f(0.00001, dashboards.Share, "<0.01%")
	f(0.0026, dashboards.Share, "0.26%")
	f(0.026, dashboards.Share, "2.6%")
	f(0.99999, dashboards.Share, ">99.9%")
	f(1, dashboards.Share, "100%")
	f(14.4, dashboards.Share, "1,440%")
	f(1234567.6, dashboards.Count, "1,234,568")
	f(10, dashboards.Milliseconds, "10 ms")
	f(1500, dashboards.Milliseconds, "1.5 s")
	f(0, dashboards.Seconds, "0 s")
	f(5400, dashboards.Seconds, "1.5 h")
}

func TestAnAxisHoldsItsValues(t *testing.T) {
	for value := 0.0001; value < 1e10; value *= 1.7 {
		for _, a := range []axis{linearAxis(value, dashboards.Count), linearAxis(value, dashboards.Share), logarithmicAxis(value, value)} {
			if h := a.height(value); h < 0 || h > 1 || len(a.levels) > 7 {
				t.Errorf("%v is at %v among %v", value, h, a.levels)
			}
		}
	}
}
