// Package server puts a pipeline on the network.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/mcp-faultline/faultline/dashboards/web"
	"github.com/mcp-faultline/faultline/internal/guard"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
)

// Options configure a server.
type Options struct {
	pipeline.Options
	// An empty address is not listened on.
	GRPCAddr, HTTPAddr, UIAddr string
	// IngestTokens holds each source's token by its name.
	IngestTokens          map[string]string
	ReadToken, WriteToken string
	// AllowAnonymous permits listening beyond loopback without a token.
	AllowAnonymous bool
	TLS            *tls.Config
	TraceURL       web.TraceURL
	// PanelTimeout is how long a page waits for one query. Zero means twenty seconds.
	PanelTimeout time.Duration
}

// A Server is listening until Stop.
type Server struct {
	*pipeline.Pipeline
	// Where it listens, with any port 0 resolved. Each is empty if it does not.
	GRPCAddr, IngestURL, UIURL string

	options Options
	stops   []func(context.Context)
}

// maxConnections bounds each listener, and so the memory that idle peers can hold.
const maxConnections = 4096

// Start binds the addresses first, so that a clash is reported at once.
func Start(ctx context.Context, o Options) (_ *Server, err error) {
	if !o.Roles.Ingest {
		o.GRPCAddr, o.HTTPAddr = "", ""
	}
	if err := o.refuseOpenDoors(); err != nil {
		return nil, err
	}
	listeners := map[string]net.Listener{}
	defer func() {
		for _, listener := range listeners {
			if err != nil {
				listener.Close()
			}
		}
	}()
	for flag, addr := range map[string]string{"--otlp-grpc-addr": o.GRPCAddr, "--otlp-http-addr": o.HTTPAddr, "--ui-addr": o.UIAddr} {
		if addr == "" {
			continue
		}
		listener, err := net.Listen("tcp", addr)
		if err != nil {
			return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
		}
		listeners[flag] = netutil.LimitListener(listener, maxConnections)
	}

	s := &Server{options: o}
	o.NATSServer.Passwords, o.NATSServer.TLS = o.IngestTokens, o.TLS
	if s.Pipeline, err = pipeline.Start(ctx, o.Options); err != nil {
		return nil, err
	}
	gate := guard.Gate{Tokens: o.IngestTokens, PrivateHosts: o.AllowAnonymous}
	if listener := listeners["--otlp-grpc-addr"]; listener != nil {
		s.serveGRPC(listener, gate)
	}
	if listener := listeners["--otlp-http-addr"]; listener != nil {
		s.IngestURL = s.url(listener)
		s.serveHTTP(listener, referring(s.Receiver.Handler(gate), isForUI, listener, listeners["--ui-addr"], "UI address (port 4380 by default)"))
	}
	if listener := listeners["--ui-addr"]; listener != nil {
		s.UIURL = s.url(listener)
		handler, err := s.uiHandler()
		if err != nil {
			s.Stop()
			return nil, err
		}
		s.serveHTTP(listener, referring(handler, isForIngest, listener, listeners["--otlp-http-addr"], "OTLP/HTTP address (port 4318 by default)"))
	}
	return s, nil
}

func (o *Options) refuseOpenDoors() error {
	refuse := func(addr, variable string) error {
		if _, _, err := net.SplitHostPort(addr); err != nil && addr != "" {
			return fmt.Errorf("%q is not an address; want HOST:PORT, such as 127.0.0.1:4318", addr)
		}
		if addr == "" || guard.IsLoopback(addr) || o.AllowAnonymous {
			return nil
		}
		return fmt.Errorf("%s is open beyond this machine and has no token; set %s, or pass --allow-anonymous", addr, variable)
	}
	var problems []error
	if len(o.IngestTokens) == 0 {
		for _, addr := range []string{o.GRPCAddr, o.HTTPAddr, o.NATSServer.Addr} {
			problems = append(problems, refuse(addr, "FAULTLINE_INGEST_TOKENS"))
		}
	}
	if o.ReadToken == "" {
		problems = append(problems, refuse(o.UIAddr, "FAULTLINE_READ_TOKEN"))
	}
	holder := map[string]string{o.ReadToken: "reading"}
	if o.WriteToken != "" && o.WriteToken == o.ReadToken {
		problems = append(problems, errors.New("reading and writing have the same token; give each its own"))
	}
	holder[o.WriteToken] = "writing"
	for name, token := range o.IngestTokens {
		switch other, taken := holder[token]; {
		case token == "" || name == "" || strings.ContainsAny(name, "/ \t\r\n$"):
			// The name is not quoted: without an equals sign, it is the token.
			problems = append(problems, errors.New("ingest tokens must be NAME=TOKEN pairs between commas, with no space, $ or / in a name"))
		case taken:
			problems = append(problems, fmt.Errorf("%s and %s have the same token; give each its own", other, name))
		}
		holder[token] = name
	}
	return errors.Join(problems...)
}

func (s *Server) url(listener net.Listener) string {
	if s.options.TLS != nil {
		return "https://" + listener.Addr().String()
	}
	return "http://" + listener.Addr().String()
}

func (s *Server) serveGRPC(listener net.Listener, gate guard.Gate) {
	s.GRPCAddr = listener.Addr().String()
	server := s.Receiver.GRPCServer(gate, s.options.TLS)
	go func() { _ = server.Serve(listener) }()
	s.stops = append(s.stops, func(ctx context.Context) {
		defer context.AfterFunc(ctx, server.Stop)()
		server.GracefulStop()
	})
}

func (s *Server) serveHTTP(listener net.Listener, handler http.Handler) {
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
	if s.options.TLS != nil {
		listener = tls.NewListener(listener, s.options.TLS)
	}
	go func() { _ = server.Serve(listener) }()
	s.stops = append(s.stops, func(ctx context.Context) {
		if server.Shutdown(ctx) != nil {
			server.Close()
		}
	})
}

// Stop answers the requests in flight, and then stops the pipeline.
func (s *Server) Stop() {
	ctx, cancel := context.WithTimeout(context.Background(), 6*time.Second)
	defer cancel()
	var stopping sync.WaitGroup
	for _, stop := range s.stops {
		stopping.Go(func() { stop(ctx) })
	}
	stopping.Wait()
	s.Pipeline.Stop()
}
