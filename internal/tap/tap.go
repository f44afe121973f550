// Package tap passes MCP traffic through unchanged, and exports a span for each
// request of the client's, with the evidence of why it failed.
//
// Watching never holds a call up: messages are read as they pass, in bounded
// memory, and spans that cannot be delivered are dropped and counted.
package tap

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mcp-faultline/faultline/internal/redact"
)

// DefaultPatience is longer than any call that somebody still waits for is likely to take.
const DefaultPatience = time.Hour

// Options configure a tap of either kind. The rest comes from the OTEL_* variables.
type Options struct {
	// Name replaces the name that the server gives itself.
	Name string
	// Patience is how long a call may stay open before it is reported as timed out.
	Patience time.Duration
	// ArgumentsKey lets the arguments that different taps saw be compared. Without it, each makes its own.
	ArgumentsKey string
	// Identity says where a request names who it is for.
	Identity IdentitySources
	Log      *slog.Logger
}

// A target is the one server behind a tap.
type target struct {
	// label names it until it has named itself. It holds no secret.
	label string
	// identity tells it from others with that label, and is exported only as a short hash.
	identity string
	// host and port are unset for a command.
	host string
	port int
	// ownSecrets are those in its URL or its command.
	ownSecrets []string
}

// A tap holds what both transports share: the open calls, and the way out for spans.
type tap struct {
	Options
	target
	outbox   *outbox
	digester *redact.Redactor

	mu        sync.Mutex
	open      map[callKey][]*call
	openCount int
	// serverInfo is what the server last said of itself, as JSON.
	serverInfo string
	// clients holds the clients' names by session.
	clients *lru.Cache[string, string]
}

func newTap(ctx context.Context, o Options, to target) (*tap, error) {
	o.Patience, o.Log = cmp.Or(o.Patience, DefaultPatience), cmp.Or(o.Log, slog.Default())
	if o.ArgumentsKey = cmp.Or(o.ArgumentsKey, rand.Text()); len(o.ArgumentsKey) < keyLike {
		return nil, fmt.Errorf("FAULTLINE_ARGUMENTS_KEY could be guessed; give it at least %d characters, such as from openssl rand -hex 16", keyLike)
	}
	if err := o.Identity.check(); err != nil {
		return nil, err
	}
	// One reporter is taken to see a call only once, so each tap needs a name of its own.
	service := "tap-" + cmp.Or(o.Name, to.label) + "-" + digest(redact.Text(to.identity))[:6]
	clients, err := lru.New[string, string](maxSessions)
	if err != nil {
		return nil, err
	}
	outbox, err := newOutbox(ctx, service, o.Log)
	return &tap{Options: o, target: to, outbox: outbox, digester: redact.New([]byte(o.ArgumentsKey)), open: map[callKey][]*call{}, clients: clients}, err
}

// Close reports the calls that are still open, and sends what it can until ctx ends.
func (t *tap) Close(ctx context.Context) {
	t.abandonAll(tapStopped)
	t.outbox.close(ctx)
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:16])
}
