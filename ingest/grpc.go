package ingest

import (
	"context"
	"crypto/tls"
	"errors"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	_ "google.golang.org/grpc/encoding/gzip" // OTLP requires it.
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"

	"github.com/mcp-faultline/faultline/internal/guard"
)

// grpcReaders limits how many messages are read at once: gRPC tells a message's
// size only by allocating it. The others wait, held back by flow control.
const grpcReaders = 2

// GRPCServer serves OTLP/gRPC to senders that the gate lets in. tlsConfig may be nil.
func (r *Receiver) GRPCServer(gate guard.Gate, tlsConfig *tls.Config) *grpc.Server {
	options := []grpc.ServerOption{
		grpc.ForceServerCodec(rawCodec{}), grpc.MaxRecvMsgSize(MaxBodyBytes), grpc.MaxConcurrentStreams(MaxRequests),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 10 * time.Second, Timeout: 10 * time.Second}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
	}
	if tlsConfig != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(tlsConfig)))
	}
	server := grpc.NewServer(options...)
	readers := make(chan struct{}, grpcReaders)
	serve := func(service string, accept func(context.Context, Request) (Result, error), format Format) {
		// A stream's handler runs before the message is read, so a stranger's costs nothing.
		export := func(_ any, stream grpc.ServerStream) error {
			result, err := r.receive(stream, gate, readers, func(request Request) (Result, error) {
				request.Format = format
				return accept(stream.Context(), request)
			})
			if _, refused := errors.AsType[*Refusal](err); refused {
				_, answer := r.refuse(err)
				return answer.Err()
			}
			if err != nil {
				return err
			}
			return stream.SendMsg(new(exportResponse(result)))
		}
		server.RegisterService(&grpc.ServiceDesc{
			ServiceName: "opentelemetry.proto.collector." + service,
			Streams:     []grpc.StreamDesc{{StreamName: "Export", Handler: export}},
		}, nil)
	}
	serve("trace.v1.TraceService", r.Accept, TracesProtobuf)
	serve("logs.v1.LogsService", r.Accept, LogsProtobuf)
	serve("metrics.v1.MetricsService", func(context.Context, Request) (Result, error) {
		r.Metrics.Dropped.Add("metrics_request", 1)
		return Result{}, nil
	}, 0)
	return server
}

func (r *Receiver) receive(stream grpc.ServerStream, gate guard.Gate, readers chan struct{}, accept func(Request) (Result, error)) (Result, error) {
	ctx := stream.Context()
	var request Request
	var ok bool
	if request.Sender, ok = gate.Admit(strings.Join(metadata.ValueFromIncomingContext(ctx, "authorization"), "")); !ok {
		return Result{}, errUnauthorized
	}
	if !r.requests.TryAcquire(1) {
		return Result{}, errBusy
	}
	defer r.requests.Release(1)
	select {
	case readers <- struct{}{}:
	case <-time.After(5 * time.Second):
		return Result{}, errBusy
	}
	// A slow sender keeps its turn only briefly, or it would hold up all the others.
	yield := sync.OnceFunc(func() { <-readers })
	timer := time.AfterFunc(time.Second, yield)
	err := stream.RecvMsg(&request.Body)
	timer.Stop()
	yield()
	if err != nil {
		return Result{}, err
	}
	if !r.heldBytes.TryAcquire(int64(len(request.Body))) {
		return Result{}, errBusy
	}
	defer r.heldBytes.Release(int64(len(request.Body)))
	return accept(request)
}

// rawCodec hands messages over undecoded.
type rawCodec struct{}

func (rawCodec) Name() string { return "proto" }

func (rawCodec) Marshal(message any) ([]byte, error) { return *message.(*[]byte), nil }

func (rawCodec) Unmarshal(data []byte, message any) error {
	*message.(*[]byte) = data
	return nil
}
