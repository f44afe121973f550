package classify

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func quote(s string) string {
	encoded, _ := json.Marshal(s)
	return string(encoded)
}

func toolResult(text string, isError bool) string {
	flag := ""
	if isError {
		flag = `,"isError":true`
	}
	return `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":` + quote(text) + `}]` + flag + `}}`
}

func TestSuccessIsToldFromFailureByForm(t *testing.T) {
	f := func(status int, response string, want Category) {
		t.Helper()
		e := Evidence{HTTPStatus: status, Response: response}
		if got := BuiltIn().Classify(e).Category; got != want || e.Succeeded() != (want == OK) {
			t.Errorf("%d %s: got %s and Succeeded %v, want %s", status, response, got, e.Succeeded(), want)
		}
	}
	f(0, "", OK)
	f(202, "Accepted", OK)
	f(304, "", OK)
	f(200, toolResult("Error: disk full\nInfo: cleaned up\n", false), OK)
	f(200, toolResult("grep found: 503 Service Unavailable", false), OK)
	f(200, toolResult(`{"id":"job-1","status":"failed","error":"timed out"}`, false), OK)
	f(200, toolResult(`{"success":false,"passed":3,"failed":1}`, false), OK)
	f(200, `{"jsonrpc":"2.0","id":1,"result":{}}`, OK)
	f(200, `{"data":{"user":{"id":1}},"errors":[{"message":"avatar not found"}]}`, OK)
	f(0, `{"id":3,"title":"Timeouts explained"}`, OK)
	f(0, `{"code":200,"message":"ok"}`, OK)
	f(200, "event: message\ndata: "+toolResult("fine", false)+"\n\n", OK)
	f(200, toolResult("Error handling in Go: a guide", false), OK)
	f(200, toolResult("Error rates fell: 3%", false), OK)
	f(200, toolResult(`{"lastRun":{"error":"timed out"}}`, false), OK)
	f(0, `{"job":{"id":7,"error":"timed out"}}`, OK)
	f(0, `{"address":{"zipCode":"10115","details":"second floor"}}`, OK)
	f(0, `{"retCode":0,"retMsg":"OK","result":{}}`, OK)
	f(0, `{"status":"1","info":"OK","infocode":"10000","places":[1]}`, OK)
	f(200, `{"status_code":20000,"status_message":"Ok.","cost":0}`, OK)
	f(200, `{"id":"check-1","link":"a","status":404,"message":"Not Found"}`, OK)
	f(0, `{"requests":90,"error_count":3}`, OK)
	f(200, `{"theme":"dark","errorColour":"red"}`, OK)
	f(200, `{"success":0,"skipped":4,"message":"Nothing to import"}`, OK)
	f(0, `{"city":"Oslo","info":"Capital of Norway"}`, OK)
	f(200, toolResult(`{"result":"fail","reason":"coverage is under 80%"}`, false), OK)
	f(0, `{"info":{"title":"Shop"},"paths":{}}`, OK)

	f(200, toolResult("Error: no such shelf", false), NotFound)
	f(200, toolResult(`{"ok":false,"error":"channel_not_found"}`, false), NotFound)
	f(200, toolResult(`{"status":"error","message":"query timed out"}`, false), Timeout)
	f(200, `{"data":{"user":null},"errors":[{"message":"No way","extensions":{"code":"FORBIDDEN"}}]}`, PermissionDenied)
	f(0, `{"detail":"Not authenticated"}`, Unauthenticated)
	f(0, `{'error': 'rate_limited'}`, RateLimited)
	f(200, toolResult("Error fetching the shelf: connection refused", false), Unavailable)
	f(200, toolResult("❌ Failed to save: disk full", false), InternalError)
	f(200, toolResult("Database error: no such table: parcels", false), NotFound)
	f(0, `{"status":"error","toolUseId":"t1","content":[{"text":"The connection was closed"}]}`, ConnectionLost)
	f(0, `{"status":{"error_code":7,"error_message":"Monthly limit reached"}}`, QuotaExhausted)
	f(0, `{"response":{"status":403},"request":{"body":"timed out"}}`, PermissionDenied)
	f(200, `{"status_code":40210,"status_message":"Insufficient funds","cost":0}`, PaymentRequired)
	f(200, `{"status_code":"40210","status_message":"Insufficient funds","cost":"0"}`, PaymentRequired)
	f(200, `{"success":"false","message":"Token expired"}`, Unauthenticated)
	f(200, `{"result":"error","error-type":"quota-reached"}`, QuotaExhausted)
	f(403, `{"result":"error","error-type":"plan-upgrade-required"}`, PlanRestricted)
	f(0, `{"Error Message":"Not available under your current subscription"}`, PlanRestricted)
	f(0, `{"faultCode":2,"faultString":"Access denied"}`, PermissionDenied)
	f(0, `{"ok":0,"errmsg":"Authentication failed"}`, Unauthenticated)
	f(0, `{"result":"Error adding a note: timed out"}`, Timeout)
	f(200, `{"Response":{"Error":{"Code":"RequestLimitExceeded"},"RequestId":"r"}}`, RateLimited)
	f(0, `{"Fault":{"Error":[{"Message":"Token expired"}]}}`, Unauthenticated)
	f(0, `{"refund_response":{"code":"40004","msg":"No such trade"}}`, NotFound)
	f(0, `{"retCode":10006,"retMsg":"Too many requests","result":{}}`, RateLimited)
	f(0, `{"status":"0","info":"INVALID_USER_KEY"}`, Unauthenticated)
	f(0, `{"name":"ZodError","issues":[{"path":["size"],"message":"Expected number"}]}`, InvalidArguments)
	f(200, `{"jsonrpc":"2.0","id":1,"result":{"taskId":"t","status":"failed","statusMessage":"connection refused"}}`, Unavailable)
	f(200, `[{"jsonrpc":"2.0","id":1,"result":{}},{"jsonrpc":"2.0","id":2,"error":{"code":-32601,"message":"no"}}]`, ProtocolError)
	f(200, ": ping\r\n\r\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\",\"params\":{\"data\":\"timed out\"}}\r\n\r\ndata: "+toolResult("Out of credits", true), PaymentRequired)
}

