// Package web serves the dashboards as web pages, for those who have no Grafana.
package web

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/chart"
)

var (
	//go:embed static
	static embed.FS
	//go:embed *.html
	templateFiles embed.FS
	templates     = template.Must(template.ParseFS(templateFiles, "*.html"))
)

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

const (
	// parallelQueries, for all viewers together, leaves most connections to the pipeline.
	parallelQueries = 4
	// pageTimeout includes the wait for a turn.
	pageTimeout = 30 * time.Second
)

// Options say what the pages show.
type Options struct {
	Conn       driver.Conn
	Dashboards []dashboards.Dashboard
	Firing     func() []alerts.Alert
	Now        func() time.Time
	// QueryTimeout is how long a panel may run before the page goes on without it.
	QueryTimeout time.Duration
	// IngestURL, empty if this process receives nothing, and IngestNeedsToken go into the advice on sending data.
	IngestURL        string
	IngestNeedsToken bool
}

type site struct {
	Options
	turns chan struct{}
}

// Register adds the pages to a mux.
func Register(mux *http.ServeMux, o Options) {
	s := &site{o, make(chan struct{}, parallelQueries)}
	mux.HandleFunc("GET /{$}", s.serveDashboard)
	mux.HandleFunc("GET /d/{uid}", s.serveDashboard)
	mux.Handle("GET /static/{file}", http.FileServerFS(static))
	mux.HandleFunc("GET /static/chart.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		fmt.Fprint(w, chart.Styles)
	})
}

func (s *site) serveDashboard(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-store")
	ctx, cancel := context.WithTimeout(r.Context(), pageTimeout)
	defer cancel()
	// A viewer who stops reading must not hold the page's results for ever.
	controller := http.NewResponseController(w)
	_ = controller.SetWriteDeadline(time.Now().Add(2 * pageTimeout))

	p := &page{site: s, flush: func() { _ = controller.Flush() }}
	uid := r.PathValue("uid")
	i := slices.IndexFunc(s.Dashboards, func(d dashboards.Dashboard) bool { return d.UID == uid || uid == "" })
	if i < 0 {
		w.WriteHeader(http.StatusNotFound)
		p.Title, p.Problem = "Not found", "There is no such dashboard."
	} else if err := p.choose(s.Dashboards[i], r.URL.RawQuery); err != nil {
		w.WriteHeader(http.StatusBadRequest)
		p.Problem = err.Error()
	} else {
		p.load(ctx, r.Host)
	}
	if err := templates.ExecuteTemplate(w, "page.html", p); err != nil && r.Context().Err() == nil {
		slog.Warn("writing a page", "error", err)
	}
}

// start runs a query when it gets a turn, and returns a function that waits for the result.
func (s *site) start(ctx context.Context, sql string) (wait func() (dashboards.Result, error)) {
	var result dashboards.Result
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		select {
		case s.turns <- struct{}{}:
			defer func() { <-s.turns }()
		case <-ctx.Done():
			err = errors.New("it did not get a turn among the other queries")
			return
		}
		ctx, cancel := context.WithTimeout(ctx, s.QueryTimeout)
		defer cancel()
		deadline, _ := ctx.Deadline()
		if result, err = dashboards.Read(ctx, s.Conn, sql); err != nil && !time.Now().Before(deadline) {
			err = errors.New("it took too long; choose a shorter range or a filter")
		}
	}()
	return func() (dashboards.Result, error) {
		<-done
		return result, err
	}
}
