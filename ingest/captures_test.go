package ingest_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

// shownByCapture returns the tool calls that a capture's spans show, and their causes.
// A failure whose cause they hide must be unknown, not a guess.
func shownByCapture(t *testing.T, dir string) (calls int64, causes map[classify.Category]int64) {
	text, err := os.ReadFile(filepath.Join(dir, "truth.json"))
	stacktest.Must(t, err)
	var truth struct {
		Calls []struct {
			Method    string
			Category  classify.Category
			Visible   bool
			SpansShow string `json:"spans_show"`
		}
	}
	stacktest.Must(t, json.Unmarshal(text, &truth))
	causes = map[classify.Category]int64{}
	for _, c := range truth.Calls {
		if c.Method != "tools/call" || c.SpansShow == "nothing" {
			continue
		}
		calls++
		if c.SpansShow == "failed" && c.Visible {
			causes[c.Category]++
		} else if c.SpansShow == "failed" {
			causes[classify.Unknown]++
		}
	}
	return calls, causes
}

func TestCapturesOfRealEmitters(t *testing.T) {
	captures, _ := filepath.Glob("testdata/captures/*/traces.jsonl")
	if len(captures) == 0 {
		t.Fatal("no captures")
	}
	for _, capture := range captures {
		dir := filepath.Dir(capture)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			calls, causes := shownByCapture(t, dir)
			check := func(form string, s *stacktest.Stack) {
				if got := s.Summary(query.Scope{}); got.Calls != calls || !reflect.DeepEqual(got.Categories, causes) {
					t.Errorf("%s: %d calls %v, want %d %v", form, got.Calls, got.Categories, calls, causes)
				}
			}
			sendFiles := func(s *stacktest.Stack, files ...string) {
				u := client.Uploader{Target: s.Receiver.Accept, Problem: func(err error) { t.Error(err) }}
				for _, file := range files {
					stacktest.Must(t, u.File(t.Context(), file))
				}
			}

			s := stacktest.Start(t)
			text, err := os.ReadFile(capture)
			stacktest.Must(t, err)
			lines := slices.Collect(strings.Lines(string(text)))
			rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), reflect.Swapper(lines))
			for i, line := range lines {
				s.Send(ingest.TracesJSON, line)
				if i == len(lines)/2 {
					s.Settle() // What follows is late.
				}
			}
			check("shuffled", s)
			sendFiles(s, capture)
			check("sent again", s)

			if protobufs, _ := filepath.Glob(filepath.Join(dir, "*.pb")); len(protobufs) > 0 {
				s := stacktest.Start(t)
				sendFiles(s, protobufs...)
				check("protobuf", s)
			}
		})
	}
}
