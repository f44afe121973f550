// Package metrics measures Faultline itself and counts calls, and serves that in Prometheus's format.
package metrics

import (
	"context"
	"errors"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/attribute"
	exporter "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/metric"
	sdk "go.opentelemetry.io/otel/sdk/metric"
)

// Metrics are one process's instruments.
type Metrics struct {
	Received, Refused, Dropped, Unread, RefusedRequests, Stored, DeadLetters Counter
	// Handler serves /metrics.
	Handler http.Handler

	meter    metric.Meter
	registry *prometheus.Registry
}

// A Counter has one label.
type Counter struct {
	counter metric.Int64Counter
	label   string
}

// Add counts n under the given value of the label.
func (c Counter) Add(value string, n int) {
	if n > 0 {
		c.counter.Add(context.Background(), int64(n), metric.WithAttributes(attribute.String(c.label, value)))
	}
}

// New makes instruments that share nothing with any others.
func New() (*Metrics, error) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	reader, err := exporter.New(exporter.WithRegisterer(registry), exporter.WithoutScopeInfo(), exporter.WithoutTargetInfo())
	if err != nil {
		return nil, err
	}
	m := &Metrics{
		Handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		registry: registry,
		meter:    sdk.NewMeterProvider(sdk.WithReader(reader)).Meter("faultline"),
	}
	counter := func(name, label, help string) Counter {
		c, failure := m.meter.Int64Counter("faultline."+name, metric.WithDescription(help))
		err = errors.Join(err, failure)
		return Counter{c, label}
	}
	m.Received = counter("received", "signal", "Spans, log records and events in requests that were acknowledged.")
	m.Refused = counter("refused", "reason", "Items that were refused, with their sender told why.")
	m.Dropped = counter("dropped", "reason", "Items that were sound but of no use.")
	m.Unread = counter("unread", "source", "Records that looked like tool calls and were not understood.")
	m.RefusedRequests = counter("refused_requests", "reason", "Requests that were refused whole.")
	m.Stored = counter("stored", "table", "Observations written to ClickHouse, resends included.")
	m.DeadLetters = counter("dead_letters", "reason", "Messages and events that could not be stored.")
	return m, err
}

// A Gauge is read when the metrics are.
type Gauge struct{ Name, Help string }

// Observe reports gauges from one call of read, which returns their values in order.
// If it fails they are left out, since a stale or zero value would be a lie.
func (m *Metrics) Observe(gauges []Gauge, read func(context.Context) ([]float64, error)) error {
	instruments := make([]metric.Observable, len(gauges))
	for i, g := range gauges {
		var err error
		if instruments[i], err = m.meter.Float64ObservableGauge("faultline."+g.Name, metric.WithDescription(g.Help)); err != nil {
			return err
		}
	}
	_, err := m.meter.RegisterCallback(func(ctx context.Context, o metric.Observer) error {
		if values, err := read(ctx); err == nil {
			for i, value := range values {
				o.ObserveFloat64(instruments[i].(metric.Float64Observable), value)
			}
		}
		return nil
	}, instruments...)
	return err
}
