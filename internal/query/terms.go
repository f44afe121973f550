package query

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// narrow returns the condition of a search's terms and own filters, and shortens its scope to where their ids occur.
//
// Reading every failure's request id, trace id and caller costs twice as much as reading its
// message. So the index is asked first, and those columns are read only if they hold a term.
func (f Searcher) narrow(ctx context.Context, s *Search) (string, error) {
	names := s.Scope.Names
	users, err := f.asStored(ctx, names["user"]...)
	if err != nil {
		return "", err
	}
	var traces []string
	for _, id := range names["trace_id"] {
		traces = append(traces, cmp.Or(traceIn(id), id))
	}
	conditions := []string{
		Among("category", names["cause"]), OfProblems(names["problem"]), Among("caller", users), Among("request_id", names["request_id"]), Among("trace_id", traces),
	}
	if !s.IsWide() && len(names["cause"])+len(names["problem"]) == 0 {
		conditions = append(conditions, Failed)
	}
	if ids := slices.Concat(names["request_id"], traces); len(ids) > 0 && !slices.Contains(ids, "") {
		if found, err := f.locate(ctx, &s.Scope, ids...); err != nil || !found {
			return "false", err
		}
	}
	for _, term := range s.Terms {
		condition, err := f.matches(ctx, &s.Scope, term)
		if err != nil {
			return "", err
		}
		conditions = append(conditions, condition)
	}
	return strings.Join(conditions, " AND "), nil
}

// OfProblems is the condition that a failure has one of these problem ids or fingerprints. With none, it is always true.
func OfProblems(ids []string) string {
	return "(" + Among("problem", ids) + " OR " + Among("fingerprint", ids) + ")"
}

var (
	shortID = regexp.MustCompile(`^[0-9a-f]{16}$`)
	status  = regexp.MustCompile(`^[1-5]\d\d$`)
	// traceID also matches a traceparent header, and an id written as a UUID, once their hyphens are gone.
	traceID = regexp.MustCompile(`^(?:([0-9a-f]{32})|00([0-9a-f]{32})[0-9a-f]{18})$`)
	ascii   = regexp.MustCompile(`^[[:ascii:]]*$`)
)

// traceIn returns nothing if the text is no trace id.
func traceIn(text string) string {
	if match := traceID.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(text, "-", ""))); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// matches returns the condition of one term.
func (f Searcher) matches(ctx context.Context, scope *Scope, term string) (string, error) {
	position := "positionCaseInsensitive"
	if !ascii.MatchString(term) {
		position += "UTF8" // It is slower.
	}
	users, err := f.asStored(ctx, term)
	if err != nil {
		return "", err
	}
	text := Quote(term)
	either := []string{position + "(message, " + text + ") > 0", "server = " + text, "tool = " + text, "category = " + text, Among("tenant", users)}
	if status.MatchString(term) {
		either = append(either, "status = "+term)
	}
	if id := strings.ToLower(term); shortID.MatchString(id) {
		either = append(either, OfProblems([]string{id}), "span_id = "+Quote(id))
	}
	if trace := traceIn(term); trace != "" || looksLikeID(term, 12) {
		if found, err := f.locate(ctx, scope, term, cmp.Or(trace, term)); err != nil || found {
			return "(request_id = " + text + " OR trace_id = " + Quote(cmp.Or(trace, term)) + ")", err
		}
	}
	var isUser, isRequest bool
	err = f.Conn.QueryRow(ctx, fmt.Sprintf(`SELECT
		toBool(ifNull((SELECT 1 FROM %[1]s AND %[2]s LIMIT 1), 0)), toBool(ifNull((SELECT 1 FROM %[3]s AND request_id = %[4]s LIMIT 1), 0))`,
		storedWith(users...), Among("caller", users), storedWith(term), text)).Scan(&isUser, &isRequest)
	if isUser && looksLikeID(term, 6) {
		return Among("caller", users), err
	}
	if isUser {
		either = append(either, Among("caller", users))
	}
	if isRequest {
		either = append(either, "request_id = "+text)
	}
	return "(" + strings.Join(either, " OR ") + ")", err
}

// looksLikeID reports a term that is not somebody's id by chance. If it is one, it means that id, and messages are not searched.
func looksLikeID(term string, length int) bool {
	return len(term) >= length && strings.ContainsAny(term, "0123456789@")
}

// storedWith stands after FROM, for the stored rows that have one of these as their request id, caller or trace id
// in capitals. Replaced rows are among them, so it can only tell where not to look. The array is the table's index.
func storedWith(ids ...string) string {
	return "failure_versions WHERE hasAny([request_id, caller, hex(trace_id)], [" + QuoteAll(ids) + "])"
}

// locate shortens a scope to the time in which any of these is a request id or a trace id, and reports whether there is one.
func (f Searcher) locate(ctx context.Context, scope *Scope, ids ...string) (found bool, err error) {
	var capitals []string
	for _, id := range ids {
		capitals = append(capitals, strings.ToUpper(id))
	}
	var first, last time.Time
	err = f.Conn.QueryRow(ctx, fmt.Sprintf("SELECT toBool(count() > 0), min(bucket), max(bucket) FROM %s AND (%s OR %s)",
		storedWith(slices.Concat(ids, capitals)...), Among("request_id", ids), Among("hex(trace_id)", capitals))).Scan(&found, &first, &last)
	if found {
		scope.keepWithin(first, last)
	}
	return found, err
}

// asStored returns the users' names and their pseudonyms.
func (f Searcher) asStored(ctx context.Context, users ...string) ([]string, error) {
	stored := slices.Clone(users)
	for i := 0; i < len(users) && f.Pseudonym != nil; i++ {
		pseudonym, err := f.Pseudonym(ctx, users[i])
		if err != nil {
			return nil, err
		}
		stored = append(stored, pseudonym)
	}
	return slices.Compact(stored), nil
}
