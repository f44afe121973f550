package notify

import (
	"context"
	"log/slog"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/pause"
)

const beatEvery = time.Minute

// A Heartbeat tells a dead man's switch that alerts work. It never says that they do not: it stops.
type Heartbeat struct {
	receiver *Receiver
	alert    alerts.Alert
	last     time.Time
	failing  bool
}

// NewHeartbeat returns a heartbeat whose links lead to uiURL.
func NewHeartbeat(to alerts.Receiver, uiURL string) (*Heartbeat, error) {
	receiver, err := newReceiver("heartbeat", to, beatEvery)
	return &Heartbeat{receiver: receiver, alert: alerts.Heartbeat.Alert(uiURL, time.Now(), nil,
		"Faultline's alerts are working", "This is sent every minute. If it stops, nobody will hear of an incident from Faultline.")}, err
}

// Run beats until ctx ends, but only while working.
func (h *Heartbeat) Run(ctx context.Context, working func() bool) {
	for pause.Beat(ctx, 2*time.Second) {
		_ = retries.Retry(ctx, func() (bool, error) {
			err := h.Beat(ctx, working(), time.Now())
			return err != nil, err
		})
	}
}

// Beat sends a beat if one is due at now.
func (h *Heartbeat) Beat(ctx context.Context, working bool, now time.Time) error {
	if !working || now.Sub(h.last) < beatEvery {
		return nil
	}
	err := h.receiver.send(ctx, []*notice{{Alert: h.alert}}, now)
	if err == nil {
		h.last = now
	} else if !h.failing && ctx.Err() == nil {
		slog.Error("the heartbeat failed, and will be tried until it works", "error", err)
	}
	h.failing = err != nil
	return err
}
