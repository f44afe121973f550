// Package pipeline starts the stages of Faultline, and the embedded NATS and
// ClickHouse where no others are named.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/metrics"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/review"
	"github.com/mcp-faultline/faultline/internal/server/config"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/engine"
	"github.com/mcp-faultline/faultline/sink/outcomes"
	"github.com/mcp-faultline/faultline/sink/settle"
)

// Roles are the jobs that a process takes on.
type Roles struct{ Ingest, Worker, UI bool }

// Options configure a pipeline.
type Options struct {
	Roles Roles
	// DataDir is used only for what is embedded.
	DataDir    string
	NATS       queue.Options
	NATSServer queue.EmbeddedOptions
	ClickHouse sink.Options
	Config     config.Config
	// A zero Retention takes data of any age, and drops none.
	Retention sink.Retention
	// NoText and KeepText change a setting of the whole installation. With neither, it stays as it is.
	NoText, KeepText bool
	// Recording says that nothing will come after Drain, so no retry is waited for.
	Recording bool
	// PseudonymKey replaces the key that is otherwise made once and kept in NATS.
	PseudonymKey string
	Reviewer     review.Options
}

// A Pipeline is running until Stop.
type Pipeline struct {
	// Receiver is nil without the ingest role, and Store with that role alone.
	Receiver   *ingest.Receiver
	Store      *sink.Store
	Queue      *queue.Queue
	NATSServer *queue.Embedded
	Metrics    *metrics.Metrics
	Classifier *classify.Classifier

	options Options
	// writer is the store with connections that no reader can use up.
	writer  *sink.Store
	settler *settle.Settler
	judge   *outcomes.Judge
	book    atomic.Pointer[correction.Book]
	rules   atomic.Pointer[ownRules]
	// applying keeps an older reading of the settings from replacing a newer.
	applying sync.Mutex
	ctx      context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
	closers  []func()
}

// ClickHouseDir is where the embedded ClickHouse of a data directory lives.
func ClickHouseDir(dataDir string) string { return filepath.Join(dataDir, "clickhouse") }

// Start returns once every stage is working. ctx governs only the start.
func Start(ctx context.Context, o Options) (*Pipeline, error) {
	p := &Pipeline{options: o}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	for _, step := range []func(context.Context) error{p.checkReviewer, p.prepare, p.openStore, p.openQueue, p.shareRules, p.startIngest, p.keepQueue, p.startWorker, p.startReviewer, p.observe} {
		if err := step(ctx); err != nil {
			p.Stop()
			return nil, err
		}
	}
	return p, nil
}

// Go runs job until Stop, which waits for it.
func (p *Pipeline) Go(job func(context.Context)) { p.running.Go(func() { job(p.ctx) }) }

// Stop ends the stages, and then what they stand on. Queued data stays queued.
func (p *Pipeline) Stop() {
	p.cancel()
	p.running.Wait()
	for _, closer := range slices.Backward(p.closers) {
		closer()
	}
	p.closers = nil
}

func (p *Pipeline) prepare(ctx context.Context) (err error) {
	o := &p.options
	if p.Classifier, err = classify.New(o.Config.Classify); err != nil {
		return err
	}
	p.rules.Store(&ownRules{o.Config, p.Classifier})
	if p.Metrics, err = metrics.New(); err != nil {
		return err
	}
	if o.NATS.URL != "" && (o.ClickHouse.URL != "" || !p.needsStore()) {
		return nil
	}
	lock, err := engine.Lock(ctx, o.DataDir, 2*time.Second)
	if err == nil {
		p.closers = append(p.closers, func() { lock.Close() })
	}
	return err
}

func (p *Pipeline) needsStore() bool { return p.options.Roles.Worker || p.options.Roles.UI }