func TestEnvelopes(t *testing.T) {
	f := func(text string, want Category, status int, message string) {
		t.Helper()
		rpcError := `{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":` + quote(text) + `}}`
		for _, e := range []Evidence{{Error: text}, {Error: "ToolError: Error calling tool 'x': " + text}, {Response: toolResult(text, true)}, {Response: rpcError}} {
			if v := BuiltIn().Classify(e); v.Category != want || v.Status != status || v.Message != message {
				t.Errorf("%s%s\n got %s %d %q\nwant %s %d %q", e.Error, e.Response, v.Category, v.Status, v.Message, want, status, message)
			}
		}
	}
	f(`Error code: 429 - {'error': {'message': "You're out", 'code': 'insufficient_quota', 'param': None}}`, PaymentRequired, 429, "You're out")
	f(`{"error":{"code":403,"message":"No","status":"PERMISSION_DENIED","errors":[{"reason":"dailyLimitExceeded"}]}}`, QuotaExhausted, 403, "No")
	f(`{"type":"error","error":{"type":"overloaded_error","message":"Later"}}`, Unavailable, 0, "Later")
	f(`{"__type":"com.example.db#ProvisionedThroughputExceededException","Message":"Easy now"}`, RateLimited, 0, "Easy now")
	f(`<?xml version="1.0"?><Error><Code>NoSuchKey</Code><Message>Sorry</Message><Key>timeout</Key></Error>`, NotFound, 0, "Sorry")
	f(`{"error":"invalid_grant","error_description":"Start over"}`, Unauthenticated, 0, "Start over")
	f(`{"error":{"type":"card_error","code":"card_declined","message":"Ask the bank"}}`, PaymentRequired, 0, "Ask the bank")
	f(`{"detail":[{"loc":["body","when"],"msg":"Field required","input":{"message":"rate limit"}}]}`, InvalidArguments, 0, "when: Field required")
	f(`{ code: 'ECONNRESET', message: 'gone quiet', config: { timeout: 500 } }`, ConnectionLost, 0, "gone quiet")
	f(`{"status":500,"message":"wrapped","cause":{"status":503,"message":"cut sho`, Unavailable, 503, "wrapped: cut sho")
	f(quote(quote(`{"status":409,"message":"Taken"}`)), Conflict, 409, "Taken")
	f(`failed: {\"status\":410,\"message\":\"Purged\"}`, NotFound, 410, "Purged")
	f(`{"message":"Field "size" is invalid"}`, InvalidArguments, 0, `Field "size" is invalid`)
	f(`Failed to run query: {"status":503,"retMsg":"Later"}`, Unavailable, 503, "Failed to run query: Later")
	f(`{"error":{"code":"X1","message":{"lang":"en","value":"No such entity"}}}`, NotFound, 0, "No such entity")
	f(`"code": 7, "message": "Too many requests"`, RateLimited, 0, `"code": 7, "message": "Too many requests"`)
	f(`The vendor says: "we are overloaded now"`, Unavailable, 0, `The vendor says: "we are overloaded now"`)
	f(`Code=-1005 "The connection was lost."`, ConnectionLost, 0, `Code=-1005 "The connection was lost."`)
	f(`[TextContent(type='text', text="That parcel does not exist")]`, NotFound, 0, `[TextContent(type='text', text="That parcel does not exist")]`)
	f(`You have exceeded your <a href="/help#top">quota</a>.`, QuotaExhausted, 0, "You have exceeded your quota.")
	f(`<Fault 4: "You are not allowed to read this">`, PermissionDenied, 0, `<Fault 4: "You are not allowed to read this">`)
	f(`com_error(-7, 'The application is busy.', None)`, Busy, 0, `com_error(-7, 'The application is busy.', None)`)
	f(`Refused('r1', 'The app lacks the scope \'files.write\'. Add it.')`, InsufficientScope, 0, `Refused('r1', 'The app lacks the scope \'files.write\'. Add it.')`)
	f(`Quota exceeded for limit 'Reads per minute per user'`, RateLimited, 0, `Quota exceeded for limit 'Reads per minute per user'`)
	f(`{"error":{"base":["已存在同名仓库"]}}`, Conflict, 0, "base: 已存在同名仓库")
	f(`{"args":{"description":"Out of credits"},"error_type":"InvokeError"}`, PaymentRequired, 0, "Out of credits")
	f("rpc error: code = DeadlineExceeded desc = slow", Timeout, 0, "rpc error: code = DeadlineExceeded desc = slow")
	f("got <html><head><style>.timeout{}</style><title>502 Bad Gateway</title></head></html>", UpstreamError, 502, "502 Bad Gateway")
	f("Traceback (most recent call last):\n  File \"rate_limit.py\", line 429, in wait\n    raise TimeoutError(timeout)\nPermissionError: [Errno 13] Permission denied",
		PermissionDenied, 0, "PermissionError: [Errno 13] Permission denied")
	f("Error: socket hang up\n    at Timeout._onTimeout (/app/notFound.js:404:1)", ConnectionLost, 0, "socket hang up")
	f("\x1b[1;31mTimed out\x1b[0m", Timeout, 0, "Timed out")
	f("{\"error\":\"Sesio\u0301n\u00a0caducada\"}", SessionExpired, 0, "Sesión caducada")
	f("PUT https://a.example/tags: 422 Rejected [{Resource:Tag Field: Message:That tag already exists}]", Conflict, 422, "That tag already exists")
	f(`{"code":"E12","whatHappened":"The daily limit was reached"}`, QuotaExhausted, 0, "E12: The daily limit was reached")
	f("Unexpected response code: 503", Unavailable, 503, "Unexpected response code: 503")
	f("bad status: 502", UpstreamError, 502, "bad status: 502")
	f("It came back with a status of 429", RateLimited, 429, "It came back with a status of 429")
	f("panic: oops\n\ngoroutine 1 [running]:\nmain.rateLimit()", InternalError, 0, "panic: oops")
}

