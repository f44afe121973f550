package tap_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/redact"
	"github.com/mcp-faultline/faultline/internal/tap"
)

var sources = tap.IdentitySources{
	Tenant: []string{"X-Tenant-Id", "tenant.id"}, User: []string{"x-auth-request-user", "user.id"}, Credential: []string{"X-Credential-Name", "credential.name"},
}

func withMeta(meta string) string {
	return strings.Replace(aCall, `"arguments"`, `"_meta":`+meta+`,"arguments"`, 1)
}

func TestWhoACallIsFor(t *testing.T) {
	spans := collect(t)
	address, stop := startProxy(t, tap.Options{Identity: sources}, serve(t, inJSON(aSuccess)))
	f := func(want, request string, headers ...string) seen {
		t.Helper()
		post(t, address, request, headers...)
		s := spans.want(classify.OK)
		equal(t, fmt.Sprint(headers), s.attribute("tenant.id")+"|"+s.attribute("user.id")+"|"+s.attribute("credential.name"), want)
		return s
	}
	f("||", aCall)
	named := f("acme|ann@example.com|billing-sync", aCall, "X-Tenant-Id: acme", "X-Auth-Request-User: ann@example.com", "X-Credential-Name: billing-sync")
	equal(t, "a name is a credential", named.attribute("faultline.credential_sent"), "false")
	f("Café Ltd|7|ci", aCall, "Baggage: tenant.id=Caf%C3%A9%20Ltd;p=1, other=private", "Baggage: user.id=7,credential.name=ci")
	f("header|meta|request", withMeta(`{"baggage":"tenant.id=meta,user.id=meta"}`), "X-Tenant-Id: header", "Baggage: user.id=request,credential.name=request")
	f("acme||", aCall, "X-Tenant-Id: acme", "Baggage: ;=,")

	f("||", aCall, "Authorization: Bearer plumtreekey", "X-Tenant-Id: of plumtreekey", "X-Credential-Name: plumtreekey")
	f("||", aCall, "X-Api-Key: plum", "X-Credential-Name: plum")
	f("||", aCall, "X-Auth-Request-User: Bearer plumtree9f8A7s6D5f4G3h2J1k", "X-Tenant-Id: "+strings.Repeat("a", 300))
	const generated = "plum9f8A7s6D5f4G3h2J1kQz0xW"
	f("||"+redact.New(nil).Credential(generated), aCall, "X-Credential-Name: "+generated)
	stop()
	spans.lacks("plum", "private")
}

func TestOptionsThatWouldLeakAreRefused(t *testing.T) {
	f := func(o tap.Options, words string) {
		t.Helper()
		if _, err := tap.NewProxy(t.Context(), o, "http://127.0.0.1:1", nil); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
	for _, header := range []string{"Authorization", "x-api-key", "Cookie", "Mcp-Session-Id"} {
		f(tap.Options{Identity: tap.IdentitySources{Credential: []string{header}}}, "holds a secret")
	}
	f(tap.Options{ArgumentsKey: "short"}, "could be guessed")
}

func TestArgumentsLeaveOnlyAsADigest(t *testing.T) {
	spans, upstream, ingest := collect(t), serve(t, inJSON(aSuccess)), redact.New([]byte("ingest"))
	start := func(key string) func(arguments string) uint32 {
		address, _ := startProxy(t, tap.Options{ArgumentsKey: key}, upstream)
		return func(arguments string) uint32 {
			post(t, address, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search"`+arguments+`}}`)
			return ingest.Arguments(spans.next().Arguments)
		}
	}
	const a, respelled, b = `,"arguments":{"q":"private","n":1}`, `, "arguments": {"n": 1, "q": "privat\u0065"}`, `,"arguments":{"q":"private","n":2}`
	one, another, keyed, replica := start(""), start(""), start("a key that both have"), start("a key that both have")
	equal(t, "other arguments differ", redact.ArgumentsDiffer(one(a), one(b)), true)
	equal(t, "respelled", one(respelled), one(a))
	equal(t, "left out", one(""), one(`,"arguments":{}`))
	equal(t, "too long", one(`,"arguments":{"q":"`+strings.Repeat("private ", 10_000)+`"}`), 0)
	equal(t, "two taps have one key unasked", one(a) == another(a), false)
	equal(t, "two taps make the same differ", redact.ArgumentsDiffer(one(a), another(a)), false)
	equal(t, "with a shared key", replica(a), keyed(a))
	equal(t, "with a shared key, others differ", redact.ArgumentsDiffer(keyed(a), replica(b)), true)
	spans.lacks("private", "both have")
}

func TestHealthIsTheTapsOwn(t *testing.T) {
	spans := collect(t)
	address, stop := startProxy(t, tap.Options{}, serve(t, answer(http.StatusServiceUnavailable, "text/plain", "")))
	equal(t, "the tap's", send(t, "GET", address+"/faultline/healthz", "").status, http.StatusOK)
	equal(t, "the server's", send(t, "GET", address+"/healthz", "").status, http.StatusServiceUnavailable)
	stop()
	spans.done()
}
