package server

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// isForIngest reports whether a path belongs to the OTLP/HTTP address rather than the UI's.
func isForIngest(path string) bool { return strings.HasPrefix(path, "/v1/") }

// isForUI lists only the API and the probes: a browser or a scanner learns nothing from the other address.
func isForUI(path string) bool { return strings.HasPrefix(path, "/api/v1/") || path == "/readyz" }

// referring redirects the requests that belong to this process's other listener, so that
// one URL serves every command. Behind a proxy or a port mapping the other port is not
// known, and it only says which address is wanted.
func referring(next http.Handler, belongsToOther func(path string) bool, own, other net.Listener, otherName string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !belongsToOther(r.URL.Path) {
			next.ServeHTTP(w, r)
			return
		}
		asked := url.URL{Host: r.Host}
		if other == nil || asked.Port() != port(own) {
			http.Error(w, fmt.Sprintf("this path is served at Faultline's %s, and this is not that", otherName), http.StatusNotFound)
			return
		}
		there := url.URL{Host: net.JoinHostPort(asked.Hostname(), port(other)), Path: r.URL.Path, RawQuery: r.URL.RawQuery}
		http.Redirect(w, r, there.String(), http.StatusTemporaryRedirect)
	})
}

func port(listener net.Listener) string {
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}
