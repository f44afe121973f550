package client_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

// send writes and uploads files, given as names and contents in turn. It returns how many
// different observations they made, and the problems.
func send(t *testing.T, files ...string) (distinct int, problems string) {
	t.Chdir(t.TempDir())
	identities := map[[3]uint64]bool{}
	inspector := ingest.NewInspector(ingest.Config{})
	inspector.Observed = func(all []observation.Observation) {
		for _, o := range all {
			identities[[3]uint64{o.Trace, o.Span, o.Origin}] = true
		}
	}
	u := client.Uploader{Target: inspector.Accept, Problem: func(err error) { problems += err.Error() + "\n" }}
	for i := 0; i < len(files); i += 2 {
		content := []byte(files[i+1])
		if filepath.Ext(files[i]) == ".gz" {
			var zipped bytes.Buffer
			w := gzip.NewWriter(&zipped)
			_, _ = w.Write(content)
			_ = w.Close()
			content = zipped.Bytes()
		}
		if err := os.WriteFile(files[i], content, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := u.File(t.Context(), files[i]); err != nil {
			problems += err.Error()
		}
	}
	return len(identities), problems
}

func TestWhichRecordsAreTheSameCall(t *testing.T) {
	f := func(name string, want int, files ...string) {
		t.Helper()
		if got, problems := send(t, files...); got != want || problems != "" {
			t.Errorf("%s: got %d calls, want %d; %s", name, got, want, problems)
		}
	}
	const timed, untimed = `{"time":"2026-12-01T12:00:00Z","http_status":429}`, `{"http_status":429}`
	f("twice in a file", 2, "a", timed+timed)
	f("the file again", 2, "a", untimed+untimed, "a", untimed+untimed)
	f("in another layout", 1, "a", timed, "b.gz", "[\n{\"http_status\": 429,\n\"time\": \"2026-12-01T12:00:00Z\"}]")
	f("at a Unix time", 1, "a", `{"time":1796126400,"error":"x"}`, "b", `{"time":1796126400,"error":"x"}`)
	f("without a time, in two files", 2, "a", untimed, "b", untimed)
	f("unless they have an id", 1, "a", `{"id":"x","error":"x"}`, "b", `{"id":"x","error":"x"}`)
	f("a log's id is the request's", 2, "a", `{"id":1,"tool_name":"a","ok":true}{"id":1,"tool_name":"b","ok":true}`)
	f("rows", 2, "a.csv", "tool,http_status\na,429\na,429\n", "a.csv", "tool;http_status\na;429\n")
	f("protobuf", 1, "a.pb.gz", string(workload.Protobuf(workload.ToolCall(1, 1, "find", time.Now()))))
	f("more than a request holds", 3000, "a", strings.Repeat(fmt.Sprintf(`{"http_status":200,"note":"%400d"}`, 0), 3000))
}

func TestProblemsNameTheLineAndSpareTheRest(t *testing.T) {
	f := func(content string, want int, problem string) {
		t.Helper()
		if got, problems := send(t, "a", content); got != want || !strings.Contains(problems, problem) {
			t.Errorf("%q: got %d calls and %q, want %d and %q", content, got, problems, want, problem)
		}
	}
	const good = `{"http_status":429}` + "\n"
	f(good+`{"error":"cut`+"\n"+good, 2, "a: line 2: not valid JSON")
	f(`tus":429}`+"\n"+good, 1, "line 1: not a JSON object; is its start cut off?")
	f(good+"\n"+`{"tool_name":"a","ok":true,"timestamp":"01/02/2026"}`, 1, `line 3: timestamp is "01/02/2026"`)
	f("tool,error\na,one, two\nb,x\n", 1, "line 2: the row has 3 cells")
	f("Dear all,\nsee you soon.\n", 0, "nothing here is a line of a log")
	spans := func(id string) string {
		return `{"resourceSpans":[{"scopeSpans":[{"spans":[{"name":"tools/call a","traceId":"` + strings.Repeat("a", 32) + `","spanId":"` + id + `","startTimeUnixNano":"1796126400000000000"}]}]}]}` + "\n"
	}
	f(spans(strings.Repeat("b", 16))+spans("xyz"), 1, "a: line 2: not valid OTLP/JSON")
}
