package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// SearchPath is where a server's UI address answers searches.
const SearchPath = "/api/v1/failures"

// SearchFilters narrow a search, beyond the filters of its scope.
var SearchFilters = []string{"cause", "problem", "user", "request_id", "trace_id"}

// SearchParameters are those that ParseSearch reads.
var SearchParameters = slices.Concat([]string{"q", "limit", "after"}, SearchFilters, ScopeParameters)

// The limits of a search.
const (
	DefaultLimit = 50
	MaxLimit     = 1000
	maxTextBytes = 2000
	maxTerms     = 100
)

// A Search asks for one page of failures.
type Search struct {
	// Scope's names may include those of SearchFilters.
	Scope Scope
	// Terms must each be in a failure's message, or be one of its names or ids.
	Terms []string
	Limit int
	// afterID is that of the previous page's last failure. Failures alike in everything share
	// an id, so afterCount says how many with that id have been shown.
	afterID    string
	afterCount int
}

// Found is one page of failures, the newest first.
type Found struct {
	Failures []Failure `json:"failures"`
	// Next is the parameter after for the next page, and empty on the last.
	Next string `json:"next,omitempty"`
}

// term is a phrase in quotes, or a word.
var term = regexp.MustCompile(`["“]([^"“”]+)["”]|([^\s\p{Z}]+)`)

// ParseOpenScope is like ParseScope, but without since it leaves the start open.
func ParseOpenScope(params url.Values, now time.Time) (Scope, error) {
	scoped := url.Values{}
	maps.Copy(scoped, params)
	if len(params["since"]) < 2 && params.Get("since") == "" {
		scoped.Set("since", time.Time{}.Format(time.RFC3339))
	}
	return ParseScope(scoped, now)
}

// ParseSearch reads SearchParameters. Without since, a search covers all that is kept.
func ParseSearch(params url.Values, now time.Time) (s Search, err error) {
	if err := Once(params, "q", "limit", "after"); err != nil {
		return s, err
	}
	if s.Scope, err = ParseOpenScope(params, now); err != nil {
		return s, err
	}
	for _, filter := range SearchFilters {
		s.Scope.Names[filter] = params[filter]
	}
	text := strings.ToValidUTF8(params.Get("q"), "\uFFFD")
	for _, match := range term.FindAllStringSubmatch(text, -1) {
		s.Terms = append(s.Terms, match[1]+match[2])
	}
	if len(text) > maxTextBytes || len(s.Terms) > maxTerms {
		return s, fmt.Errorf("q has %d bytes in %d words; the limits are %d and %d", len(text), len(s.Terms), maxTextBytes, maxTerms)
	}
	if s.Limit, err = strconv.Atoi(cmp.Or(params.Get("limit"), strconv.Itoa(DefaultLimit))); err != nil || s.Limit < 1 || s.Limit > MaxLimit {
		return s, fmt.Errorf("limit: %.40q is not a number from 1 to %d", params.Get("limit"), MaxLimit)
	}
	if after := params.Get("after"); after != "" {
		id, count, _ := strings.Cut(after, "-")
		n, err := strconv.ParseUint(count, 10, 31)
		if _, ok := bucketOf(id); !ok || err != nil {
			return s, fmt.Errorf("after: %.40q is not what an earlier page gave as next", after)
		}
		s.afterID, s.afterCount = id, int(n)
	}
	return s, nil
}

// IsWide reports whether the search is for some words or an id. Whoever quotes one wants
// that failure, so it is looked for among benign ones too, and by default in every method.
func (s Search) IsWide() bool {
	return len(s.Terms)+len(s.Scope.Names["request_id"])+len(s.Scope.Names["trace_id"]) > 0
}

// A Searcher finds failures.
type Searcher struct {
	Conn driver.Conn
	// Pseudonym, if not nil, returns a user's name as ingest stores it.
	Pseudonym func(ctx context.Context, user string) (string, error)
}

// Find returns a page of failures.
func (f Searcher) Find(ctx context.Context, s Search) (Found, error) {
	condition, err := f.narrow(ctx, &s)
	if err != nil {
		return Found{}, err
	}
	if s.IsWide() {
		s.Scope.Method = cmp.Or(s.Scope.Method, "all")
	}
	older, page, buckets := "true", "true", []time.Time(nil)
	if bucket, ok := bucketOf(s.afterID); ok {
		older, page, buckets = "bucket < "+DateTime(bucket), "id <= "+Quote(s.afterID), []time.Time{bucket}
	}
	// The table is in the order of its buckets, so this reads only the columns searched, and only until it has a page.
	var newest []time.Time
	if err := f.Conn.QueryRow(ctx, fmt.Sprintf("SELECT groupUniqArray(bucket) FROM (SELECT bucket FROM %s AND %s AND %s ORDER BY bucket DESC LIMIT %d)",
		s.Scope.Failures(), condition, older, s.Limit+1)).Scan(&newest); err != nil {
		return Found{}, err
	}
	found := Found{Failures: []Failure{}}
	if buckets = append(buckets, newest...); len(buckets) == 0 {
		return found, nil
	}
	var list []string
	for _, bucket := range buckets {
		list = append(list, DateTime(bucket))
	}
	s.Scope.keepWithin(slices.MinFunc(buckets, time.Time.Compare), slices.MaxFunc(buckets, time.Time.Compare))
	if err := f.Conn.Select(ctx, &found.Failures, fmt.Sprintf("SELECT %s FROM %s AND %s AND bucket IN (%s) AND %s ORDER BY id DESC, source LIMIT %d OFFSET %d",
		failureColumns, s.Scope.Failures(), condition, strings.Join(list, ", "), page, s.Limit+1, s.afterCount)); err != nil {
		return Found{}, err
	}
	if len(found.Failures) > s.Limit {
		found.Failures = found.Failures[:s.Limit]
		found.Next = s.after(found.Failures)
	}
	return found, nil
}

// keepWithin shortens the scope to the buckets from first to last. A view costs more the longer its range is.
func (s *Scope) keepWithin(first, last time.Time) {
	if first.After(s.Since) {
		s.Since = first
	}
	if end := last.Add(time.Second); s.Until.IsZero() || end.Before(s.Until) {
		s.Until = end
	}
}

func (s Search) after(page []Failure) string {
	last := page[len(page)-1].ID
	count := len(page) - slices.IndexFunc(page, func(f Failure) bool { return f.ID == last })
	if last == s.afterID {
		count += s.afterCount
	}
	return fmt.Sprintf("%s-%d", last, count)
}
