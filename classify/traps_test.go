package classify

import (
	"slices"
	"strings"
	"testing"
)

// expect checks a text as an exception, as a tool's result and as a JSON-RPC error. Its status is the transport's, if any.
func expect(t *testing.T, status int, text string, want ...Category) {
	t.Helper()
	forms := []Evidence{{HTTPStatus: status, Response: text}}
	if status == 0 {
		forms = []Evidence{{Error: text}, {Response: toolResult(text, true)}}
	}
	if status == 0 && want[0] != Unknown {
		forms = append(forms, Evidence{Response: `{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":` + quote(text) + `}}`})
	}
	for _, e := range forms {
		e.Method = "tools/call"
		if x := BuiltIn().Explain(e); !slices.Contains(want, x.Verdict.Category) || x.Verdict.Disposition != x.Verdict.Category.Disposition() {
			t.Errorf("%d %s%s\ngot %s (%s) at %v, want %s; rules: %v", status, e.Error, e.Response, x.Verdict.Category, x.Verdict.Disposition, x.Verdict.Confidence, want, x.Rules[:min(2, len(x.Rules))])
			return
		}
	}
}

func TestTheInnermostCauseWins(t *testing.T) {
	expect(t, 500, `{"error":"Internal Server Error","cause":{"message":"email must be a valid address"}}`, InvalidArguments)
	expect(t, 502, `{"message":"Bad gateway: the vendor answered 402 Payment Required"}`, PaymentRequired)
	expect(t, 500, `{"detail":"upstream said: 401 Unauthorized"}`, Unauthenticated)
	expect(t, 503, `{"error":"Service Unavailable: getaddrinfo ENOTFOUND crm.internal"}`, Misconfigured)
	expect(t, 0, "Max retries exceeded: too many 429 error responses", RateLimited)
	expect(t, 0, "Gave up after 3 attempts. Last error: HTTP 403 Forbidden", PermissionDenied)
	expect(t, 0, "Could not connect to the database: password authentication failed for user app", Unauthenticated)
	expect(t, 0, "Token refresh failed: connect ECONNREFUSED 10.0.0.4:443", Unavailable)
	expect(t, 0, "Authentication failed: the identity provider timed out", Timeout)
	expect(t, 0, "Permission check failed: 503 Service Unavailable", Unavailable)
	expect(t, 0, "Validation failed: could not reach the schema registry: connection refused", Unavailable)
	expect(t, 0, "Payment failed: the gateway timed out", Timeout)
	expect(t, 0, "Version negotiation failed: HTTP 401", Unauthenticated)
	expect(t, 0, "System.AggregateException: One or more errors occurred.\n ---> System.IO.IOException: The response ended prematurely.\n   --- End of inner exception stack trace ---", ConnectionLost)
	expect(t, 0, "Request to the vendor resulted in a `403 Forbidden` response", PermissionDenied)
}

func TestAStatedCauseBeatsAStatus(t *testing.T) {
	expect(t, 403, `{"message":"You have exceeded a secondary rate limit"}`, RateLimited)
	expect(t, 429, `{"message":"Your wallet is empty"}`, PaymentRequired)
	expect(t, 400, `{"message":"Billing has been suspended for this project"}`, PaymentRequired)
	expect(t, 400, `{"message":"API key expired. Please renew the API key."}`, Unauthenticated)
	expect(t, 404, `{"message":"Your token lacks the scope repo"}`, InsufficientScope)
	expect(t, 429, `{"message":"The engine is overloaded"}`, Unavailable)
	expect(t, 401, `{"message":"This endpoint is not included in your plan"}`, PlanRestricted)
	expect(t, 500, `{"message":"Order 12 does not exist"}`, NotFound)
	expect(t, 400, `{"message":"A folder with this name already exists"}`, Conflict)
	expect(t, 403, `{"message":"The access token has expired"}`, Unauthenticated)
	expect(t, 503, `{"message":"Slow down, you are being throttled"}`, RateLimited)
	expect(t, 422, `{"message":"This offer has expired"}`, InvalidState)
	expect(t, 409, `{"code":"account_frozen"}`, InvalidState, PermissionDenied)
	expect(t, 400, `{"message":"The prompt has 210000 tokens, and the maximum is 200000"}`, TooLarge)
	expect(t, 403, `{"message":"This request has been blocked."}`, PolicyBlocked)
}

