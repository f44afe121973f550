package tap

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcp-faultline/faultline/internal/redact"
)

const (
	// scope is how Faultline recognises the tap's spans.
	scope = "faultline/tap"
	// defaultQueue holds at most about 64 MiB of evidence.
	defaultQueue = 4096
	// Clients often kill a stdio server outright, and what waits in the queue goes with it.
	defaultDelay = 250 * time.Millisecond
	// defaultTimeout covers a batch's retries too. The SDK's 10 s would not outlast a restart of Faultline.
	defaultTimeout = time.Minute
	warnEvery      = time.Minute
)

// An outbox is the SDK's pipeline, with a count of the spans that it fails to deliver.
type outbox struct {
	sdk.SpanExporter
	provider *sdk.TracerProvider
	tracer   trace.Tracer
	log      *slog.Logger
	queue    int64

	// Of the spans made, the exporter has taken some, and of those delivered some.
	made, taken, delivered atomic.Int64
	overflowed, warnedAt   atomic.Int64
}

func newOutbox(ctx context.Context, service string, log *slog.Logger) (*outbox, error) {
	sampler, err := samplerFromEnvironment()
	if err != nil {
		return nil, err
	}
	// No detector of the process: it would export the command's arguments.
	identity, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", exportable(service)), attribute.String("service.instance.id", rand.Text())),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	o := &outbox{log: log, queue: int64(positive(os.Getenv("OTEL_BSP_MAX_QUEUE_SIZE"), defaultQueue))}
	if o.SpanExporter, err = exporterFromEnvironment(ctx); err != nil {
		return nil, err
	}
	o.provider = sdk.NewTracerProvider(sdk.WithResource(identity), sdk.WithSampler(sampler),
		sdk.WithBatcher(o, sdk.WithMaxQueueSize(int(o.queue)),
			sdk.WithBatchTimeout(millis(os.Getenv("OTEL_BSP_SCHEDULE_DELAY"), defaultDelay)),
			sdk.WithExportTimeout(millis(os.Getenv("OTEL_BSP_EXPORT_TIMEOUT"), defaultTimeout))))
	o.tracer = o.provider.Tracer(scope)
	return o, nil
}

func positive(setting string, otherwise int) int {
	if n, err := strconv.Atoi(setting); err == nil && n > 0 {
		return n
	}
	return otherwise
}

func millis(setting string, otherwise time.Duration) time.Duration {
	return cmp.Or(time.Duration(positive(setting, 0))*time.Millisecond, otherwise)
}

func otlpSetting(name string) string {
	return strings.TrimSpace(cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name)))
}

// exporterFromEnvironment defaults to a local faultline serve. The SDK's own default is TLS.
func exporterFromEnvironment(ctx context.Context) (sdk.SpanExporter, error) {
	endpoint := otlpSetting("ENDPOINT")
	if lower := strings.ToLower(endpoint); endpoint != "" && !strings.HasPrefix(lower, "http://") && !strings.HasPrefix(lower, "https://") {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must be a URL, such as http://127.0.0.1:4318")
	}
	timeout := millis(otlpSetting("TIMEOUT"), defaultTimeout)
	retry := otlptracehttp.RetryConfig{Enabled: true, InitialInterval: 500 * time.Millisecond, MaxInterval: 5 * time.Second, MaxElapsedTime: timeout}
	switch protocol := strings.ToLower(otlpSetting("PROTOCOL")); protocol {
	case "", "http/protobuf", "http/json":
		options := []otlptracehttp.Option{otlptracehttp.WithTimeout(timeout), otlptracehttp.WithRetry(retry)}
		if endpoint == "" {
			options = append(options, otlptracehttp.WithEndpointURL("http://127.0.0.1:4318/v1/traces"))
		}
		return otlptracehttp.New(ctx, options...)
	case "grpc":
		options := []otlptracegrpc.Option{otlptracegrpc.WithTimeout(timeout), otlptracegrpc.WithRetry(otlptracegrpc.RetryConfig(retry))}
		if endpoint == "" {
			options = append(options, otlptracegrpc.WithEndpointURL("http://127.0.0.1:4317"))
		}
		return otlptracegrpc.New(ctx, options...)
	default:
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL is %q; use http/protobuf, http/json or grpc", protocol)
	}
}

// ExportSpans reports failures itself, since the SDK would log each on the server's standard error.
func (o *outbox) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	o.taken.Add(int64(len(spans)))
	if err := o.SpanExporter.ExportSpans(ctx, spans); err != nil {
		o.lose(err)
	} else {
		o.delivered.Add(int64(len(spans)))
	}
	// The SDK drops in silence what its queue has no room for.
	if over := o.made.Load() - o.taken.Load() - o.queue; over > o.overflowed.Load() {
		o.overflowed.Store(over)
		o.lose(fmt.Errorf("more than %d spans are waiting; see OTEL_BSP_MAX_QUEUE_SIZE", o.queue))
	}
	return nil
}

// lose says, now and then, why calls go unreported.
func (o *outbox) lose(why error) {
	last, now := o.warnedAt.Load(), time.Now().UnixNano()
	if now-last > int64(warnEvery) && o.warnedAt.CompareAndSwap(last, now) {
		o.log.Warn("faultline tap: calls pass, but some are not reported", "reason", redact.Text(why.Error()))
	}
}

func (o *outbox) close(ctx context.Context) {
	_ = o.provider.Shutdown(ctx) // The count says more than its error.
	if lost := o.made.Load() - o.delivered.Load(); lost > 0 {
		o.log.Warn("faultline tap: spans were not delivered; is Faultline at OTEL_EXPORTER_OTLP_ENDPOINT?", "lost", lost, "of", o.made.Load())
	}
}
