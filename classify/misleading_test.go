package classify

import "testing"

func TestACauseThatIsDeniedIsNoEvidence(t *testing.T) {
	expect(t, 0, "No rate limit was exceeded. The date format is wrong.", InvalidArguments)
	expect(t, 0, "You are not out of credits, you are just sending requests too quickly", RateLimited)
	expect(t, 0, "The call was not cancelled by the user; the deadline passed", Timeout)
	expect(t, 0, "Nothing is wrong with your credentials. The service is temporarily down.", Unavailable)
	expect(t, 0, "Authentication succeeded, but the parameter since is malformed", InvalidArguments)
	expect(t, 0, "No authentication is required for this endpoint, but the item does not exist", NotFound)
	expect(t, 0, "Invalid password (the account is not locked or rate limited)", Unauthenticated)
	expect(t, 0, "Connection refused, not timed out", Unavailable)
	expect(t, 500, `{"error":"The server crashed. This was not caused by invalid input or authentication."}`, InternalError)
	expect(t, 402, `{"error":"Credits exhausted. They do not reset daily or monthly."}`, PaymentRequired)
	expect(t, 403, `{"error":"This is not a rate limit: your role cannot export reports"}`, PermissionDenied)
	expect(t, 429, `{"error":"Not a rate limit. Your account has no credits."}`, PaymentRequired)
	// These negations state the cause.
	expect(t, 0, "The token is not valid or expired", Unauthenticated)
	expect(t, 0, "You are not a billing admin, so access is denied", PermissionDenied)
}

func TestNamesAndValuesWithoutQuotesAreNoEvidence(t *testing.T) {
	expect(t, 0, "Unsupported sort key: quota_exceeded", InvalidArguments)
	expect(t, 0, "Key not found in cache: session_expired", NotFound)
	expect(t, 0, "Sheet Rate Limits not found in the workbook", NotFound)
	expect(t, 0, "You do not have permission to view the dashboard Timeouts and Rate Limits", PermissionDenied)
	expect(t, 0, "No alert rule called HighRateLimitErrors", NotFound)
	expect(t, 0, "Key (slug)=(too-many-requests) already exists.", Conflict)
	expect(t, 0, "The value [rate limit exceeded] is not valid for field severity", InvalidArguments)
	expect(t, 0, "Field reason has an illegal value: service unavailable", InvalidArguments)
	expect(t, 0, "No messages matched the query from:billing subject:payment failed", NotFound)
	expect(t, 0, `Could not send the message "Your payment was declined"`, Unknown)
	expect(t, 0, `Invalid arguments: {"note":"insufficient credits, retry after 60 seconds","amount":-1}: amount must be positive`, InvalidArguments)
	expect(t, 400, `{"error":"subject is too short","submitted":{"body":"Your card was declined"}}`, InvalidArguments)
	expect(t, 404, `{"message":"No such order","order":{"id":429,"note":"retry after 30 seconds"}}`, NotFound)
	for text, want := range map[string]int{"Expected at most 100 ids, got 429": 0, "Expected 200, got 429": 429} {
		if got := BuiltIn().Classify(Evidence{Error: text}).Status; got != want {
			t.Errorf("%s: got status %d, want %d", text, got, want)
		}
	}
}

func TestWhatWasTriedIsNotWhyItFailed(t *testing.T) {
	expect(t, 0, "Failed to validate the token: socket hang up", ConnectionLost)
	expect(t, 0, "Rate limit lookup failed: permission denied", PermissionDenied)
	expect(t, 0, "Provider responded with HTTP 402", PaymentRequired)
	expect(t, 0, "Cannot refund: the order was cancelled by the user", InvalidState)
	expect(t, 0, "You have 0 credits. Plans start at $5 per month.", PaymentRequired)
	expect(t, 0, "Port 503 is outside the permitted range 1024-65535", InvalidArguments)
	expect(t, 429, `{"error":"You can have at most 10 projects on this plan"}`, PlanRestricted)
}

func TestAResultMayOpenWithTheWordsOfAnError(t *testing.T) {
	for text, want := range map[string]bool{
		"HTTP error codes are grouped in five classes.": true, "Unexpected error rates fell by half.": true, "Error: none. All checks passed.": true,
		"HTTP error 404": false, "HTTP error! status: 500": false, "Unexpected error while saving": false, "Unexpected error": false, "Error: none of the files exist": false,
	} {
		if got := (Evidence{Response: toolResult(text, false)}).Succeeded(); got != want {
			t.Errorf("%s: succeeded is %v", text, got)
		}
	}
}
