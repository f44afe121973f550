package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/web"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/config"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
	"github.com/mcp-faultline/faultline/sink"
)

// listenFlags say where a server listens, and who may use it.
type listenFlags struct {
	OtlpGrpcAddr   string       `help:"Where to receive OTLP over gRPC." default:"127.0.0.1:4317" group:"Listening"`
	OtlpHTTPAddr   string       `help:"Where to receive OTLP and events over HTTP." name:"otlp-http-addr" default:"127.0.0.1:4318" group:"Listening"`
	UIAddr         string       `help:"Where to serve the dashboards, the API, probes and metrics." name:"ui-addr" default:"127.0.0.1:4380" group:"Listening"`
	IngestTokens   string       `help:"Bearer tokens for sending, one for each source. Set them in the environment." placeholder:"NAME=TOKEN,..." group:"Listening"`
	ReadToken      string       `help:"The token for reading. Set it in the environment." placeholder:"TOKEN" group:"Listening"`
	WriteToken     string       `help:"The token for corrections and erasure. Without it they are refused, unless the UI is on loopback and has no read token. Set it in the environment." placeholder:"TOKEN" group:"Listening"`
	TraceURL       web.TraceURL `help:"Link each failure to your trace viewer, such as https://jaeger.example.com/trace/{trace_id}." placeholder:"URL" group:"Listening"`
	AllowAnonymous bool         `help:"Allow listening beyond loopback without tokens." group:"Listening"`
	TLSCert        string       `help:"Serve TLS on every listener with this certificate." name:"tls-cert" type:"existingfile" and:"tls" placeholder:"FILE" group:"Listening"`
	TLSKey         string       `help:"The certificate's key." name:"tls-key" type:"existingfile" and:"tls" placeholder:"FILE" group:"Listening"`
}

func (f listenFlags) options() (server.Options, error) {
	o := server.Options{
		GRPCAddr: f.OtlpGrpcAddr, HTTPAddr: f.OtlpHTTPAddr, UIAddr: f.UIAddr,
		IngestTokens: map[string]string{}, ReadToken: f.ReadToken, WriteToken: f.WriteToken, AllowAnonymous: f.AllowAnonymous, TraceURL: f.TraceURL,
	}
	for pair := range strings.FieldsFuncSeq(f.IngestTokens, func(r rune) bool { return r == ',' || r == '\n' }) {
		name, token, _ := strings.Cut(strings.TrimSpace(pair), "=")
		if _, twice := o.IngestTokens[name]; twice {
			return o, errors.New("two ingest tokens have the same name")
		}
		o.IngestTokens[name] = token
	}
	if f.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
		if err != nil {
			return o, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		o.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	return o, nil
}

type serveCmd struct {
	Config string `help:"A YAML file of rules, sources, attribute names and alerts." type:"existingfile" placeholder:"FILE"`
	dataDirFlag
	Roles []string `help:"The jobs of this process: any of ingest, worker and ui." enum:"ingest,worker,ui" default:"ingest,worker,ui"`

	Retention       duration `help:"How long single calls and failures are kept." default:"30d"`
	RollupRetention duration `help:"How long hourly counts are kept." default:"400d"`
	NoText          bool     `help:"Classify at ingest, and keep all message text off every disk. It holds for the whole installation, until --keep-text." xor:"text"`
	KeepText        bool     `help:"Store redacted message text again, after --no-text." xor:"text"`
	PseudonymKey    string   `help:"The key that turns addresses into pseudonyms. By default one is made and kept in NATS. Set it in the environment." placeholder:"KEY"`

	listenFlags
	natsFlags
	NatsAddr     string `help:"Let gateways publish events to the embedded NATS here." placeholder:"HOST:PORT" group:"NATS"`
	NatsReplicas int    `help:"Copies of each stream, on a NATS cluster." default:"1" group:"NATS"`
	QueueMiB     int64  `help:"How much may wait in the queue before senders are told to retry." name:"queue-mib" default:"1024" group:"NATS"`
	clickhouseFlags
	reviewerFlags
}

func (*serveCmd) Help() string {
	return `With no flags, NATS and ClickHouse are embedded and everything listens on loopback.

Example:

	faultline serve --config faultline.yaml`
}

func (c *serveCmd) Run(ctx context.Context) error {
	options, err := c.serverOptions()
	if err != nil {
		return err
	}
	// The heap is small and mostly short-lived, so collecting sooner saves much memory for little CPU.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
	}
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	s, err := server.Start(ctx, options)
	if err != nil {
		return unlessInterrupted(ctx, err)
	}
	defer s.Stop()
	announce(os.Stderr, s)
	reloadRules(ctx, s, c.Config, hangUps)
	slog.Info("stopping")
	return nil
}