func TestWhatTheCallerSentIsNoEvidence(t *testing.T) {
	f := func(tool, text string, want Category) {
		t.Helper()
		if v := BuiltIn().Classify(Evidence{Tool: tool, Error: text}); v.Category != want || v.Status != 0 {
			t.Errorf("%s: got %s with status %d, want %s with none", text, v.Category, v.Status, want)
		}
	}
	f("", `Could not summarise "payment required"`, Unknown)
	f("", `Could not summarise part 4: "payment required" as asked`, Unknown)
	f("", `{"error":"it went badly","args":{"description":"payment required"}}`, Unknown)
	f("", "The limit 'connection refused' is invalid", InvalidArguments)
	f("", "Invalid metric 'quota exceeded'", InvalidArguments)
	f("", "Expected int, got str 'timed out'", InvalidArguments)
	f("", "Could not open /var/rate/limit/exceeded", Unknown)
	f("", `Failed with arguments: {"message": "connection refused", "status": 503}`, Unknown)
	f("rate_limit_status", "rate_limit_status went badly", Unknown)
	f("timeout", "Error executing tool timeout: it went badly", Unknown)
	f("", "Failed to get the rate limit", Unknown)
	f("", "Error listing expired certificates: connection refused", Unavailable)
	f("", "Failed to fetch, rate limited", RateLimited)
	f("", "Failed to fetch because timeout", Timeout)
	f("", "Ticket 404 not found", NotFound)
	f("", "Order not found: 402", NotFound)
	f("", "No such shipment: 429", NotFound)
	f("", "Timed out after 500 ms", Timeout)
	f("", "The query failed. Check that your API key is not expired.", Unauthenticated)
	f("", "Connection refused. Check that your API key is not expired.", Unavailable)
}