func TestAStatedWaitBeatsASalesPitch(t *testing.T) {
	expect(t, 402, `{"message":"Hourly spend limit reached, resets in 20 minutes"}`, QuotaExhausted)
	expect(t, 0, "Retry in 20s, or upgrade your plan", RateLimited)
	expect(t, 402, `{"message":"Out of burst credits. Try again in 15 seconds or buy more."}`, RateLimited)
	expect(t, 403, `{"message":"Free plans get 100 calls a day. Upgrade for more."}`, QuotaExhausted)
	expect(t, 402, `{"message":"Monthly credits used up; they reset on the 1st"}`, QuotaExhausted)
	expect(t, 402, `{"message":"No credits left","resets_at":"2031-02-01T00:00:00Z"}`, QuotaExhausted)
	expect(t, 402, `{"message":"The daily budget is spent and resets at midnight UTC"}`, QuotaExhausted)
	expect(t, 402, `{"message":"The limit has been reached.","reason":"MONTHLY_REQUEST_COUNT"}`, QuotaExhausted)
	expect(t, 429, `{"message":"The free tier allows 3 requests per minute. Add a payment method to raise it."}`, RateLimited)
	expect(t, 0, "This feature needs a Pro plan if you call it so often. Otherwise wait 30 seconds.", RateLimited)
}

func TestWordsThatTheCallerChoseKeepTheirCategory(t *testing.T) {
	expect(t, 0, "File not found: timeout.log", NotFound)
	expect(t, 0, "No issue titled 'Rate limit exceeded, retry in 30 seconds'", NotFound)
	expect(t, 0, `Invalid value "do not retry" for field mode`, InvalidArguments)
	expect(t, 0, "Unknown argument: retryable", InvalidArguments)
	expect(t, 0, "retry_after must be at most 60 seconds", InvalidArguments)
	expect(t, 0, "The delay of 900 seconds is out of range", InvalidArguments)
	expect(t, 0, "wait must be between 1 and 30 seconds", InvalidArguments)
	expect(t, 400, `{"message":"name is required","input":{"retryable":true,"retry_after":5}}`, InvalidArguments)
	expect(t, 0, "Table quota_exceeded does not exist", NotFound)
	expect(t, 0, "Channel #payment-required not found", NotFound)
	expect(t, 0, "Label unauthorized already exists", Conflict)
	expect(t, 0, "Invoice 429 is already paid", InvalidState)
	expect(t, 0, "User 401 not found", NotFound)
	expect(t, 0, "Unknown tool: check_rate_limit", UnknownTool)
	expect(t, 0, "Column 'timeout' cannot be null", InvalidArguments)
	expect(t, 0, "No results for query: connection refused", NotFound)
	expect(t, 0, "Invalid status: cancelled. Allowed values are open and closed", InvalidArguments)
	expect(t, 0, "Syntax error at line 503", InvalidArguments)
	expect(t, 0, "Path /srv/reports/q3 does not exist", NotFound)
	expect(t, 0, "Unknown field rate_limit_exceeded", InvalidArguments)
	expect(t, 0, "You have no permission to change the rate limit", PermissionDenied)
	expect(t, 0, "Topic billing-overdue does not exist", NotFound)
	expect(t, 0, "invalid mode", InvalidArguments)
	expect(t, 0, "The parent node does not exist", NotFound)
}

func TestNoEvidenceNoGuess(t *testing.T) {
	for _, text := range []string{
		"Failed", "An unexpected error occurred", "Unexpected error", "Something went wrong", "The operation failed", "Aborted", "Could not complete the request",
		"Failed to update the billing address", "Could not list permissions", "Error while checking the quota", "Failed to cancel the subscription", "Command exited with code 1",
		"Unable to send the invoice", "Ocorreu um erro inesperado", "The operation was aborted", "Failed to create the API key", "Something went wrong. Please try again.",
	} {
		expect(t, 0, text, Unknown)
	}
	expect(t, 0, "Something went wrong internally", InternalError)
	expect(t, 0, "Rejected by you", Cancelled)
}

