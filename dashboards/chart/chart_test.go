package chart

import (
	"html/template"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
)

// found joins the first group of each match in a drawing.
func found(t *testing.T, draw func() (template.HTML, error), pattern string) string {
	t.Helper()
	html, err := draw()
	if err != nil {
		t.Fatal(err)
	}
	var groups []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(html), -1) {
		groups = append(groups, match[1])
	}
	return strings.Join(groups, "; ")
}

// The axis is text and the shapes are SVG, so only their geometry ties them together.
func TestShapesStandWhereTheAxisSays(t *testing.T) {
	f := func(kind dashboards.Kind, want string, values ...[]float64) {
		t.Helper()
		c := Chart{Kind: kind, Unit: dashboards.Count, Step: time.Minute, Periods: make([]Period, len(values[0]))}
		for _, v := range values {
			c.Series = append(c.Series, Series{Values: v})
		}
		if got := found(t, c.HTML, `<span>(\d+)</span>`) + ": " + found(t, c.HTML, ` d="([^"]*)"`); got != want {
			t.Errorf("%v:\n got %s\nwant %s", values, got, want)
		}
	}
	gap := math.NaN()
	f(dashboards.Lines, "4; 3; 2; 1; 0: M0.5 100h0L1.5 50M3.5 75h0L4.5 0", []float64{0, 2, gap, 1, 4})
	f(dashboards.Lines, "2; 1; 0: M1.5 50h0", []float64{gap, 1, gap})
	f(dashboards.Bars, "4; 3; 2; 1; 0: M0.1 100V87.5h.8V100z; M0.1 87.5V12.5h.8V87.5z", []float64{0.5, gap}, []float64{3, gap})
}

func TestTicksAreRoundInTheReadersZone(t *testing.T) {
	f := func(step time.Duration, periods int, want string) {
		t.Helper()
		c, start := Chart{Step: step}, time.Date(2026, 3, 10, 9, 0, 0, 0, time.FixedZone("India", 19800))
		for i := range periods {
			c.Periods = append(c.Periods, Period{Start: start.Add(time.Duration(i) * step)})
		}
		if got := found(t, c.HTML, `<time>(.*?)</time>`); got != want {
			t.Errorf("%d of %v: got %s, want %s", periods, step, got, want)
		}
	}
	f(5*time.Second, 3, "09:00:00; 09:00:05; 09:00:10")
	f(time.Minute, 61, "09:00; 09:15; 09:30; 09:45; 10:00")
	f(time.Hour, 24, "12:00; 16:00; 20:00; 00:00; 04:00; 08:00")
	f(time.Hour, 96, "Mar 11; Mar 12; Mar 13; Mar 14")
	f(day, 30, "Mar 10; Mar 15; Mar 20; Mar 25; Mar 30; Apr 4")
	f(7*day, 60, "Mar 2026; May 2026; Jul 2026; Oct 2026; Dec 2026; Feb 2027")
}

func TestARankingStacksItsPartsAndKeepsNamesAsText(t *testing.T) {
	retryable, fatal := dashboards.SeriesOf("retryable"), dashboards.SeriesOf("fatal")
	r := Ranking{Rows: []Row{{Name: "<b>", Parts: []Part{{retryable, 1500}, {fatal, 500}}}, {Name: "b", Parts: []Part{{retryable, 7}}}}}
	for pattern, want := range map[string]string{
		`viewBox="0 0 (\d+)`: "2000; 2000", ` x="(\d+)"`: "0; 1500; 0", `<b>(.*?)</b>`: "2,000; 7",
		`title=".*?">(.*?)<`: "&lt;b&gt;; b", `</i><span>(\w+)`: "retryable; fatal",
	} {
		if got := found(t, r.HTML, pattern); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}