func TestEvidenceFromSpans(t *testing.T) {
	f := func(e Evidence, want Category, basis Basis) {
		t.Helper()
		e.Failed = true
		if v := BuiltIn().Classify(e); v.Category != want || v.Basis != basis {
			t.Errorf("%+v: got %s by %s, want %s by %s", e, v.Category, v.Basis, want, basis)
		}
	}
	f(Evidence{}, Unknown, BasisNone)
	f(Evidence{ErrorType: "tool_error", HTTPStatus: 200}, Unknown, BasisNone)
	f(Evidence{ErrorType: "*errors.errorString"}, Unknown, BasisNone)
	for _, text := range []string{"tool returned error result", "Tool execution failed", "ToolError: Error calling tool 'x'", "An error occurred invoking 'timeout'."} {
		f(Evidence{Error: text}, Unknown, BasisNone)
	}
	f(Evidence{Error: "The moon sang to the hedgehog"}, Unknown, BasisUnmatched)
	f(Evidence{RPCCode: new(-32001)}, Unknown, BasisNone)
	f(Evidence{ErrorType: "-32602"}, InvalidArguments, BasisCode)
	f(Evidence{ErrorType: "502"}, UpstreamError, BasisStatus)
	f(Evidence{ErrorType: "TypeError"}, InternalError, BasisCode)
	f(Evidence{ErrorType: "System.TimeoutException"}, Timeout, BasisCode)
	f(Evidence{ErrorType: "internal_error", Error: "Board not found"}, NotFound, BasisText)
	f(Evidence{ErrorType: "NotFoundError", Error: "Unknown tool: 'x'"}, UnknownTool, BasisText)
	f(Evidence{HTTPStatus: 404}, NotFound, BasisStatus)
	f(Evidence{HTTPStatus: 404, InSession: true}, SessionExpired, BasisStatus)
	f(Evidence{HTTPStatus: 200, InSession: true, Error: "HTTP 404"}, NotFound, BasisStatus)
	f(Evidence{HTTPStatus: 200, CredentialSent: new(false), Error: "upstream returned 401"}, Unauthenticated, BasisStatus)
	f(Evidence{Error: `[{"type":"text","text":"Too many requests"}]`}, RateLimited, BasisText)
	f(Evidence{Error: "tool call failed: tool=timeout, backend=b: tool returned isError=true: Card not found"}, NotFound, BasisText)
}

