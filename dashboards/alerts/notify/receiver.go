package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
)

// A Receiver is an Alertmanager, a webhook or a Slack channel.
type Receiver struct {
	// Name says which, without its URL: that is a secret, and no error holds it.
	Name   string
	url    string
	format format
	repeat time.Duration
	// forgets says that it takes an alert to have ended unless it is repeated.
	forgets bool
}

// Receivers returns the configured receivers, with their URLs from the environment where it holds them.
func Receivers(c *alerts.Config) ([]*Receiver, error) {
	var receivers []*Receiver
	for i, configured := range c.Receivers {
		r, err := newReceiver(fmt.Sprint("receiver ", i+1), configured, c.RepeatAfter())
		if err != nil {
			return nil, err
		}
		receivers = append(receivers, r)
	}
	return receivers, nil
}

func newReceiver(name string, configured alerts.Receiver, repeat time.Duration) (*Receiver, error) {
	r := &Receiver{Name: fmt.Sprintf("%s (%s)", name, configured.Type), url: configured.URL, format: formats[configured.Type], repeat: repeat}
	if configured.URLEnv != "" {
		// The variable is not named: a URL that was put in its place by mistake would show.
		if r.url = strings.TrimSpace(os.Getenv(configured.URLEnv)); !alerts.IsWebURL(r.url) {
			return nil, fmt.Errorf("alerts: %s: the variable that url_env names is not set to an http:// or https:// URL", r.Name)
		}
	}
	if configured.Type == alerts.Alertmanager {
		// Alertmanager does the repeating, but forgets an alert that is not refreshed.
		r.repeat, r.forgets = time.Minute, true
		const path = "/api/v2/alerts"
		address, err := url.Parse(r.url)
		if err != nil {
			return nil, fmt.Errorf("alerts: %s: its URL is not valid", r.Name)
		}
		if !strings.HasSuffix(address.Path, path) {
			r.url = address.JoinPath(path).String()
		}
	}
	return r, nil
}

// Send tells of one alert, as firing or, with an end, as resolved.
func (r *Receiver) Send(ctx context.Context, alert alerts.Alert, ended time.Time) error {
	return r.send(ctx, []*notice{{Alert: alert, ended: ended}}, time.Now())
}

// A redirect would turn the POST into a GET, whose success would pass for a delivery.
var client = &http.Client{Timeout: 10 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (r *Receiver) send(ctx context.Context, notices []*notice, now time.Time) error {
	body, err := json.Marshal(r.format.body(notices, now))
	if err == nil {
		err = r.post(ctx, body)
	}
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	return nil
}

func (r *Receiver) post(ctx context.Context, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	answer, err := client.Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode/100 == 2 {
		return nil
	}
	seconds, _ := strconv.Atoi(answer.Header.Get("Retry-After"))
	return &refusal{answer.StatusCode, time.Duration(min(seconds, 300)) * time.Second}
}

// A refusal leaves out the answer's body, which often repeats the URL.
type refusal struct {
	status int
	wait   time.Duration
}

func (r *refusal) Error() string {
	return fmt.Sprintf("it answered %d %s", r.status, http.StatusText(r.status))
}

func (r *refusal) busy() bool {
	return r.status == http.StatusTooManyRequests || r.status > http.StatusInternalServerError
}
