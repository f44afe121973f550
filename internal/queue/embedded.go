package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/mcp-faultline/faultline/internal/disk"
	"github.com/mcp-faultline/faultline/internal/pause"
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
	options  *server.Options
	password string
	server   atomic.Pointer[server.Server]
	stop     context.CancelFunc
	stopped  chan struct{}
}

const ownUser = "$faultline"

// StartEmbedded starts a server that syncs every write before acknowledging it.
func StartEmbedded(o EmbeddedOptions) (*Embedded, error) {
	e := &Embedded{password: rand.Text(), stopped: make(chan struct{})}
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
	e.options = options
	log, err := e.launch()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	e.stop = stop
	go e.supervise(ctx, log)
	return e, nil
}

func (e *Embedded) launch() (*serverLog, error) {
	s, err := server.NewServer(e.options.Clone())
	if err != nil {
		return nil, err
	}
	log := &serverLog{}
	s.SetLogger(log, false, false)
	s.Start()
	e.server.Store(s)
	for deadline := time.Now().Add(time.Minute); !s.ReadyForConnections(50 * time.Millisecond); {
		if fatal := log.fatal.Load(); fatal != nil || time.Now().After(deadline) {
			e.shutDown()
			return log, errors.New("starting NATS: " + *cmp.Or(fatal, new("not ready within a minute")))
		}
	}
	return log, nil
}

// supervise restarts the server after a failed write, which JetStream otherwise never gets over.
func (e *Embedded) supervise(ctx context.Context, log *serverLog) {
	defer close(e.stopped)
	for pause.Beat(ctx, time.Second) {
		if !log.writeFailed.Load() && e.server.Load().JetStreamEnabled() || disk.LevelOf(e.options.StoreDir) == disk.Full {
			continue
		}
		slog.Warn("restarting NATS after a failed write")
		e.shutDown()
		if restarted, err := e.launch(); err != nil {
			slog.Error("NATS", "error", err)
		} else {
			log = restarted
		}
	}
	e.shutDown()
}

func (e *Embedded) shutDown() {
	e.server.Load().Shutdown()
	e.server.Load().WaitForShutdown()
}

// InProcessConn connects to the server that is running now.
func (e *Embedded) InProcessConn() (net.Conn, error) { return e.server.Load().InProcessConn() }

// lowOnDisk is false for a nil server, that is, an external one.
func (e *Embedded) lowOnDisk() bool {
	return e != nil && disk.LevelOf(e.options.StoreDir) != disk.Roomy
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
	return []nats.Option{nats.InProcessServer(e), nats.UserInfo(ownUser, e.password), nats.CustomInboxPrefix("_FAULTLINE")}
}

// Addr is where gateways connect, or nil.
func (e *Embedded) Addr() net.Addr { return e.server.Load().Addr() }

// Stop shuts the server down and waits for its files to be closed.
func (e *Embedded) Stop() {
	e.stop()
	<-e.stopped
}

// serverLog passes on what needs attention.
type serverLog struct {
	fatal       atomic.Pointer[string]
	writeFailed atomic.Bool
}

func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}
func (*serverLog) Warnf(string, ...any)   {}

func (l *serverLog) Errorf(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if strings.Contains(text, "write error") || strings.Contains(text, "no space left") {
		l.writeFailed.Store(true)
	}
	slog.Warn("NATS", "error", text)
}

func (l *serverLog) Fatalf(format string, args ...any) {
	l.fatal.Store(new(fmt.Sprintf(format, args...)))
}
