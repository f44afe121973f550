package emitter

import (
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// tap is Faultline's own pass-through, which adds the evidence that the conventions have no place for.
var tap = profile{
	name:    "tap",
	matches: func(s *Span) bool { return s.Scope == "faultline/tap" },
	read: func(s *Span, r *Report) bool {
		r.Role = observation.Server
		if r.ServerFrom == observation.FromService {
			// The service is the tap, not the server behind it.
			r.nameServer(s.Get("faultline.upstream"), observation.FromID)
		}
		if s.Is("faultline.unread", true) {
			r.Traits |= observation.Blind
		}
		if r.Evidence.Response = s.Get("faultline.response"); r.Evidence.Response != "" {
			r.Evidence.Error = "" // The status message only repeats a part of it.
		}
		if s.Has("faultline.credential_sent") {
			r.Evidence.CredentialSent = new(s.Is("faultline.credential_sent", true))
		}
		// Evidence has one set of headers for both directions, which is read from the response's.
		for _, a := range s.Attributes.list {
			if name, ok := strings.CutPrefix(a.key, "http.request.header."); ok {
				s.Attributes.Add("http.response.header."+name, a.value)
			}
		}
		return true
	},
}
