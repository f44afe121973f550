package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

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

func (f clientFlags) httpClient() (*http.Client, error) {
	trust, err := trusting(f.CA)
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = trust
	return &http.Client{Transport: transport, Timeout: 2 * time.Minute}, err
}

// call returns the body of a running server's answer, if that is 200.
func (f clientFlags) call(ctx context.Context, method, base, path string) (io.ReadCloser, error) {
	client, err := f.httpClient()
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(base, "/")+path, nil)
	if err != nil {
		return nil, err
	}
	if f.Token != "" {
		request.Header.Set("Authorization", "Bearer "+f.Token)
	}
	answer, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w; is faultline serve running at --url?", err)
	}
	if answer.StatusCode != http.StatusOK {
		defer answer.Body.Close()
		text, _ := io.ReadAll(io.LimitReader(answer.Body, 500))
		return nil, fmt.Errorf("%s answered %s: %q", request.URL.Redacted(), answer.Status, strings.TrimSpace(string(text)))
	}
	return answer.Body, nil
}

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