func TestCloseCalls(t *testing.T) {
	f := func(want Category, texts ...string) {
		t.Helper()
		for _, text := range texts {
			expect(t, 0, text, want)
		}
	}
	f(RateLimited, "Quota exceeded: 60 requests per minute", "Quota exceeded. Retry in 30 seconds.", "Limit exceeded", "Too many requests. Try again in 59 minutes.",
		"Flood control exceeded", "Only 2 jobs may run at once for this key; too many concurrent jobs")
	f(QuotaExhausted, "Too many requests. Try again in 1 hour.", "Rate limit: 5000 requests per hour. Retry in 12 seconds.", "Usage limit reached", "Only 50 exports a day are allowed",
		"You have sent 500 of 500 messages this week", "Your allowance is spent; it lifts in 5 hours")
	f(PlanRestricted, "Seat limit reached", "You have reached the maximum of 3 projects", "Storage quota exceeded", "Your workspace has no seats left", "Project quota exceeded: 10 of 10 projects in use",
		"All 5 licences are assigned", "Your storage is full. Upgrade to get more.", "Free accounts can have at most 2 boards")
	f(NotFound, "No customer with id cus_81", "Unknown timezone database entry not found", "Repository acme/site does not exist", "Recording not found. Recordings are only available for 30 days.")
	f(InvalidArguments, "'12x' is not a valid customer id", "Malformed id")
	f(Misconfigured, "ffmpeg: command not found", "No module named pandas", "SEARCH_API_KEY is not set", "The server has no API key configured", "Missing environment variable TOKEN")
	f(Unauthenticated, "The API key is not valid", "Missing API key in the request", "Invalid or missing key")
	f(PolicyBlocked, "Access denied: the path is outside the allowed directories", "Permission denied: the server runs in read-only mode", "Forbidden: your IP address is not on the allow list",
		"Access to this domain is not permitted", "The policy did not approve this call", "Fetching it is prohibited by robots.txt")
	f(PaymentRequired, "Your subscription has expired. Renew within 30 days to keep your data.", "La tarjeta fue declinada")
	f(Unavailable, "This broker is not the leader for that partition", "Leader election in progress", "not primary", "The replica is lagging too far behind", "Quorum was lost")
	f(Busy, "Transaction aborted by a serialization conflict; retry the transaction", "restart transaction: could not serialize", "The browser for this profile is already running")
	f(Unauthenticated, "401 Unauthorized. Retrying in 2 seconds (attempt 1/10)")
}

func TestFailuresUnderA200(t *testing.T) {
	f := func(response string, want Category) {
		t.Helper()
		if got := BuiltIn().Classify(Evidence{HTTPStatus: 200, Response: response}).Category; got != want {
			t.Errorf("%s: got %s, want %s", response, got, want)
		}
	}
	f(`{"status":"REQUEST_DENIED","candidates":[],"error_message":"The key has expired"}`, Unauthenticated)
	f(`{"status":"OVER_QUERY_LIMIT","results":[]}`, RateLimited)
	f(`{"Response":"False","Error":"Film not found"}`, NotFound)
	f(`{"stat":"fail","code":100,"message":"Invalid API Key"}`, Unauthenticated)
	f(`{"errcode":45009,"errmsg":"daily limit reached"}`, QuotaExhausted)
	f(`{"status":"ZERO_RESULTS","results":[]}`, OK)
	f(`{"status":"ok","error":null,"message":"timeout updated"}`, OK)
	f(`{"error":false,"message":"Rate limit saved"}`, OK)
	f(`{"id":4,"retryable":true,"name":"nightly"}`, OK)
	f(`{"id":4,"status":"DENIED","applicant":"Kim"}`, OK)
}

