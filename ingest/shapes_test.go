package ingest_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// A shape is what one emitter sends, and the counts that it must give. testdata/README.md describes the folders.
type shape struct {
	name  string
	files []string

	Flags          []string
	Calls, Failed  *int64
	FailedByServer map[string]int64 `json:"failed_by_server"`
	AtLeast        stacktest.Causes `json:"at_least"`
	Blind          *bool
}

func shapes(t *testing.T) (all []shape) {
	wants, _ := filepath.Glob("testdata/*/*/want.json")
	for _, want := range wants {
		s := shape{name: filepath.Base(filepath.Dir(want))}
		s.files, _ = filepath.Glob(filepath.Join(filepath.Dir(want), "input*"))
		text, err := os.ReadFile(want)
		stacktest.Must(t, err)
		stacktest.Must(t, json.Unmarshal(text, &s))
		all = append(all, s)
	}
	if len(all) == 0 {
		t.Fatal("no shapes")
	}
	return all
}

func (s shape) method() string {
	if at := slices.Index(s.Flags, "--method"); at >= 0 {
		return s.Flags[at+1]
	}
	return ""
}

// counts are a report's figures. Failures include the benign.
type counts struct {
	calls, failed, unread int64
	byServer              map[string]int64
	causes                stacktest.Causes
	blind                 bool
}

func (s shape) differences(got counts) (wrong []string) {
	differs := func(what string, got, want any) {
		wrong = append(wrong, fmt.Sprintf("%s %v, want %v", what, got, want))
	}
	if s.Calls != nil && got.calls != *s.Calls {
		differs("calls", got.calls, *s.Calls)
	}
	if s.Failed != nil && got.failed != *s.Failed {
		differs("failed", got.failed, *s.Failed)
	}
	if s.FailedByServer != nil && !maps.Equal(got.byServer, s.FailedByServer) {
		differs("by server", got.byServer, s.FailedByServer)
	}
	if s.Blind != nil && got.blind != *s.Blind {
		differs("blind", got.blind, *s.Blind)
	}
	for category, least := range s.AtLeast {
		if got.causes[category] < least {
			differs(string(category)+" among", got.causes, least)
		}
	}
	return wrong
}

func upload(t *testing.T, target client.Target, files ...string) {
	t.Helper()
	u := client.Uploader{Target: target, Problem: func(err error) { t.Error(err) }}
	for _, file := range files {
		stacktest.Must(t, u.File(t.Context(), file))
	}
}

func TestShapesThroughTheStore(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	all := shapes(t)
	for _, shape := range all {
		upload(t, func(ctx context.Context, r ingest.Request) (ingest.Result, error) {
			r.Sender = "_" + shape.name
			return s.Receiver.Accept(ctx, r)
		}, shape.files...)
	}
	s.Settle()
	var rows []struct {
		Sender, Method, Server, Category string
		InScope, Blind                   bool
		Calls                            int64
	}
	stacktest.Must(t, s.Store.Conn.Select(t.Context(), &rows, `
		SELECT splitByChar('/', source)[1] AS Sender, method AS Method, server AS Server, category AS Category,
			toBool(in_scope) AS InScope, toBool(`+query.Blind+`) AS Blind, toInt64(sum(calls)) AS Calls
		FROM `+query.Scope{Method: "all"}.Calls(0)+` GROUP BY ALL`))
	for _, shape := range all {
		got := counts{causes: stacktest.Causes{}, byServer: map[string]int64{}}
		for _, row := range rows {
			if row.Sender != "_"+shape.name || row.Method != shape.method() && (shape.method() != "" || !row.InScope) {
				continue
			}
			if got.calls, got.blind = got.calls+row.Calls, got.blind || row.Blind; row.Category != "ok" {
				got.failed += row.Calls
				got.byServer[row.Server] += row.Calls
				got.causes[classify.Category(row.Category)] += row.Calls
			}
		}
		if wrong := shape.differences(got); wrong != nil {
			t.Errorf("%s: %q", shape.name, wrong)
		}
	}
}

var classifier = sync.OnceValue(func() *classify.Classifier {
	c := classify.BuiltIn()
	return c
})

// observe reads without a queue or a store.
func observe(config ingest.Config, send func(client.Target)) (all []observation.Observation) {
	inspector := ingest.NewInspector(config)
	inspector.Observed = func(more []observation.Observation) { all = append(all, more...) }
	send(inspector.Accept)
	return all
}

func byEvidence(o *observation.Observation, names *observation.Names) calls.Cause {
	failure, _ := observation.ParseFailure(o.Failure)
	return calls.Cause{Verdict: classifier().Classify(o.Situate(failure.Evidence, names))}
}

// assemble calls each for every call, trace by trace.
func assemble(observations []observation.Observation, judge calls.Judge, each func(*calls.Call)) {
	traces := map[uint64][]observation.Observation{}
	for _, o := range observations {
		traces[o.Trace] = append(traces[o.Trace], o)
	}
	var strays calls.Strays
	for _, trace := range traces {
		strays.Add(trace)
	}
	strays.Match()
	assembler := calls.Assembler{Judge: judge}
	for _, trace := range traces {
		for _, c := range assembler.Assemble(strays.Rehome(trace)) {
			each(&c)
		}
	}
}

// count does in memory what settling and the views do, but for matching lines without ids to spans.
func count(observations []observation.Observation, method string, judge calls.Judge) counts {
	proven := map[string]bool{}
	for _, o := range observations {
		if o.Labels.Traits.Has(observation.ToolError) {
			proven[o.Labels.Voice()] = true
		}
	}
	n := counts{byServer: map[string]int64{}, causes: stacktest.Causes{}}
	assemble(observations, judge, func(c *calls.Call) {
		if c.Unread {
			n.unread++
		}
		inScope := c.Method == cmp.Or(method, "tools/call") || method == "" && c.Method == "" && c.Cause != nil
		if !c.Counted || !inScope {
			return
		}
		if n.calls++; c.Cause != nil {
			n.failed++
			n.byServer[c.Server]++
			n.causes[c.Cause.Category]++
		} else if c.Blind || c.Unproven && !slices.ContainsFunc(strings.Split(c.Awaits(), "\t"), func(voice string) bool { return proven[voice] }) {
			n.blind = true
		}
	})
	return n
}

func (s shape) count(t *testing.T, config ingest.Config) counts {
	return count(observe(config, func(target client.Target) { upload(t, target, s.files...) }), s.method(), byEvidence)
}

func TestShapes(t *testing.T) {
	t.Parallel()
	for _, s := range shapes(t) {
		got := s.count(t, ingest.Config{})
		if wrong := s.differences(got); wrong != nil || got.unread > 0 {
			t.Errorf("%s: %q, and %d records not understood", s.name, wrong, got.unread)
		}
	}
}

// Without its profile, an emitter stands for one that nobody has seen yet.
func TestShapesWithoutProfiles(t *testing.T) {
	t.Parallel()
	// What keys do not tell: that two spans are one call under two names, that a backend is missing from a list, that some errors are hidden.
	needProfile := regexp.MustCompile(`litellm|fastmcp|fan-out|openllmetry|toolhive|gemini-cli$|-tap$`)
	for _, s := range shapes(t) {
		got := s.count(t, ingest.Config{Config: emitter.Config{NoBuiltIn: true}})
		if wrong := s.differences(got); wrong != nil && !needProfile.MatchString(s.name) {
			t.Errorf("%s: %q", s.name, wrong)
		} else if got.failed == 0 && got.unread == 0 && !got.blind {
			t.Errorf("%s: a clean zero", s.name)
		}
	}
}
