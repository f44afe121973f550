// Package guard decides who may use a listener.
package guard

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// A Gate holds a listener's tokens by name. One with none lets everybody in.
type Gate struct {
	Tokens map[string]string
	// PrivateHosts widens the check of the Host header, for a listener that was
	// opened beyond loopback on purpose, to the names that no web site can have.
	PrivateHosts bool
}

// Admit returns the name of the token in an Authorization header. Browsers cannot
// be made to send a bearer token, so it is also taken as a basic password.
func (g Gate) Admit(authorization string) (name string, ok bool) {
	if len(g.Tokens) == 0 {
		return "", true
	}
	scheme, token, _ := strings.Cut(authorization, " ")
	if strings.EqualFold(scheme, "Basic") {
		pair, _ := base64.StdEncoding.DecodeString(token)
		_, token, _ = strings.Cut(string(pair), ":")
	} else if !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	// Digests, so that not even a token's length shows in the timing.
	offered := sha256.Sum256([]byte(strings.TrimSpace(token)))
	for candidate, secret := range g.Tokens {
		if want := sha256.Sum256([]byte(secret)); subtle.ConstantTimeCompare(offered[:], want[:]) == 1 {
			name, ok = candidate, true
		}
	}
	return name, ok
}

// Require answers 401 to a request without one of the tokens.
func (g Gate) Require(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, ok := g.Admit(r.Header.Get("Authorization")); !ok {
			challenge := `Basic realm="Faultline: any user name, and the read token as the password"`
			if strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ") {
				challenge = "Bearer" // Or a page that sends a mistyped write token would make the browser forget the read token.
			}
			w.Header().Set("WWW-Authenticate", challenge)
			http.Error(w, "the read token is needed: as a bearer token, or as the password", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// RefuseBrowsers keeps out web pages of other sites. They may not post; they cannot
// read, since no answer has CORS headers; and where no token stands in the way, a
// name that was made to resolve to loopback does not pass for our own.
func (g Gate) RefuseBrowsers(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(g.Tokens) == 0 && !IsLoopback(r.Host) && (!g.PrivateHosts || !isPrivate(r.Host)) {
			http.Error(w, fmt.Sprintf("without a token, the host name %.80q is not served; use localhost, or set a token", r.Host), http.StatusForbidden)
			return
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		next.ServeHTTP(w, r)
	})
}

// IsLoopback reports whether a host, with or without a port, is this machine alone.
func IsLoopback(addr string) bool {
	host := hostOf(addr)
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

func isPrivate(addr string) bool {
	host := hostOf(addr)
	_, err := netip.ParseAddr(host)
	return err == nil || slices.Contains([]string{"", ".svc", ".local", ".internal", ".localhost"}, path.Ext(host))
}

func hostOf(addr string) string { return strings.ToLower((&url.URL{Host: addr}).Hostname()) }
