package client

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/pause"
)

var routes = map[ingest.Format]struct{ path, mediaType string }{
	ingest.TracesProtobuf: {"/v1/traces", ingest.ProtobufType},
	ingest.TracesJSON:     {"/v1/traces", ingest.JSONType},
	ingest.LogsProtobuf:   {"/v1/logs", ingest.ProtobufType},
	ingest.LogsJSON:       {"/v1/logs", ingest.JSONType},
	ingest.Events:         {"/v1/events", ingest.JSONType},
}

// Accept is a Target. A server that was never there is not waited for.
func (c *Client) Accept(ctx context.Context, request ingest.Request) (result ingest.Result, err error) {
	err = pause.Backoff{First: 500 * time.Millisecond, Longest: 2 * time.Second, Patience: c.Patience}.Retry(ctx, func() (again bool, err error) {
		result, again, err = c.post(ctx, request)
		if again = again && c.reached && c.Patience > 0; again {
			slog.Warn("retrying", "error", err)
		}
		return again, err
	})
	return result, err
}

func (c *Client) post(ctx context.Context, request ingest.Request) (result ingest.Result, again bool, err error) {
	route := routes[request.Format]
	answer, err := c.send(ctx, Request{
		Method: http.MethodPost, Path: route.path, Body: request.Body,
		Header: http.Header{"Content-Type": {route.mediaType}, "Accept": {ingest.ResultType}},
	})
	if err != nil {
		return result, true, err
	}
	defer answer.Body.Close()
	// A result also comes with the status 400, where every item was rejected.
	if answer.Header.Get("Content-Type") == ingest.ResultType {
		err := json.NewDecoder(answer.Body).Decode(&result)
		return result, err != nil, err
	}
	refusal := refusalIn(answer)
	if refusal.Status == http.StatusBadRequest && refusal.Message != "" {
		return result, false, &ingest.Refusal{Reason: ingest.Undecodable, Err: errors.New(refusal.Message)}
	}
	return result, slices.Contains([]int{429, 502, 503, 504}, refusal.Status), refusal
}
