package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/alerts/notify"
	"github.com/mcp-faultline/faultline/internal/metrics"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/report"
)

// startAlerts evaluates the rules until the server stops, and serves the alerts and their runbooks.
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
	evaluator := alerts.NewEvaluator(store.Conn, s.Queue, config, uiURL)
	lease := s.Queue.Lease("alerts")
	// Without NATS nobody holds the lease, and being told twice is better than not at all.
	leading := func() bool { return lease.Held() || evaluator.QueueAway() }
	s.Go(lease.Keep)
	lull := &query.Lull{Conn: store.Conn}
	s.Go(func(ctx context.Context) { evaluator.Run(ctx, lull, leading) })

	calls, err := s.Metrics.CountCalls(context.Background(), store.Conn, s.Queue.Value("calls-total"), lease.Held)
	if err != nil {
		return nil, err
	}
	s.Go(func(ctx context.Context) { calls.Run(ctx, lull) })

	var notifiers []*notify.Notifier
	for _, receiver := range receivers {
		notifier := notify.NewNotifier(receiver)
		notifiers = append(notifiers, notifier)
		s.Go(func(ctx context.Context) { notifier.Run(ctx, evaluator.Firing, leading) })
	}
	if config.WeeklyReport != nil {
		for i, receiver := range receivers {
			s.Go(notify.Weekly{
				Receiver: receiver, Schedule: *config.WeeklyReport, Sent: s.Queue.Value(fmt.Sprint("weekly-report-", i+1)),
				Write: func(ctx context.Context, until time.Time) (alerts.Alert, error) {
					summary, text, err := report.Weekly(ctx, s.Store, until)
					return alerts.WeeklyReport.Alert(uiURL, until, nil, summary, text), err
				},
			}.Run)
		}
	}
	failing := func() (n int) {
		for _, notifier := range notifiers {
			if notifier.Failing() {
				n++
			}
		}
		return n
	}
	if config.Heartbeat != nil {
		heartbeat, err := notify.NewHeartbeat(*config.Heartbeat, uiURL)
		if err != nil {
			return nil, err
		}
		working := func() bool { return leading() && !evaluator.Blind() && failing() < max(len(notifiers), 1) }
		s.Go(func(ctx context.Context) { heartbeat.Run(ctx, working) })
	}

	mux.HandleFunc("GET /runbooks/{name}", alerts.ServeRunbook)
	mux.HandleFunc("GET /api/v1/alerts", api(nil, func(*http.Request, url.Values) (any, error) { return evaluator.Firing(), nil }))
	mux.HandleFunc("GET /api/v1/alerts/history", api(query.ScopeParameters, s.alertHistory))
	return evaluator.Firing, s.Metrics.Observe([]metrics.Gauge{
		{Name: "alerts_firing", Help: "Alerts that are firing."},
		{Name: "alert_receivers_failing", Help: "Receivers that did not take the latest notification."},
	}, func(context.Context) ([]float64, error) {
		return []float64{float64(len(evaluator.Firing())), float64(failing())}, nil
	})
}

func (s *Server) alertHistory(r *http.Request, params url.Values) (any, error) {
	scope, err := query.ParseScope(params, time.Now().UTC())
	if err != nil {
		return nil, badRequest(err)
	}
	episodes, err := alerts.History(r.Context(), s.Store.Conn, scope)
	return map[string]any{"alerts": episodes}, err
}
