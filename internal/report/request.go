package report

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Containers often have no zone files.

	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
)

// Path is where a server's UI address serves reports.
const Path = "/api/v1/report"

// Parameters are those that ParseRequest reads.
var Parameters = append([]string{"by", "top", "timezone"}, query.ScopeParameters...)

// Dimensions are what a report can be broken down by.
var Dimensions = slices.Concat(query.Filters, []string{"cause", "owner", byArgument})

// The length of a report's lists.
const (
	DefaultTop = 10
	MaxTop     = 10_000
)

// A Request says which report is wanted.
type Request struct {
	// Scope ends now unless it says otherwise, and starts a day before its end.
	Scope query.Scope
	// Recording says that no more data will come. The scope's open ends are then those of the data.
	Recording bool
	By        string
	Top       int
	// Book, if set, says who corrected each problem.
	Book *correction.Book
	// Now is in the report's time zone.
	Now time.Time
}

// ParseRequest reads the parameters by, top and timezone, and those of a scope.
func ParseRequest(params url.Values, now time.Time) (Request, error) {
	r := Request{By: cmp.Or(params.Get("by"), "server")}
	if !slices.Contains(Dimensions, r.By) {
		return r, fmt.Errorf("by: %.40q is not one of %s", r.By, strings.Join(Dimensions, ", "))
	}
	err := query.Once(params, "by", "timezone", "since")
	if err != nil {
		return r, err
	}
	if r.Top, err = ParseTop(params, DefaultTop); err != nil {
		return r, err
	}
	// "Local" would be the server's zone, which the reader does not know.
	zone, err := time.LoadLocation(params.Get("timezone"))
	if err != nil || zone == time.Local {
		return r, fmt.Errorf("timezone: %.40q is not a name such as UTC or Europe/Madrid", params.Get("timezone"))
	}
	r.Now = now.In(zone)

	scoped := url.Values{}
	maps.Copy(scoped, params)
	scoped.Set("since", cmp.Or(params.Get("since"), time.Time{}.Format(time.RFC3339)))
	if r.Scope, err = query.ParseScope(scoped, r.Now); err != nil {
		return r, err
	}
	if r.Scope.Until.IsZero() && r.Scope.Since.After(now) {
		return r, fmt.Errorf("since (%s) is in the future", r.Scope.Since.Format(time.RFC3339))
	}
	return r, nil
}

// ParseTop reads the parameter top, which is the length of a list.
func ParseTop(params url.Values, byDefault int) (int, error) {
	top, err := strconv.Atoi(cmp.Or(params.Get("top"), strconv.Itoa(byDefault)))
	if err != nil || top < 1 || top > MaxTop {
		return 0, fmt.Errorf("top: %.40q is not a number from 1 to %d", params.Get("top"), MaxTop)
	}
	return top, query.Once(params, "top")
}

func (r Request) during(p Period) query.Scope {
	scope := r.Scope
	scope.Since, scope.Until = p.Since, p.Until
	return scope
}
