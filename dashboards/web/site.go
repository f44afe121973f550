// Package web serves the dashboards as web pages, and the pages that lead from them to one problem and one failure.
package web

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"runtime"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/chart"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
)

var (
	//go:embed static
	static embed.FS
	//go:embed templates
	templateFiles embed.FS
	templates     = template.Must(template.New("").Option("missingkey=zero").Funcs(words).ParseFS(templateFiles, "templates/*.html"))
)

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// parallelQueries, for all viewers together, leaves most connections to the pipeline. More
// queries than cores would end no sooner, and each would be nearer to its timeout.
var parallelQueries = min(max(runtime.GOMAXPROCS(0), 2), 4)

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

	Searcher query.Searcher
	Trail    func(context.Context, query.Failure) (query.Trail, error)
	Book     func(context.Context) (*correction.Book, error)
	// ReadOnly means that the server refuses every correction.
	ReadOnly bool
	TraceURL TraceURL
}

type site struct {
	Options
	turns chan struct{}
}

// The paths of the pages that are no dashboards.
const (
	searchPath      = "/failures"
	reviewPath      = "/review"
	correctionsPath = "/corrections"
	alertsPath      = "/alerts"
)

// Register adds the pages to a mux.
func Register(mux *http.ServeMux, o Options) {
	s := &site{o, make(chan struct{}, parallelQueries)}
	mux.Handle("GET /{$}", s.serve("dashboard.html", showDashboard))
	mux.Handle("GET /d/{uid}", s.serve("dashboard.html", showDashboard))
	mux.Handle("GET "+dashboards.ProblemsPage, s.serve("dashboard.html", showProblems))
	mux.Handle("GET "+dashboards.ProblemPage+"{id}", s.serve("problem.html", showProblem))
	mux.Handle("GET "+searchPath, s.serve("search.html", showSearch))
	mux.Handle("GET "+dashboards.FailurePage+"{id}", s.serve("failure.html", showFailure))
	mux.Handle("GET "+reviewPath, s.serve("review.html", showReview))
	mux.Handle("GET "+correctionsPath, s.serve("corrections.html", showCorrections))
	mux.Handle("GET "+alertsPath, s.serve("alerts.html", showAlerts))
	mux.Handle("GET /static/{file}", http.FileServerFS(static))
	mux.HandleFunc("GET /static/chart.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		fmt.Fprint(w, chart.Styles)
	})
}

// A refusal is an error that is the request's fault. Any other is taken to be ClickHouse's.
type refusal struct {
	error
	status int
}

// serve writes what show returns with a template, or else its error.
func (s *site) serve(name string, show func(context.Context, *page) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		pageTimeout := 3 * s.QueryTimeout // It includes the wait for a turn.
		ctx, cancel := context.WithTimeout(r.Context(), pageTimeout)
		defer cancel()
		// A viewer who stops reading must not hold the page's results for ever.
		controller := http.NewResponseController(w)
		_ = controller.SetWriteDeadline(time.Now().Add(2 * pageTimeout))

		p := &page{site: s, request: r, Path: r.URL.Path, now: s.Now().UTC(), flush: func() { _ = controller.Flush() }}
		file := name
		data, err := show(ctx, p)
		if err != nil {
			refused, ok := errors.AsType[refusal](err)
			if !ok {
				refused = refusal{err, http.StatusServiceUnavailable}
			}
			w.WriteHeader(refused.status)
			p.Title, p.Fault, p.Live = "This page cannot be shown", err.Error(), false
			file, data = "fault.html", p
		} else if len(p.Mistakes) > 0 {
			w.WriteHeader(http.StatusBadRequest)
		}
		if err := templates.ExecuteTemplate(w, file, data); err != nil && r.Context().Err() == nil {
			slog.Warn("writing a page", "error", err)
		}
	}
}

// A part is something on a page that may fail by itself.
type part[T any] struct {
	Value T
	Err   error
}

// start runs read when it gets a turn, and returns a function that waits for the result.
func start[T any](ctx context.Context, s *site, read func(context.Context) (T, error)) (wait func() part[T]) {
	var result part[T]
	done := make(chan struct{})
	go func() {
		defer close(done)
		select {
		case s.turns <- struct{}{}:
			defer func() { <-s.turns }()
		case <-ctx.Done():
			result.Err = errors.New("it did not get a turn among the other queries")
			return
		}
		ctx, cancel := context.WithTimeout(ctx, s.QueryTimeout)
		defer cancel()
		deadline, _ := ctx.Deadline()
		if result.Value, result.Err = read(ctx); result.Err != nil && !time.Now().Before(deadline) {
			result.Err = errors.New("it took too long; choose a shorter range or a filter")
		}
	}()
	return func() part[T] {
		<-done
		return result
	}
}

func (s *site) query(ctx context.Context, sql string) (wait func() part[dashboards.Result]) {
	return start(ctx, s, func(ctx context.Context) (dashboards.Result, error) { return dashboards.Read(ctx, s.Conn, sql) })
}
