package web

import (
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/dashboards"
)

// The axis is in the page and the marks are in the image, so only their geometry ties them together.
func TestMarksStandWhereTheAxisSays(t *testing.T) {
	f := func(kind dashboards.Kind, want string, values ...[]float64) {
		t.Helper()
		var all []*series
		for _, v := range values {
			all = append(all, &series{Series: dashboards.Series{Colour: "#010203"}, values: v})
		}
		svg, err := draw(dashboards.Panel{Kind: kind}, all, linearAxis(4, dashboards.Count))
		if err != nil {
			t.Fatal(err)
		}
		var paths []string
		for _, path := range regexp.MustCompile(`d="([^"]*)"[^>]*rgb\(1,2,3\)`).FindAllSubmatch(svg, -1) {
			paths = append(paths, strings.Join(strings.Fields(string(path[1])), " "))
		}
		if got := strings.Join(paths, "; "); got != want {
			t.Errorf("%v:\n got %s\nwant %s", values, got, want)
		}
	}
	gap := math.NaN()
	f(dashboards.Lines, "M 9 800 L 27 400; M 63 600 L 81 0", []float64{0, 2, gap, 1, 4})
	f(dashboards.Lines, "M 9 600 L 27 600", []float64{1, 1})
	f(dashboards.Bars, "M 2 700 L 16 700 L 16 800 L 2 800 L 2 700; M 2 100 L 16 100 L 16 700 L 2 700 L 2 100", []float64{0.5, gap}, []float64{3, gap})
}