func TestWaits(t *testing.T) {
	now := time.Date(2030, 5, 6, 7, 0, 0, 0, time.UTC)
	const none = -1
	check := func(e Evidence, want float64) {
		t.Helper()
		got := float64(none)
		if wait := BuiltIn().Classify(e).RetryAfterSeconds; wait != nil {
			got = *wait
		}
		if got != want {
			t.Errorf("%+v: got a wait of %v, want %v", e, got, want)
		}
	}
	for text, want := range map[string]float64{
		"retry in 250ms": 0.25, "Try again in 1h2m3.5s.": 3723.5, "wait 2 minutes and 5 seconds": 125, "Retry-After: 9": 9, "retry in 4\u202fs": 4, "retry after 00:01:30": 90,
		"Try again in 13:05:22": 47122, "Quota will be replenished in 06:42:10.": 24130, "A wait of 212 seconds is required": 212,
		"renewed in 03 hours and 10 minutes": 11400, `{"backoff_seconds":30}`: 30, "retry after 17:00:00": none,
		"resets at 2030-05-06T07:00:40Z": 40, "retry after Mon, 06 May 2030 07:00:11 GMT": 11, "resets at 1904281230": 30, "retry in 1,500 ms": 1500.0 / 1000,
		"Inténtalo de nuevo en 3 minutos": 180, "Tente novamente em 1,5 segundos": 1.5, "Bitte in 4 Sekunden erneut versuchen": 4, "请30秒后重试": 30,
		`{"retryDelay":"7s"}`: 7, `{"retry_after_ms":1200}`: 1.2, `{"error":{"resetAt":1904281205000}}`: 5, `{"retryAfter":0}`: 0,
		"timed out after 30s": none, "Waited 4 seconds": none, "gave up after 3 retries in 20 s": none, "resets at 5pm": none, "resets at 17:00:00": none, `{"retryAfter":-1}`: none,
	} {
		check(Evidence{HTTPStatus: 429, Error: text, Time: now}, want)
	}
	header := func(status int, at time.Time, want float64, pairs ...string) {
		t.Helper()
		e := Evidence{HTTPStatus: status, Time: at, Headers: map[string]string{}}
		for i := 0; i < len(pairs); i += 2 {
			e.Headers[pairs[i]] = pairs[i+1]
		}
		check(e, want)
	}
	header(503, now, 60, "RETRY-AFTER", "Mon, 06 May 2030 07:01:00 GMT")
	header(503, now, 0, "Retry-After", "Mon, 06 May 2030 06:00:00 GMT")
	header(503, time.Time{}, none, "Retry-After", "Mon, 06 May 2030 07:01:00 GMT")
	header(503, time.Time{}, 10, "Retry-After", "Mon, 06 May 2030 07:01:00 GMT", "Date", "Mon, 06 May 2030 07:00:50 GMT")
	header(429, now, 3, "Retry-After", "3", "X-RateLimit-Reset", "50")
	header(429, now, 8, "RateLimit", `"default";r=0;t=8`)
	header(429, now, 2, "X-Shop-RateLimit-Reset", "2")
	header(404, now, none, "X-RateLimit-Reset", "50")
}

func TestDetails(t *testing.T) {
	f := func(e Evidence, want Details) {
		t.Helper()
		if got := BuiltIn().Classify(e).Details; !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: got %+v, want %+v", e, got, want)
		}
	}
	f(Evidence{Error: `[{"code":"invalid_type","path":["lines",2,"sku"],"message":"Required"}]`}, Details{Fields: []string{"lines.2.sku"}})
	f(Evidence{Error: "1 validation error for Args\nowner.name\n  Field required [type=missing]"}, Details{Fields: []string{"owner.name"}})
	f(Evidence{Error: `{"errors":[{"pointer":"#/a/b","detail":"bad"}],"request_id":"r1"}`}, Details{RequestID: "r1", Fields: []string{"a.b"}})
	f(Evidence{Error: `{"status":404,"path":"/api/x","message":"none"}`}, Details{})
	f(Evidence{Error: "Invalid arguments for tool ship: Required at to.city\nExpected number at boxes[2].kg"}, Details{Fields: []string{"to.city", "boxes.2.kg"}})
	challenge := map[string]string{"WWW-Authenticate": `Bearer error="insufficient_scope", scope="a:read a:write"`}
	f(Evidence{HTTPStatus: 403, Headers: challenge}, Details{RequiredScope: "a:read a:write"})
	f(Evidence{HTTPStatus: 401, Headers: map[string]string{"WWW-Authenticate": `Bearer scope="a:read"`}}, Details{})
}