func (p *Pipeline) openStore(ctx context.Context) (err error) {
	if !p.needsStore() {
		return nil
	}
	o := p.options.ClickHouse
	if o.URL == "" {
		e, err := engine.Start(ctx, ClickHouseDir(p.options.DataDir), "")
		if err != nil {
			return err
		}
		p.closers, o = append(p.closers, e.Stop), sink.Options{URL: e.URL}
	}
	if p.Store, err = sink.Open(o); err != nil {
		return err
	}
	p.closers = append(p.closers, func() { p.Store.Close() })
	if p.writer, err = p.OwnStore(); err != nil {
		return err
	}
	if !p.options.Roles.Worker {
		return nil
	}
	return patiently(ctx, "ClickHouse", func() error { return p.prepareStore(ctx) })
}

func (p *Pipeline) prepareStore(ctx context.Context) error {
	if p.options.ClickHouse.URL != "" {
		if err := p.writer.CheckExact(ctx); err != nil {
			return err
		}
	}
	return p.writer.Migrate(ctx)
}

// OwnStore returns the store with connections of its own, for work that must not wait for readers. It is open until Stop.
func (p *Pipeline) OwnStore() (*sink.Store, error) {
	store, err := p.Store.Apart()
	if err == nil {
		p.closers = append(p.closers, func() { store.Close() })
	}
	return store, err
}

func (p *Pipeline) openQueue(ctx context.Context) (err error) {
	o := p.options.NATS
	if p.options.NoText || p.options.KeepText {
		o.NoText = &p.options.NoText
	}
	if p.options.Roles.Worker {
		if o.Known, err = p.writer.SettingsCopy(ctx); err != nil {
			return err
		}
	}
	if o.URL == "" {
		server := p.options.NATSServer
		server.Dir = filepath.Join(p.options.DataDir, "nats")
		if p.NATSServer, err = queue.StartEmbedded(server); err != nil {
			return err
		}
		p.closers, o.Embedded = append(p.closers, p.NATSServer.Stop), p.NATSServer
	}
	// A reader creates nothing, so that its flags cannot resize the streams.
	o.AsFound = !p.options.Roles.Ingest && !p.options.Roles.Worker
	err = patiently(ctx, "NATS", func() (err error) {
		p.Queue, err = queue.Open(ctx, o)
		return err
	})
	if err == nil {
		p.closers = append(p.closers, p.Queue.Close)
	}
	return err
}

// patiently waits a minute for a service that is starting beside us. A refusal is final.
func patiently(ctx context.Context, service string, try func() error) error {
	attempts := 0
	err := pause.Backoff{First: 250 * time.Millisecond, Longest: time.Second, Patience: time.Minute}.Retry(ctx, func() (bool, error) {
		err := try()
		_, unreachable := errors.AsType[net.Error](err)
		starting := unreachable || errors.Is(err, nats.ErrNoServers) || queue.IsStarting(err) || errors.Is(err, io.EOF)
		if starting && attempts%5 == 0 {
			slog.Warn("waiting up to a minute for "+service, "error", err)
		}
		attempts++
		// Two more tries cover processes that create the same thing at once.
		return starting || attempts <= 2 && !errors.Is(err, sink.ErrInexact), err
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", service, err)
	}
	return cmp.Or(ctx.Err(), err)
}

func (p *Pipeline) startIngest(ctx context.Context) (err error) {
	o := &p.options
	if !o.Roles.Ingest {
		return nil
	}
	p.Receiver = ingest.NewReceiver(ingest.Options{Queue: p.Queue, Metrics: p.Metrics, Config: o.Config.Ingest, MaxAge: o.Retention.Detail})
	p.applySettings()
	p.Go(p.Receiver.ConsumeEvents)
	learnSeal := func(ctx context.Context) error {
		sealed, err := p.Queue.SealedBefore(ctx)
		if err == nil {
			p.Receiver.Seal(sealed)
		}
		return err
	}
	p.every(time.Minute, "reading how far retention has come", learnSeal)
	return learnSeal(ctx)
}

func (p *Pipeline) every(interval time.Duration, what string, job func(context.Context) error) {
	p.Go(func(ctx context.Context) {
		for pause.Beat(ctx, interval) {
			if err := job(ctx); err != nil && ctx.Err() == nil {
				slog.Warn(what+" failed, and will be tried again", "error", err)
			}
		}
	})
}
