package classify

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEssentialKeepsTheCauseAndDropsTheRest(t *testing.T) {
	f := func(e Evidence, want Category) {
		t.Helper()
		kept := e.Essential()
		text := kept.Response + kept.Error
		if len(text) > MaxEvidenceBytes || strings.Contains(text, "PRIVATE") || !utf8.ValidString(text) {
			t.Errorf("kept %d bytes: %.300s", len(text), text)
		}
		if json.Valid([]byte(e.Response)) && kept.Response != "" && !json.Valid([]byte(kept.Response)) {
			t.Errorf("no longer JSON: %.300s", kept.Response)
		}
		if before, after := BuiltIn().Classify(e), BuiltIn().Classify(kept); before.Category != want || !reflect.DeepEqual(before, after) {
			t.Errorf("got %+v, then %+v; want %s", before, after, want)
		}
	}
	frames := strings.Repeat("  File \"/app/ñandú.py\", line 3, in run\n    step()\n", 5000)
	f(Evidence{Error: "Traceback (most recent call last):\n" + frames + "ConnectionRefusedError: nobody home"}, Unavailable)
	f(Evidence{Response: toolResult("Traceback (most recent call last):\n"+frames+"TimeoutError", true), Error: strings.Repeat("é", 20000)}, Timeout)
	f(Evidence{Response: toolResult(`{"trace":`+quote(frames)+`,"status":402}`, true)}, PaymentRequired)
	f(Evidence{Response: `{"content":[{"type":"image","data":"PRIVATE","mimeType":"image/png"},{"type":"text","text":"Button not found"}],"isError":true}`}, NotFound)
	f(Evidence{Response: "data: " + toolResult("PRIVATE", false) + "\n\ndata: " + toolResult("Slow down", true) + "\n\n"}, RateLimited)
	f(Evidence{Response: toolResult("PRIVATE", false), Error: "Request timed out"}, Timeout)
	f(Evidence{Response: toolResult("PRIVATE", false)}, OK)
	f(Evidence{Response: `{"data":{"me":"PRIVATE"},"errors":[{"message":"Throttled"}]}`, Failed: true}, RateLimited)
	f(Evidence{Response: `{"errors":[` + strings.Repeat(`{"field":"a","message":"Required"},`, 3000) + `{}]}`}, InvalidArguments)
	f(Evidence{Response: strings.Repeat("[", 1<<20), HTTPStatus: 502}, UpstreamError)
}

func FuzzClassify(f *testing.F) {
	for _, text := range typicalFailures {
		f.Add(text, toolResult(text, true), 200)
	}
	f.Add("Traceback (most recent call last):\n  File \"a\"\nKeyError: 'x'", "<html><title>502 Bad Gateway</title>", 0)
	f.Add("请30秒后重试 retry after Mon, 06 May 2030 07:00:11 GMT", "event: error\ndata: {'a': [1, (2)]}", 429)
	f.Add("Limit 5, Requested 9. isn’t «x» -----BEGIN A", `[{"jsonrpc":"2.0","error":{"code":0}}]`, 401)
	f.Fuzz(checkAnyEvidence)
}

func checkAnyEvidence(t *testing.T, text, response string, status int) {
	e := Evidence{Error: text, Response: response, HTTPStatus: status, Headers: map[string]string{"Retry-After": text, "WWW-Authenticate": response}}
	v := BuiltIn().Classify(e)
	if (v.Category == OK) != e.Succeeded() || len(v.Message) > MaxMessageBytes || !utf8.ValidString(v.Message+v.Template) {
		t.Fatalf("got %+v", v)
	}
	if _, err := json.Marshal(v); err != nil {
		t.Fatal(err)
	}
	if again := BuiltIn().Explain(e.Essential()).Verdict; !reflect.DeepEqual(v, again) {
		t.Fatalf("got %+v, and from the essential part %+v", v, again)
	}
}

func TestJumbledEvidenceGetsASoundVerdict(t *testing.T) {
	pieces := []string{
		"{", "}", "[", "]", "(", ")", `"`, "'", "`", `\`, ":", ",", " ", " ", "\n", "\n\n", "  ", ".", "-", "=", "’", "“", "”", "。", "秒后", "\xff", "é", "t", "can", "not", "tool",
		`"error":`, `"code":`, `"path":`, `"message":`, `"jsonrpc":"2.0",`, `"result":`, `"content":`, `"isError":true`, `"errors":`, `"data":`, `"mimeType"`, `"requiredScope":`,
		"429", "status", "-32602", "retry after", "Mon, ", "1m30s", "2030-05-06T07:00:40Z", "Limit 5", "Requested", "data: ", "event: error", "<html>", "<Error>", "</",
		"MCP error ", "Error: ", "Traceback (most recent call last):", " validation error for ", "a_b", "A_KEY", "a.B", "tools.1", "://", "timed out",
	}
	source := rand.New(rand.NewPCG(3, 4))
	jumble := func() string {
		var s strings.Builder
		for range source.IntN(12) {
			s.WriteString(pieces[source.IntN(len(pieces))])
		}
		return s.String()
	}
	for range 5000 {
		checkAnyEvidence(t, jumble(), jumble(), []int{0, 200, 429}[source.IntN(3)])
	}
}
