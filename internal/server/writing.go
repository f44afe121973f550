package server

import (
	"cmp"
	"net"
	"net/http"

	"github.com/mcp-faultline/faultline/internal/guard"
)

// readingGate lets in the read token and, since a writer must see what it changes, the write token.
func (o *Options) readingGate() guard.Gate {
	gate := guard.Gate{PrivateHosts: o.AllowAnonymous}
	if o.ReadToken != "" {
		gate.Tokens = map[string]string{"reader": o.ReadToken}
		if o.WriteToken != "" {
			gate.Tokens["writer"] = o.WriteToken
		}
	}
	return gate
}

// writingIsOpen is true only where reading is too, and nobody else can reach the address.
func (o *Options) writingIsOpen() bool {
	return o.WriteToken == "" && o.ReadToken == "" && guard.IsLoopback(o.UIAddr)
}

// writing guards a handler that changes something. Other sites' pages are already kept out of the whole listener.
func (s *Server) writing(next http.Handler) http.Handler {
	gate := guard.Gate{Tokens: map[string]string{"writer": s.options.WriteToken}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, admitted := gate.Admit(r.Header.Get("Authorization"))
		switch {
		case s.options.writingIsOpen() || admitted && s.options.WriteToken != "":
			next.ServeHTTP(w, r)
		case s.options.WriteToken == "":
			http.Error(w, "writing needs a write token here, and this server has none; start it with FAULTLINE_WRITE_TOKEN", http.StatusForbidden)
		default:
			// A Basic challenge would make a browser forget the read token.
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "the write token is needed", http.StatusUnauthorized)
		}
	})
}

// authorOf names whoever made a request. There is one write token, so a name is only as good as its giver's word.
func authorOf(r *http.Request, stated string) string {
	user, _, _ := r.BasicAuth()
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	author := cmp.Or(stated, r.Header.Get("X-Forwarded-Email"), r.Header.Get("X-Forwarded-User"), user, "somebody at "+host)
	return string([]rune(author)[:min(len([]rune(author)), 200)])
}
