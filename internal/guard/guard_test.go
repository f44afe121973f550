package guard_test

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/mcp-faultline/faultline/internal/guard"
)

func TestAdmit(t *testing.T) {
	gate := guard.Gate{Tokens: map[string]string{"edge": "one", "batch": "two"}}
	f := func(authorization, want string) {
		t.Helper()
		if name, ok := gate.Admit(authorization); name != want || ok != (want != "") {
			t.Errorf("%q: got %q and %v, want %q", authorization, name, ok, want)
		}
	}
	basic := func(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }
	f("Bearer one", "edge")
	f("bearer  two ", "batch")
	f(basic("anybody:two"), "batch")
	f(basic("one:"), "")
	f("Basic one", "")
	f("Token one", "")
	f("Bearer on", "")
	f("Bearer ", "")
	f("", "")
	if _, ok := (guard.Gate{}).Admit(""); !ok {
		t.Error("a gate without tokens is shut")
	}
}

func TestRefuseBrowsers(t *testing.T) {
	f := func(gate guard.Gate, method, host, site string, want int) {
		t.Helper()
		request, answer := httptest.NewRequest(method, "/", nil), httptest.NewRecorder()
		request.Host = host
		request.Header.Set("Sec-Fetch-Site", site)
		gate.RefuseBrowsers(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(answer, request)
		if answer.Code != want {
			t.Errorf("%+v: %s to %s from %q: got %d, want %d", gate, method, host, site, answer.Code, want)
		}
	}
	open, private, locked := guard.Gate{}, guard.Gate{PrivateHosts: true}, guard.Gate{Tokens: map[string]string{"reader": "r"}}
	f(open, "GET", "LOCALHOST:4380", "", 200)
	f(open, "GET", "[::1]:4380", "cross-site", 200)
	f(open, "POST", "127.0.0.1:4380", "same-origin", 200)
	f(open, "POST", "127.0.0.1:4380", "same-site", 403)
	f(open, "GET", "localhost.rebound.test", "", 403)
	f(open, "GET", "faultline", "", 403)
	f(private, "GET", "faultline", "", 200)
	f(private, "GET", "faultline.monitoring.svc:4380", "", 200)
	f(private, "GET", "rebound.test", "", 403)
	f(locked, "GET", "faultline.example.test", "", 200)
	f(locked, "PUT", "faultline.example.test", "cross-site", 403)
}