// unlessInterrupted treats Ctrl-C during a start as the clean stop that it is.
func unlessInterrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (c *serveCmd) serverOptions() (server.Options, error) {
	o, listenErr := c.listenFlags.options()
	o.Options = pipeline.Options{
		Roles:   pipeline.Roles{Ingest: slices.Contains(c.Roles, "ingest"), Worker: slices.Contains(c.Roles, "worker"), UI: slices.Contains(c.Roles, "ui")},
		DataDir: c.DataDir, NATSServer: queue.EmbeddedOptions{Addr: c.NatsAddr}, NoText: c.NoText, KeepText: c.KeepText, PseudonymKey: c.PseudonymKey,
		Reviewer:  c.reviewer(),
		Retention: sink.Retention{Detail: time.Duration(c.Retention), Rollups: time.Duration(c.RollupRetention)},
	}
	var natsErr, clickhouseErr, configErr error
	o.NATS, natsErr = c.natsFlags.options()
	o.NATS.Replicas, o.NATS.MaxBytes = c.NatsReplicas, c.QueueMiB<<20
	o.ClickHouse, clickhouseErr = c.clickhouseFlags.options()
	o.Config, configErr = config.Load(c.Config)
	return o, errors.Join(listenErr, natsErr, clickhouseErr, configErr, c.check(o.Roles))
}

func (c *serveCmd) check(roles pipeline.Roles) error {
	split := roles != pipeline.Roles{Ingest: true, Worker: true, UI: true}
	switch {
	case roles == pipeline.Roles{}:
		return errors.New("--roles names no role")
	case split && c.NatsURL == "":
		return errors.New("--roles needs --nats-url, so that the processes share one queue")
	case split && c.ClickhouseURL == "" && (roles.Worker || roles.UI):
		return errors.New("the worker and ui roles need --clickhouse-url, so that the processes share one store")
	case c.NatsURL != "" && c.NatsAddr != "":
		return errors.New("--nats-addr is for the embedded NATS; with --nats-url, gateways publish there")
	case c.Retention < duration(time.Hour) || c.RollupRetention < c.Retention:
		return errors.New("--retention must be at least 1h, and --rollup-retention at least as long")
	case c.QueueMiB < 2 || c.QueueMiB > 1<<30:
		return errors.New("--queue-mib must be at least 2")
	}
	return nil
}

// announce says where to point an exporter and a browser.
func announce(w io.Writer, s *server.Server) {
	fmt.Fprint(w, "\nFaultline is running.\n\n")
	line := func(label, address, suffix string) {
		if address != "" {
			fmt.Fprintf(w, "  %-12s %s%s\n", label, address, suffix)
		}
	}
	line("Dashboards", s.UIURL, "")
	line("OTLP/HTTP", s.IngestURL, "")
	line("OTLP/gRPC", s.GRPCAddr, "")
	line("Events", s.IngestURL, "/v1/events")
	if s.NATSServer != nil && s.NATSServer.Addr() != nil {
		line("NATS", s.NATSServer.Addr().String(), ", subject "+queue.EventsSubject)
	}
	if s.IngestURL != "" {
		fmt.Fprintf(w, "\nPoint an exporter here:\n\n  OTEL_EXPORTER_OTLP_ENDPOINT=%s OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf\n", s.IngestURL)
	}
	fmt.Fprintln(w)
}