func TestWhatAnErrorSaysAboutRetryingDecides(t *testing.T) {
	f := func(e Evidence, want string) {
		t.Helper()
		for _, e := range []Evidence{e, e.Essential()} {
			if v := BuiltIn().Classify(e); string(v.Disposition)+" "+string(v.Action) != want {
				t.Errorf("%+v: got %s, want %s", e, adviceOf(v), want)
				return
			}
		}
	}
	for _, flag := range []string{
		`"retryable":YES`, `"isRetriable":"YES"`, `"can_retry":YES`, `"Should-Retry":YES`, `"retry":YES`, `"is_transient":YES`, `"permanent":NO`, `"non_retryable":NO`,
		`"_meta":{"com.example/retryable":YES}`, `"details":[{"metadata":{"retryable":"YES"}}]`, `"retry":{"allowed":YES}`, `"extensions":{"safeToRetry":YES}`,
		`"detail":"retryable=YES"`, `"detail":"It broke (retryable: YES)"`, `"retryable":NO,"cause":{"retryable":YES}`,
		`"can_be_retried":YES`, `"should_not_be_retried":NO`, `"is_permanent_failure":NO`, `"isTransientError":YES`,
	} {
		f(Evidence{HTTPStatus: 404, Response: "{" + strings.NewReplacer("YES", "true", "NO", "false").Replace(flag) + "}"}, "retryable backoff")
		f(Evidence{HTTPStatus: 503, Response: "{" + strings.NewReplacer("YES", "false", "NO", "true").Replace(flag) + "}"}, "fatal investigate")
	}
	for _, text := range []string{
		"Do not retry.", "This error is not retryable", "NonRetryableError: boom", "[non-retryable] boom", "Retrying will not help.", "{'retryable': False}", `{"retryable":0}`,
		"<Error><Retryable>false</Retryable></Error>", `{"retryable":false,"retry_after":0}`,
		`{"retry_policy":"never"}`, "Retrying it unchanged will not help.", "This request should not be retried.", "This is a permanent failure.",
	} {
		f(Evidence{HTTPStatus: 503, Error: text}, "fatal investigate")
	}
	for _, text := range []string{"Do not retry immediately.", `{"retry":0}`, `{"retryable":null}`, `{"retryable_codes":[1]}`, `Could not post "do not retry"`, `{"request":{"retryable":false}}`} {
		f(Evidence{HTTPStatus: 503, Error: text}, "retryable backoff")
	}
	f(Evidence{HTTPStatus: 409, Error: "[retryable] Not this time"}, "retryable backoff")
	f(Evidence{HTTPStatus: 404, Error: "The request can be safely retried."}, "retryable backoff")
	f(Evidence{HTTPStatus: 409, Error: "It is safe to retry."}, "retryable backoff")
	f(Evidence{HTTPStatus: 404, Error: "Please try again."}, "fatal fix_arguments")
	f(Evidence{HTTPStatus: 404, Response: `{"retry_after":0}`}, "fatal fix_arguments")
	f(Evidence{HTTPStatus: 404, Response: `{"retryable":false,"retry":{"after_ms":500}}`}, "retryable wait")
	f(Evidence{HTTPStatus: 404, Headers: map[string]string{"Retry-After": "Mon, 06 May 2030 07:01:00 GMT"}}, "retryable backoff")
	f(Evidence{HTTPStatus: 404, Headers: map[string]string{"X-RateLimit-Reset": "30"}}, "fatal fix_arguments")
	f(Evidence{HTTPStatus: 500, Headers: map[string]string{"X-Should-Retry": "false"}}, "fatal investigate")
	f(Evidence{HTTPStatus: 429, Headers: map[string]string{"Stripe-Should-Retry": "false", "Retry-After": "3"}}, "retryable wait")
	f(Evidence{HTTPStatus: 429, Response: `{"retryable":false,"reset_in":60}`}, "retryable wait")
	f(Evidence{HTTPStatus: 429, Error: "Tokens per minute: Limit 500, Requested 800. Try again in 9s."}, "fatal reduce_size")
	f(Evidence{HTTPStatus: 504, Response: `{"retryable":true}`}, "retryable verify_then_retry")
	f(Evidence{Error: `{"message":"Cancelled by the user","retryable":false}`}, "benign none")
	f(Evidence{Response: `{"isError":true,"content":[{"type":"text","text":` + quote(strings.Repeat("Failed. ", 9000)) + `}],"_meta":{"retryable":true}}`}, "retryable backoff")
}

func TestEscapedTextIsRead(t *testing.T) {
	for _, text := range []string{`b'\xe4\xbd\x99\xe9\xa2\x9d\xe4\xb8\x8d\xe8\xb6\xb3\xe4\xba\x86'`, `failed: \u4f59\u989d\u4e0d\u8db3`, `b'{"msg":"\xe4\xbd\x99\xe9\xa2\x9d\xe4\xb8\x8d\xe8\xb6\xb3"}'`} {
		expect(t, 0, text, PaymentRequired)
	}
	expect(t, 0, `['RATELIMIT', 'you do that too often', 'ratelimit']`, RateLimited)
}
