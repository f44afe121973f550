package classify

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
)

func TestOneProblemHasOneFingerprint(t *testing.T) {
	seen := map[string]string{}
	f := func(template string, texts ...string) {
		t.Helper()
		first := BuiltIn().Classify(Evidence{Error: texts[0]})
		if other, ok := seen[first.Fingerprint]; ok {
			t.Errorf("%q and %q share a fingerprint", other, texts[0])
		}
		seen[first.Fingerprint] = texts[0]
		for _, text := range texts {
			if v := BuiltIn().Classify(Evidence{Error: text}); v.Template != template || v.Fingerprint != first.Fingerprint {
				t.Errorf("%s: got %q %s, want %q %s", text, v.Template, v.Fingerprint, template, first.Fingerprint)
			}
		}
	}
	f("Order <id> not found", "Order ord_81 not found", "MCP error -32603: Order 9f2c41aa not found", "ToolError: Order [redacted] not found", "Order kim@example.com not found")
	f("open <path>: no such file", "open /a/b.txt: no such file", `open C:\docs\c.txt: no such file`, "open notes.md: no such file")
	f("Unknown keys <value>", "Unknown keys 'a'", `Unknown keys "b", "c", "d"`)
	f("GET <url> took <n>", "GET https://a.example/1?x=2 took 1.5s", "GET http://b.example   took\n300ms")
	f("no such table <value>", "no such table orders", "no such table Line_Items", "no such table 'users'")
	f("no such table: <value>", "no such table: orders", "no such table: parcels")
	f("Branch <value> was not found", "Branch main was not found", "Branch dark-mode was not found")
	f("Channel not found: <value>", "Channel not found: general", "Channel not found: random")
	f("No board with the name <value>", "No board with the name Roadmap", "No board with the name hiring")
	f("No such tool available: <value>", "No such tool available: sum", "No such tool available: wiki__fetch")
	f("No sheet named <value> in the file", "No sheet named Budget in the file", "No sheet named totals in the file")
	for _, sentence := range []string{
		"Failed to delete bucket <value>: access denied", "User <value> is not a member", "Container <value> is not running", "No such widget: <value>",
		"Channel <value> has been archived", "Unsupported language: <value>", "No results found for <value>", "Tool <value> timed out",
		"You may not post in channel <value>", "File not found in workspace: <value>", "No such table. Did you mean <value>?",
	} {
		var texts []string
		for _, name := range []string{"orders", "pelican", "Marketing", "line_items", "blue-sky", "'two words'"} {
			texts = append(texts, strings.Replace(sentence, "<value>", name, 1))
		}
		f(sentence, texts...)
	}
	f("Page <value> was not found", "Page Plans and Rate Limits was not found", "Page Roadmap was not found")
	for _, text := range []string{
		"Service account is disabled", "Image resize failed", "Failed to load user profile", "Error in tool registration", "Customer birthday is required",
		"User Rate Limit Exceeded", "Invalid token: expired", "Refused due to server congestion", "Missing required parameter: title",
		"User session not found", "User token not found", "Unknown tool error", "Could not read the file: timeout", "Error from server: rate_limited", "Table name is required",
	} {
		f(text, text)
	}
	f("Request failed with status <n>", "Request failed with status 402")
	f("Request failed with status <n>", "Request failed with status 429")
	f("Request failed with status <n>", "Request failed with status 422")
	f("Request failed with status <n>", "Request failed with status 400")
	// Stored failures are grouped by it, so it must not drift between releases.
	if got := BuiltIn().Classify(Evidence{HTTPStatus: 502}); got.Template != "HTTP 502" || got.Fingerprint != fmt.Sprintf("%016x", xxhash.Sum64String("HTTP 502\x00502")) {
		t.Errorf("got %q %s", got.Template, got.Fingerprint)
	}
}

func TestMessageIsOneBoundedLine(t *testing.T) {
	message := BuiltIn().Classify(Evidence{Error: "a\x1b[31m\tb\x07\xff " + strings.Repeat("é", 600)}).Message
	if len(message) > MaxMessageBytes || !strings.HasPrefix(message, "a b \uFFFD é") || !strings.HasSuffix(message, "é…") {
		t.Errorf("got %d bytes: %q", len(message), message)
	}
}

func TestTerminalCodesAreRemovedWhole(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;32mtimed\x1b[0m out\x1b[2K":                      "timed out",
		`{"message":"\u001b[32mtimed\u001b[39m out"}`:            "timed out",
		`{'message': '\x1b[32mtimed\x1b[0m out'}`:                "timed out",
		`{"unfamiliar":"\u001b[32mtimed\u001b[39m out"}`:         "timed out",
		`\u001b[32mtimed\033[0m out`:                             "timed out",
		"[32mtimed[39m out":                                      "timed out",
		"\x1b]8;;https://a.example\x07timed\x1b]8;;\x07 out":     "timed out",
		"rate(errors[5m]) and max(up[30m:1m]) in a[1] timed out": "rate(errors[5m]) and max(up[30m:1m]) in a[1] timed out",
	} {
		if got := BuiltIn().Classify(Evidence{Error: text}).Message; got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
