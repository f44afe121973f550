package ingest

import (
	"errors"
	"log/slog"
	"net/http"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/durationpb"
)

// retryDelay is what a sender is asked to wait.
const retryDelay = time.Second

// answers is the one place where refusals become statuses. OTLP clients retry 503
// and UNAVAILABLE, and drop the data on a 500.
var answers = map[Reason]struct {
	http int
	grpc codes.Code
}{
	Unauthorized: {http.StatusUnauthorized, codes.Unauthenticated},
	UnknownPath:  {http.StatusNotFound, codes.Unimplemented},
	Unsupported:  {http.StatusUnsupportedMediaType, codes.InvalidArgument},
	Undecodable:  {http.StatusBadRequest, codes.InvalidArgument},
	TooLarge:     {http.StatusRequestEntityTooLarge, codes.ResourceExhausted},
	Busy:         {http.StatusServiceUnavailable, codes.Unavailable},
	QueueAway:    {http.StatusServiceUnavailable, codes.Unavailable},
}

// refuse counts a refused request and returns its answer in both protocols.
func (r *Receiver) refuse(err error) (httpStatus int, answer *status.Status) {
	reason := QueueAway
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		reason = refusal.Reason
	}
	r.Metrics.RefusedRequests.Add(string(reason), 1)
	if reason == UnknownPath {
		r.wrongPaths.Do(func() { slog.Warn("a sender has the wrong URL", "error", printable(err)) })
	}
	answer = status.New(answers[reason].grpc, err.Error())
	if answer.Code() == codes.Unavailable {
		if detailed, err := answer.WithDetails(&errdetails.RetryInfo{RetryDelay: durationpb.New(retryDelay)}); err == nil {
			answer = detailed
		}
	}
	return answers[reason].http, answer
}

// exportResponse encodes the answer that traces, logs and metrics share: empty,
// or a partial success with a count and a message.
func exportResponse(result Result) []byte {
	if result.Rejected == 0 {
		return []byte{}
	}
	partial := protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), uint64(result.Rejected))
	partial = protowire.AppendString(protowire.AppendTag(partial, 2, protowire.BytesType), result.Message())
	return protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), partial)
}
