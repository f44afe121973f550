package server

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/alerts/notify"
	"github.com/mcp-faultline/faultline/internal/metrics"
)

// startAlerts evaluates the rules until the server stops, and serves /api/v1/alerts and the runbooks.
func (s *Server) startAlerts(mux *http.ServeMux) (firing func() []alerts.Alert, err error) {
	config := &s.options.Config.Alerts
	receivers, err := notify.Receivers(config)
	if err != nil {
		return nil, err
	}
	// Nobody can follow a link to the address that stands for every interface.
	uiURL := cmp.Or(config.ExternalURL, strings.Replace(s.UIURL, "[::]", "localhost", 1))
	store, err := s.OwnStore()
	if err != nil {
		return nil, err
	}
	evaluator := notify.NewEvaluator(store.Conn, s.Queue, config, uiURL)

	var notifiers []*notify.Notifier
	var recall func([]alerts.Alert)
	if len(receivers) > 0 {
		lease := s.Queue.Lease("alerts")
		s.Go(lease.Keep)
		// Without NATS nobody holds the lease, and being told twice is better than not at all.
		leading := func() bool { return lease.Held() || evaluator.QueueAway() }
		for _, receiver := range receivers {
			notifier := notify.NewNotifier(receiver)
			notifiers = append(notifiers, notifier)
			s.Go(func(ctx context.Context) { notifier.Run(ctx, evaluator.Firing, leading) })
		}
		recall = func(earlier []alerts.Alert) {
			for _, notifier := range notifiers {
				notifier.Recall(earlier)
			}
		}
	}
	s.Go(func(ctx context.Context) { evaluator.Run(ctx, recall) })

	mux.HandleFunc("GET /runbooks/{name}", notify.ServeRunbook)
	mux.HandleFunc("GET /api/v1/alerts", api(nil, func(*http.Request, url.Values) (any, error) { return evaluator.Firing(), nil }))
	return evaluator.Firing, s.Metrics.Observe([]metrics.Gauge{
		{Name: "alerts_firing", Help: "Alerts that are firing."},
		{Name: "alert_receivers_failing", Help: "Receivers that did not take the latest notification."},
	}, func(context.Context) ([]float64, error) {
		var failing float64
		for _, notifier := range notifiers {
			if notifier.Failing() {
				failing++
			}
		}
		return []float64{float64(len(evaluator.Firing())), failing}, nil
	})
}
