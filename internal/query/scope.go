package query

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// Filters are what a scope can be narrowed by name: the source, and every dimension but the method.
var Filters = func() (names []string) {
	for _, d := range observation.Dimensions {
		if d.Name != "method" {
			names = append(names, d.Name)
		}
	}
	return append(names, observation.Source.Name)
}()

// A Scope says which calls are meant.
type Scope struct {
	// A zero Since or Until leaves that end open.
	Since, Until time.Time
	// Method is an MCP method, "all", or empty for tools/call and the refusals whose method is not known.
	Method string
	// Names holds, for some of Filters, the names to keep.
	Names map[string][]string
}

// ParseScope reads the parameters since (an hour ago by default), until, method and the filters.
func ParseScope(params url.Values, now time.Time) (Scope, error) {
	scope := Scope{Method: params.Get("method"), Names: map[string][]string{}}
	err := Once(params, "since", "until", "method")
	if err != nil {
		return scope, err
	}
	if scope.Since, err = ParseTime(cmp.Or(params.Get("since"), "1h"), now); err != nil {
		return scope, fmt.Errorf("since: %w", err)
	}
	if until := params.Get("until"); until != "" {
		if scope.Until, err = ParseTime(until, now); err != nil {
			return scope, fmt.Errorf("until: %w", err)
		}
		// At 10:45, "10:30 to 11:00" ends today.
		if clock.MatchString(until) && !scope.Until.After(scope.Since) && scope.Until.AddDate(0, 0, 1).Sub(scope.Since) < 12*time.Hour {
			scope.Until = scope.Until.AddDate(0, 0, 1)
		}
		if !scope.Until.After(scope.Since) {
			return scope, fmt.Errorf("until (%s) is not after since (%s)", scope.Until.Format(time.RFC3339), scope.Since.Format(time.RFC3339))
		}
	}
	for _, filter := range Filters {
		if params.Has(filter) {
			scope.Names[filter] = params[filter]
		}
	}
	return scope, nil
}

// ParseDuration is time.ParseDuration with days and weeks, and without negatives.
func ParseDuration(text string) (time.Duration, error) {
	for suffix, unit := range map[string]time.Duration{"d": 24 * time.Hour, "w": 7 * 24 * time.Hour} {
		if count, ok := strings.CutSuffix(text, suffix); ok {
			if n, err := strconv.ParseFloat(count, 64); err == nil && n >= 0 && n*float64(unit) < math.MaxInt64 {
				return time.Duration(n * float64(unit)), nil
			}
		}
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%.40q is not a length of time, such as 90m, 24h or 30d", text)
	}
	return d, nil
}

// Calls returns the scope's part of the view calls, to stand after FROM and before
// AND or GROUP BY. step is the reader's step in seconds, or 0 for totals.
func (s Scope) Calls(step int) string {
	return fmt.Sprintf("calls(%s, step = %d) WHERE %s", s.Range(), step, s.Where())
}

// Failures is like Calls, for the view failures.
func (s Scope) Failures() string { return fmt.Sprintf("failures(%s) WHERE %s", s.Range(), s.Where()) }

// Outcomes is like Calls, for the view outcomes.
func (s Scope) Outcomes() string { return fmt.Sprintf("outcomes(%s) WHERE %s", s.Range(), s.Where()) }

// Range returns the arguments since and until of a view.
func (s Scope) Range() string {
	w := s.Window()
	return "since = " + w.Since + ", until = " + w.Until
}

// Window returns the scope as SQL.
func (s Scope) Window() Window {
	until := cmp.Or(s.Until, time.Unix(math.MaxUint32, 0))
	return Window{Since: DateTime(s.Since), Until: DateTime(until.Add(time.Second - 1)), Where: s.Where()}
}

// DateTime is t in SQL, kept within what that type holds with a day to spare.
func DateTime(t time.Time) string {
	return fmt.Sprintf("toDateTime(%d)", min(max(t.Unix(), 86400), math.MaxUint32-86400))
}

// Where returns the condition on method and names.
func (s Scope) Where() string {
	conditions := []string{"method = " + Quote(s.Method)}
	switch s.Method {
	case "":
		conditions[0] = "in_scope"
	case "all":
		conditions[0] = "true"
	}
	for _, filter := range Filters {
		if names := s.Names[filter]; len(names) > 0 {
			conditions = append(conditions, Among(filter, names))
		}
	}
	return strings.Join(conditions, " AND ")
}
