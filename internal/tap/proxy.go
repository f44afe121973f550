package tap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcp-faultline/faultline/internal/guard"
)

const (
	// drainTime is how long open calls may go on once the tap is told to stop.
	drainTime = 5 * time.Second
	// Node and uvicorn close an idle connection after 5 s, and a call sent just then would be lost.
	idleTime = 4 * time.Second
	// healthPath is the one path that is not passed on. A plain /healthz may be the server's own.
	healthPath = "/faultline/healthz"
)

// A Proxy is a tap in front of a Streamable HTTP server.
type Proxy struct {
	*tap
	upstream     *url.URL
	allowedHosts []string
	transport    *http.Transport
	buffers      buffers
	// stopping ends when Serve is told to stop.
	stopping context.Context
	stop     context.CancelFunc
	// resumable holds each broken *stream under its session and last event id.
	resumable sync.Map
}

// NewProxy forwards to the server at the upstream URL. It answers to IP addresses,
// localhost and the allowed host names.
func NewProxy(ctx context.Context, o Options, upstream string, allowedHosts []string) (*Proxy, error) {
	u, err := url.Parse(upstream)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The parser's error would quote the URL, with any key in it.
		return nil, errors.New("--upstream must be the server's URL, such as http://127.0.0.1:3001/mcp")
	}
	port, _ := strconv.Atoi(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]))
	t, err := newTap(ctx, o, target{label: u.Host, identity: u.Host + u.Path, host: u.Hostname(), port: port, ownSecrets: secretsInURL(u)})
	if err != nil {
		return nil, err
	}
	// A bare transport follows no redirect, and takes no proxy from the environment.
	p := &Proxy{tap: t, upstream: u, allowedHosts: allowedHosts, transport: &http.Transport{
		DialContext: (&net.Dialer{Timeout: 30 * time.Second}).DialContext, TLSHandshakeTimeout: 30 * time.Second,
		ForceAttemptHTTP2: true, DisableCompression: true, MaxIdleConnsPerHost: 256, IdleConnTimeout: idleTime,
	}}
	p.stopping, p.stop = context.WithCancel(context.Background())
	return p, nil
}

// Upstream returns the server's origin, which is safe to print.
func (p *Proxy) Upstream() string { return p.upstream.Scheme + "://" + p.upstream.Host }

// Serve passes requests on until ctx ends, and then lets open calls finish for a while.
func (p *Proxy) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: p, ReadHeaderTimeout: time.Minute, DisableGeneralOptionsHandler: true}
	defer p.transport.CloseIdleConnections()
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	p.stop()
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if server.Shutdown(draining) != nil {
		p.abandonAll(tapStopped) // Before the connections close, which would look like the clients' doing.
	}
	return nil
}

// quiet takes the reverse proxy's complaints about broken streams, which are spans here.
var quiet = log.New(io.Discard, "", 0)

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if host := p.stranger(r); host != "" {
		http.Error(w, fmt.Sprintf("faultline tap: host not allowed: %.80q; name it with --allow-host", host), http.StatusForbidden)
		return
	}
	if r.URL.Path == healthPath {
		_, _ = io.WriteString(w, "ok\n")
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	x := p.newExchange(r)
	defer x.finish() // Also when the reverse proxy panics, to pass on a broken stream.
	(&httputil.ReverseProxy{
		Transport: p.transport, FlushInterval: -1, BufferPool: &p.buffers, ErrorLog: quiet,
		Rewrite: func(r *httputil.ProxyRequest) {
			p.address(r)
			x.watchRequest(r.Out)
			if x.isEndless() {
				x.release = context.AfterFunc(p.stopping, cancel)
			}
		},
		ModifyResponse: func(response *http.Response) error {
			// Present but empty, these keep net/http from making up what the server left out.
			w.Header()["Content-Type"], w.Header()["Date"] = nil, nil
			x.watchResponse(response)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			x.noteError(err)
			http.Error(w, "faultline tap: "+err.Error(), http.StatusBadGateway)
		},
	}).ServeHTTP(w, r.WithContext(ctx))
}

// address points a request at the upstream. Other paths than the endpoint's pass
// too, on the same origin, because OAuth needs them.
func (p *Proxy) address(r *httputil.ProxyRequest) {
	out, in := r.Out, r.In
	out.Host = ""
	out.URL = &url.URL{Scheme: p.upstream.Scheme, Host: p.upstream.Host, Path: in.URL.Path, RawPath: in.URL.RawPath, RawQuery: in.URL.RawQuery}
	for _, name := range [...]string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := in.Header[name]; ok {
			out.Header[name] = values // The reverse proxy has removed them.
		}
	}
	if !p.isEndpoint(in.URL.Path) {
		return
	}
	if in.URL.Path == "/" {
		out.URL.Path, out.URL.RawPath = p.upstream.Path, p.upstream.RawPath
	}
	if query := p.upstream.RawQuery; query != "" && query != in.URL.RawQuery {
		out.URL.RawQuery = strings.TrimSuffix(query+"&"+in.URL.RawQuery, "&")
	}
	if p.upstream.User != nil && in.Header.Get("Authorization") == "" {
		out.Header.Set("Authorization", "Basic "+basicCredential(p.upstream.User))
	}
}

func (p *Proxy) isEndpoint(path string) bool {
	return path == "/" || strings.TrimSuffix(path, "/") == strings.TrimSuffix(p.upstream.Path, "/")
}

// stranger returns the host name for which a request must be refused, if any.
//
// The upstream sees its own name as the Host, so the check against DNS rebinding
// falls to the tap. Origin passes, for the upstream to judge, unless the tap would
// lend the page a part of the upstream's URL, which may be a key.
func (p *Proxy) stranger(r *http.Request) string {
	host := (&url.URL{Host: r.Host}).Hostname()
	if _, err := netip.ParseAddr(host); err != nil && !p.allows(host) {
		return host
	}
	lends := p.upstream.User != nil || p.upstream.RawQuery != "" || r.URL.Path == "/" && len(p.upstream.Path) > 1
	if origin := r.Header.Get("Origin"); origin != "" && lends {
		if page, err := url.Parse(origin); err != nil || !p.allows(page.Hostname()) {
			return origin
		}
	}
	return ""
}

func (p *Proxy) allows(host string) bool {
	return guard.IsLoopback(host) || slices.ContainsFunc(p.allowedHosts, func(allowed string) bool {
		return strings.EqualFold((&url.URL{Host: allowed}).Hostname(), host)
	})
}

type buffers struct{ pool sync.Pool }

type buffer = [32 << 10]byte

func (b *buffers) Get() []byte {
	if used, ok := b.pool.Get().(*buffer); ok {
		return used[:]
	}
	return new(buffer)[:]
}

func (b *buffers) Put(used []byte) { b.pool.Put((*buffer)(used)) }
