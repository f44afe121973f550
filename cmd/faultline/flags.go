package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/engine"
)

// defaultDataDir follows the XDG convention.
func defaultDataDir() string {
	base := os.Getenv("XDG_DATA_HOME")
	if base == "" {
		home, _ := os.UserHomeDir()
		base = filepath.Join(home, ".local", "share")
	}
	return filepath.Join(base, "faultline")
}

// A duration is a flag that also takes days and weeks.
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := query.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

type dataDirFlag struct {
	DataDir string `help:"Where the embedded NATS and ClickHouse keep their data (default: ${default})." default:"${data_dir}" type:"path" placeholder:"DIR"`
}

type clickhouseFlags struct {
	ClickhouseURL     string `help:"A ClickHouse to use in place of the embedded one: clickhouse://USER:PASSWORD@HOST:9000/DATABASE. Set it in the environment if it holds a password." placeholder:"URL" group:"ClickHouse"`
	ClickhouseCluster string `help:"Shard the tables over this cluster." placeholder:"NAME" group:"ClickHouse"`
	ClickhouseCA      string `help:"Use TLS, trusting the certificates in this file. With a public certificate, add ?secure=true to the URL instead." name:"clickhouse-ca" type:"existingfile" placeholder:"FILE" group:"ClickHouse"`
}

func (f clickhouseFlags) options() (sink.Options, error) {
	if f.ClickhouseURL == "" && f.ClickhouseCluster+f.ClickhouseCA != "" {
		return sink.Options{}, errors.New("--clickhouse-cluster and --clickhouse-ca need --clickhouse-url")
	}
	trust, err := trusting(f.ClickhouseCA)
	return sink.Options{URL: f.ClickhouseURL, Cluster: f.ClickhouseCluster, TLS: trust}, err
}

// open reaches the named ClickHouse, or else the embedded one of dataDir, whether
// or not a server is running on it.
func (f clickhouseFlags) open(ctx context.Context, dataDir string) (store *sink.Store, release func(), err error) {
	options, err := f.options()
	if err != nil {
		return nil, nil, err
	}
	stopEngine := func() {}
	if options.URL == "" {
		dir := pipeline.ClickHouseDir(dataDir)
		if _, err := os.Stat(dir); err != nil {
			return nil, nil, fmt.Errorf("there is no store in %s; run faultline serve first, or pass --data-dir or --clickhouse-url", dataDir)
		}
		if options.URL, stopEngine, err = engine.Attach(ctx, dir); err != nil {
			return nil, nil, err
		}
	}
	if store, err = sink.Open(options); err != nil {
		stopEngine()
		return nil, nil, err
	}
	return store, func() { store.Close(); stopEngine() }, nil
}

type natsFlags struct {
	NatsURL   string `help:"NATS servers to use in place of the embedded one: nats://USER:PASSWORD@HOST:4222, with commas between. Set it in the environment if it holds a password." placeholder:"URL" group:"NATS"`
	NatsCreds string `help:"A NATS credentials file." type:"existingfile" placeholder:"FILE" group:"NATS"`
	NatsCA    string `help:"Use TLS, trusting the certificates in this file. With a public certificate, use tls:// instead." name:"nats-ca" type:"existingfile" placeholder:"FILE" group:"NATS"`
}

func (f natsFlags) options() (queue.Options, error) {
	if f.NatsURL == "" && f.NatsCreds+f.NatsCA != "" {
		return queue.Options{}, errors.New("--nats-creds and --nats-ca need --nats-url")
	}
	trust, err := trusting(f.NatsCA)
	return queue.Options{URL: f.NatsURL, CredentialsFile: f.NatsCreds, TLS: trust}, err
}

// clientFlags are for commands that call a running server.
type clientFlags struct {
	Token string `help:"The server's token, if it needs one. Prefer the environment."`
	CA    string `help:"Trust the certificates in this file." name:"ca" type:"existingfile" placeholder:"FILE"`
}

func (f clientFlags) client(url string) (*client.Client, error) {
	trust, err := trusting(f.CA)
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = trust
	return &client.Client{HTTP: &http.Client{Transport: transport, Timeout: 2 * time.Minute}, URL: url, Token: f.Token, Patience: 2 * time.Minute}, err
}

// apiFlags are for commands that read from a running server.
type apiFlags struct {
	URL string `help:"The server's UI address." default:"http://127.0.0.1:4380"`
	clientFlags
}

func (f apiFlags) api() (*client.Client, error) { return f.client(f.URL) }

// ingestFlags are for commands that send to one.
type ingestFlags struct {
	URL string `help:"The server's OTLP/HTTP address. Its UI address does as well, where one process has both." default:"http://127.0.0.1:4318" env:"FAULTLINE_INGEST_URL,FAULTLINE_URL"`
	clientFlags
}

func (f ingestFlags) ingest() (*client.Client, error) { return f.client(f.URL) }

// trusting returns nil if no file is named.
func trusting(caFile string) (*tls.Config, error) {
	if caFile == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", caFile)
	}
	return &tls.Config{RootCAs: roots}, nil
}
