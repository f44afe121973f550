package queue

import (
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// EmbeddedOptions configure the NATS server inside the process.
type EmbeddedOptions struct {
	Dir string
	// Addr, if set, lets gateways connect. They can publish events and do nothing else.
	Addr string
	// Passwords holds each gateway's, by user name. With none, anyone who can connect may publish.
	Passwords map[string]string
	TLS       *tls.Config
}

// Embedded is a NATS server inside the process.
type Embedded struct {
	server   *server.Server
	password string
}

const ownUser = "$faultline"

// StartEmbedded starts a server that syncs every write before acknowledging it.
func StartEmbedded(o EmbeddedOptions) (*Embedded, error) {
	e := &Embedded{password: rand.Text()}
	options := &server.Options{
		ServerName: "faultline", JetStream: true, StoreDir: o.Dir, SyncAlways: true, NoSigs: true,
		// The streams have limits of their own.
		JetStreamMaxStore: 1 << 50, JetStreamMaxMemory: 1 << 30,
		Users:      []*server.User{{Username: ownUser, Password: e.password}},
		DontListen: o.Addr == "",
	}
	if o.Addr != "" {
		addr, err := net.ResolveTCPAddr("tcp", o.Addr)
		if err != nil {
			return nil, fmt.Errorf("NATS address: %w", err)
		}
		options.Host, _, _ = net.SplitHostPort(o.Addr)
		if options.Port = addr.Port; addr.Port == 0 {
			options.Port = server.RANDOM_PORT
		}
		options.TLSConfig, options.TLSTimeout = o.TLS, 5
		addGateways(options, o.Passwords)
	}
	if err := os.MkdirAll(o.Dir, 0o700); err != nil {
		return nil, err
	}
	var err error
	if e.server, err = server.NewServer(options); err != nil {
		return nil, err
	}
	log := &serverLog{}
	e.server.SetLogger(log, false, false)
	e.server.Start()
	for deadline := time.Now().Add(time.Minute); !e.server.ReadyForConnections(50 * time.Millisecond); {
		if fatal := log.fatal.Load(); fatal != nil {
			e.Stop()
			return nil, errors.New("starting NATS: " + *fatal)
		}
		if time.Now().After(deadline) {
			e.Stop()
			return nil, errors.New("NATS did not start within a minute")
		}
	}
	return e, nil
}

func addGateways(options *server.Options, passwords map[string]string) {
	publishOnly := &server.Permissions{
		Publish:   &server.SubjectPermission{Allow: []string{EventsSubject}},
		Subscribe: &server.SubjectPermission{Allow: []string{"_INBOX.>"}},
	}
	for name, password := range passwords {
		options.Users = append(options.Users, &server.User{Username: name, Password: password, Permissions: publishOnly})
	}
	if len(passwords) == 0 {
		options.NoAuthUser = "anonymous"
		options.Users = append(options.Users, &server.User{Username: options.NoAuthUser, Permissions: publishOnly})
	}
}

// Our own replies stay out of _INBOX, which gateways may subscribe to.
func (e *Embedded) clientOptions() []nats.Option {
	return []nats.Option{nats.InProcessServer(e.server), nats.UserInfo(ownUser, e.password), nats.CustomInboxPrefix("_FAULTLINE")}
}

// Addr is where gateways connect, or nil.
func (e *Embedded) Addr() net.Addr { return e.server.Addr() }

// Stop shuts the server down and waits for its files to be closed.
func (e *Embedded) Stop() {
	e.server.Shutdown()
	e.server.WaitForShutdown()
}

// serverLog passes on what needs attention.
type serverLog struct{ fatal atomic.Pointer[string] }

func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}
func (*serverLog) Warnf(string, ...any)   {}

func (*serverLog) Errorf(format string, args ...any) {
	slog.Warn("NATS", "error", fmt.Sprintf(format, args...))
}

func (l *serverLog) Fatalf(format string, args ...any) {
	l.fatal.Store(new(fmt.Sprintf(format, args...)))
}
