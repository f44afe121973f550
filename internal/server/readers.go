package server

import (
	"net/http"
	"runtime"
	"strings"
	"time"
)

// Readers share ClickHouse's cores with the counting, so only a few are served at a time.
const (
	// A reader waits this long for a turn, so that a burst is served and not refused.
	readerPatience = 5 * time.Second
	// waitingPerTurn is how many may wait for each that is served.
	waitingPerTurn = 4
)

// limitReaders answers 429 to the requests that ClickHouse has no room for.
func limitReaders(next http.Handler) http.Handler {
	turns := make(chan struct{}, min(max(runtime.GOMAXPROCS(0)/2, 3), 8))
	admitted := make(chan struct{}, cap(turns)*(1+waitingPerTurn))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !readsTheStore(r) {
			next.ServeHTTP(w, r)
			return
		}
		select {
		case admitted <- struct{}{}:
			defer func() { <-admitted }()
			select {
			case turns <- struct{}{}:
				defer func() { <-turns }()
				// A client that stops reading must not keep its turn.
				_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(2 * time.Minute))
				next.ServeHTTP(w, r)
				return
			case <-r.Context().Done():
			case <-time.After(readerPatience):
			}
		default:
		}
		w.Header().Set("Retry-After", "2")
		http.Error(w, "too many pages and reports are being read at once; try again in a moment", http.StatusTooManyRequests)
	})
}

// readsTheStore is false for what is answered from memory, and for writes, which readers must not crowd out.
func readsTheStore(r *http.Request) bool {
	switch first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); first {
	case "metrics", "static", "runbooks":
		return false
	case "mcp":
		return r.Method == http.MethodPost // Its GET only waits for notifications.
	}
	return (r.Method == http.MethodGet || r.Method == http.MethodHead) && r.URL.Path != "/api/v1/alerts"
}