func TestAnIdempotencyKeyMakesARetrySafe(t *testing.T) {
	e := Evidence{HTTPStatus: 504}
	if got := BuiltIn().Classify(e).Action; got != ActionVerifyThenRetry {
		t.Errorf("without a key: %s", got)
	}
	e.Headers = map[string]string{"Idempotency-Key": "k"}
	if got := BuiltIn().Classify(e.Essential()).Action; got != ActionBackoff {
		t.Errorf("with a key: %s", got)
	}
}

func TestConcurrentCallsDoNotMix(t *testing.T) {
	var group sync.WaitGroup
	for text, want := range map[string]Category{"timed out": Timeout, `{"status":429}`: RateLimited, "no such row": NotFound, "hmm": Unknown} {
		group.Go(func() {
			for range 500 {
				if got := BuiltIn().Classify(Evidence{Error: text}).Category; got != want {
					t.Errorf("%s: got %s", text, got)
					return
				}
			}
		})
	}
	group.Wait()
}

var typicalFailures = []string{
	`{"type":"https://api.example.com/problems/slow-down","title":"Too many requests","status":429,"code":"slow_down","detail":"Too many requests: try again in 12 seconds","requestId":"r_48213","retryAfter":12}`,
	`{"code":402,"error":"Payment Required","details":"Team t_4821 has spent all its credits"}`,
	`{"code":400,"error":"The request did not pass validation","details":[{"path":["lines",4],"message":"Required"}]}`,
	"Invalid arguments for tool lookup: size: Number must be greater than or equal to 1",
	"Call 4821 failed with status code 503 (Service Unavailable)",
	"open /srv/exports/x4821.csv: no such file or directory",
	"dial tcp 10.0.4.82:8443: connect: connection refused",
	"The query timed out after 4821ms",
}

func BenchmarkClassify(b *testing.B) {
	c := BuiltIn()
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		c.Classify(Evidence{Server: "orders.internal", Tool: "get_order", Method: "tools/call", HTTPStatus: 200, ErrorType: "tool_error", Error: typicalFailures[i%len(typicalFailures)], Failed: true})
	}
}

// BenchmarkHostile shows that the time a byte takes does not grow with the input.
func BenchmarkHostile(b *testing.B) {
	c := BuiltIn()
	for _, unit := range []string{"invalid token limit ", `{"a":`, `'a `, "{a ", "<", "{a:1} ", "error 429: ", "args:1,"} {
		for _, size := range []int{2 << 10, 16 << 10, 1 << 20} {
			e := Evidence{Error: strings.Repeat(unit, size/len(unit))}
			if strings.HasSuffix(unit, ",") { // the members of one object
				e.Error = "{" + e.Error
			}
			b.Run(unit+"/"+strconv.Itoa(size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					c.Classify(e)
				}
			})
		}
	}
}

// BenchmarkGuess is the cost of a failure that no rule knows.
func BenchmarkGuess(b *testing.B) {
	c, e := BuiltIn(), Evidence{Error: "Somebody has the scanner at the moment, hold on"}
	c.Classify(e)
	b.ReportAllocs()
	for b.Loop() {
		c.Classify(e)
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		if _, err := New(Config{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkAllDifferent is the cost of failures that share no wording, so that nothing remembered helps.
func BenchmarkAllDifferent(b *testing.B) {
	c, texts := BuiltIn(), lessonTexts(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		c.Classify(Evidence{Server: "orders.internal", Tool: "get_order", Error: texts[i%len(texts)]})
	}
}

func lessonTexts(t testing.TB) (texts []string) {
	files, _ := filepath.Glob("lessons/*.txt")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				texts = append(texts, line)
			}
		}
	}
	return texts
}
