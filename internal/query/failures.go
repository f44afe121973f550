package query

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// A Failure is one failed call: a row of the view failures, and an object of the API.
type Failure struct {
	ID         string    `json:"id" ch:"id"`
	Time       time.Time `json:"time" ch:"time"`
	DurationMS *float64  `json:"duration_ms,omitempty" ch:"duration_ms"`
	Problem    string    `json:"problem" ch:"problem"`
	observation.Names
	Caller  string  `json:"caller" ch:"caller"`
	Source  string  `json:"source" ch:"source"`
	Emitter string  `json:"emitter" ch:"emitter"`
	Weight  float64 `json:"weight" ch:"weight"`

	Category    string   `json:"category" ch:"category"`
	Disposition string   `json:"disposition" ch:"disposition"`
	Action      string   `json:"action" ch:"action"`
	Owner       string   `json:"owner" ch:"owner"`
	Hint        string   `json:"hint" ch:"hint"`
	Basis       string   `json:"basis" ch:"basis"`
	Confidence  *float64 `json:"confidence" ch:"confidence"`
	Sure        bool     `json:"sure" ch:"sure"`
	RunnerUp    string   `json:"runner_up,omitempty" ch:"runner_up"`
	// CorrectedBy is person, model or empty.
	CorrectedBy string `json:"corrected_by,omitempty" ch:"corrected_by"`

	Message           string   `json:"message" ch:"message"`
	Template          string   `json:"template" ch:"template"`
	Fingerprint       string   `json:"fingerprint" ch:"fingerprint"`
	Dialect           string   `json:"dialect,omitempty" ch:"dialect"`
	Status            uint16   `json:"status,omitempty" ch:"status"`
	RPCCode           *int64   `json:"rpc_code,omitempty" ch:"rpc_code"`
	RetryAfterSeconds *float64 `json:"retry_after_seconds,omitempty" ch:"retry_after_seconds"`
	RequiredScope     string   `json:"required_scope,omitempty" ch:"required_scope"`
	RequiredAddon     string   `json:"required_addon,omitempty" ch:"required_addon"`
	Fields            string   `json:"fields,omitempty" ch:"fields"`
	IdempotentReplay  bool     `json:"idempotent_replay,omitempty" ch:"idempotent_replay"`

	RequestID string `json:"request_id" ch:"request_id"`
	TraceID   string `json:"trace_id" ch:"trace_id"`
	SpanID    string `json:"span_id" ch:"span_id"`
}

// Doubt qualifies the cause in a few words. It is empty where that is sure, or there is none.
func (f Failure) Doubt() string {
	switch {
	case f.Sure || f.Category == string(classify.Unknown):
		return ""
	case f.CorrectedBy == "model":
		return "a language model's guess"
	case f.RunnerUp == "":
		return "likely"
	}
	return "likely, or else " + f.RunnerUp
}

// FailureID is the id of a row of failures. It starts with the time, so that ids sort by time and
// a failure is found without a search. The cause is no part of it, so a link outlives a correction.
const FailureID = `lower(concat(leftPad(hex(toUnixTimestamp64Micro(time)), 14, '0'),
	leftPad(hex(toUInt32(cityHash64(trace_id, span_id, request_id, caller, tenant, server, tool, message))), 8, '0')))`

var failureColumns = func() string {
	var names []string
	for _, d := range observation.Dimensions {
		names = append(names, d.Name)
	}
	return FailureID + ` AS id, time, duration_ms, problem, ` + strings.Join(names, ", ") + `, caller, source, emitter, weight,
		category, disposition, action, owner, hint, basis, confidence, sure, runner_up, corrected_by,
		message, template, fingerprint, dialect, status, rpc_code, retry_after_seconds, required_scope, required_addon, fields, idempotent_replay,
		request_id, trace_id, span_id`
}()

// ErrNotFound means that an id names nothing that is kept.
var ErrNotFound = errors.New("nothing that is still kept has this id")

var failureID = regexp.MustCompile(`^([0-9a-f]{14})[0-9a-f]{8}$`)

// bucketOf returns the start of the bucket that a failure's id names.
func bucketOf(id string) (time.Time, bool) {
	match := failureID.FindStringSubmatch(id)
	if match == nil {
		return time.Time{}, false
	}
	micros, err := strconv.ParseInt(match[1], 16, 64)
	return time.UnixMicro(micros).Truncate(observation.BucketSeconds * time.Second), err == nil
}

// FailureByID returns one failure, or ErrNotFound.
func FailureByID(ctx context.Context, conn driver.Conn, id string) (Failure, error) {
	var found []Failure
	if bucket, ok := bucketOf(id); ok {
		scope := Scope{Since: bucket, Until: bucket.Add(time.Second), Method: "all"}
		if err := conn.Select(ctx, &found, fmt.Sprintf("SELECT %s FROM %s AND id = %s LIMIT 1", failureColumns, scope.Failures(), Quote(id))); err != nil {
			return Failure{}, err
		}
	}
	if len(found) == 0 {
		return Failure{}, ErrNotFound
	}
	return found[0], nil
}

// A Trail is what the reporters of a failed call saw.
type Trail struct {
	// Hops runs from the outside in. It is empty if the call cannot be told from others among the observations.
	Hops []Hop `json:"hops"`
	// Explanation says how today's rules read the hop that decided, before any correction. It is nil where text is not stored.
	Explanation *classify.Explanation `json:"explanation,omitempty"`
}

// A Hop is one reporter's view of a call.
type Hop struct {
	Source  string `json:"source"`
	Emitter string `json:"emitter"`
	// Role is client, gateway, server, or detail for what only adds evidence.
	Role       string    `json:"role"`
	Signal     string    `json:"signal"`
	SpanID     string    `json:"span_id,omitempty"`
	Start      time.Time `json:"start"`
	DurationMS *float64  `json:"duration_ms,omitempty"`
	// Blind means that a tool's error would have looked like a success to it.
	Blind bool `json:"blind,omitempty"`
	// Category is what its evidence alone says, and ok if it saw no failure.
	Category classify.Category `json:"category"`
	// Decided is true of the hop whose evidence gave the call its cause.
	Decided  bool   `json:"decided,omitempty"`
	Evidence []Fact `json:"evidence,omitempty"`
}

// A Fact is one piece of a hop's evidence, as it was stored: redacted.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
