package redact

import (
	"encoding/json"
	"strings"
	"testing"
)

// Each private value says "private".
const badEvent = `{"id":"call-8","time":"yesterday","tool":"pay","user":"private@example.com","session_id":"private-1","http_status":402,` +
	`"arguments":{"q":"private: a, b","n":["private"]},"note":"private","credential":"private` + random + `",` +
	`"headers":{"X-Payment":"private","Mcp-Session-Id":"private","X-Other":"private","Retry-After":"3"},` +
	`"response":{"content":[{"type":"text","text":"private"}],"isError":false},"error":"no funds, token=private"}`

func TestBadEventKeepsWhatHelpsToMendIt(t *testing.T) {
	r := New([]byte("key"))
	f := func(item, want string) {
		t.Helper()
		if got := r.BadEvent([]byte(item)); string(got) != want+"\n" {
			t.Errorf("BadEvent(%s)\n got %swant %s", item, got, want)
		} else if again := r.BadEvent(got); string(again) != string(got) {
			t.Errorf("after a replay, %s became %s", got, again)
		}
	}
	f(`{"error":"busy","time":"noon","arguments":{"q":"a"},"note":"a","user":{"name":"a"}}`, `{"arguments":null,"error":"busy","note":"[redacted]","time":"noon","user":{}}`)
	f(`{"http_status":4290,"headers":[["X-Payment","a"]]}`, `{"headers":[],"http_status":4290}`)
	f(`{"response":{"content":[{"type":"text","text":"a"}]},"duration_ms":-1}`, `{"duration_ms":-1,"response":""}`)
	f(`{"response":"try later","http_status":503,"span_id":"x"}`, `{"http_status":503,"response":"try later","span_id":"x"}`)
	f(`{"tool":"pay","eror":"busy"}`, `{"outline":{"eror":"[redacted]","tool":"pay"}}`)
	f(`{"tool":"pay","http_status":429,"arguments":{"q":True},"server":"crm"}`, `{"outline":{"http_status":429,"tool":"pay"}}`)
	f(`{"http.status":"x","error":"busy"}`, `{"outline":{"error":"[redacted]","http.status":"[redacted]"}}`)
	f(`session abc paid`, `{"outline":{}}`)
}

func TestBadEventKeepsNothingPrivateHoweverItIsBroken(t *testing.T) {
	r := New([]byte("key"))
	items := []string{badEvent, "[" + badEvent + "]", strings.ReplaceAll(badEvent, `"`, `'`), encode(badEvent)}
	for i := range badEvent {
		items = append(items, badEvent[:i], badEvent[i:])
		if strings.Contains(`"{}[]:,`, badEvent[i:i+1]) {
			items = append(items, badEvent[:i]+badEvent[i+1:], badEvent[:i+1]+badEvent[i:])
		}
	}
	for _, item := range items {
		if got := r.BadEvent([]byte(item)); strings.Contains(string(got), "private") || !json.Valid(got) {
			t.Fatalf("BadEvent(%s) = %s", item, got)
		}
	}
	if got := string(r.BadEvent([]byte(badEvent))); !strings.Contains(got, `"Retry-After":"3"`) || !strings.Contains(got, "no funds") {
		t.Errorf("the evidence is gone from %s", got)
	}
}
