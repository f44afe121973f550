package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/mcp-faultline/faultline/ingest"
)

// A Client posts to a server's OTLP/HTTP address.
type Client struct {
	HTTP       *http.Client
	URL, Token string
	// Patience is how long a request is retried while the server is busy or away.
	Patience time.Duration

	reached bool
}

var routes = map[ingest.Format]struct{ path, mediaType string }{
	ingest.TracesProtobuf: {"/v1/traces", ingest.ProtobufType},
	ingest.TracesJSON:     {"/v1/traces", ingest.JSONType},
	ingest.LogsProtobuf:   {"/v1/logs", ingest.ProtobufType},
	ingest.LogsJSON:       {"/v1/logs", ingest.JSONType},
	ingest.Events:         {"/v1/events", ingest.JSONType},
}

// Accept is a Target. A server that was never there is not waited for.
func (c *Client) Accept(ctx context.Context, request ingest.Request) (ingest.Result, error) {
	for deadline := time.Now().Add(c.Patience); ; time.Sleep(time.Second) {
		result, retry, err := c.post(ctx, request)
		if !c.reached {
			return result, fmt.Errorf("%w; is faultline serve running, and is --url its OTLP/HTTP address?", err)
		}
		if !retry || ctx.Err() != nil || time.Now().After(deadline) {
			return result, err
		}
		slog.Warn("retrying", "error", err)
	}
}

func (c *Client) post(ctx context.Context, request ingest.Request) (result ingest.Result, retry bool, err error) {
	route := routes[request.Format]
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(c.URL, "/")+route.path, bytes.NewReader(request.Body))
	if err != nil {
		return result, false, err
	}
	post.Header.Set("Content-Type", route.mediaType)
	post.Header.Set("Accept", ingest.ResultType)
	if c.Token != "" {
		post.Header.Set("Authorization", "Bearer "+c.Token)
	}
	answer, err := c.HTTP.Do(post)
	if err != nil {
		return result, true, err
	}
	defer answer.Body.Close()
	c.reached = true
	body, err := io.ReadAll(io.LimitReader(answer.Body, 1<<20))
	if err != nil {
		return result, true, err
	}
	mediaType := answer.Header.Get("Content-Type")
	if mediaType == ingest.ResultType {
		return result, false, json.Unmarshal(body, &result)
	}
	message := gjson.GetBytes(body, "message").String()
	if refusal := new(status.Status); mediaType == ingest.ProtobufType && proto.Unmarshal(body, refusal) == nil {
		message = refusal.GetMessage()
	}
	if answer.StatusCode == http.StatusBadRequest && message != "" {
		return result, false, &ingest.Refusal{Reason: ingest.Undecodable, Err: errors.New(message)}
	}
	retry = slices.Contains([]int{429, 502, 503, 504}, answer.StatusCode)
	return result, retry, fmt.Errorf("%s answered %s: %s", post.URL.Redacted(), answer.Status, cmp.Or(message, "is --url Faultline's OTLP/HTTP address (port 4318)?"))
}
