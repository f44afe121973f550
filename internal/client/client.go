// Package client calls a running Faultline: to send it data and files, and to read its API.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/mcp-faultline/faultline/ingest"
)

// A Client calls one server.
type Client struct {
	HTTP       *http.Client
	URL, Token string
	// Patience is how long Accept tries again while the server is busy or away. Zero tries once.
	Patience time.Duration

	reached bool
}

// A Request is one call of the API. Its zero Method is GET.
type Request struct {
	Method, Path string
	Params       url.Values
	Header       http.Header
	Body         []byte
}

// A StatusError is an answer other than success.
type StatusError struct {
	Status int
	// Message is the server's reason, if it gave one.
	Message string
	url     string
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("%s answered %d %s", e.url, e.Status, http.StatusText(e.Status))
	if e.Message != "" {
		text += fmt.Sprintf(": %q", e.Message)
	}
	switch e.Status {
	case http.StatusUnauthorized:
		text += "; set FAULTLINE_TOKEN to the token that it wants"
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		text += "; " + whichURL
	}
	return text
}

const whichURL = "is --url the address of Faultline, such as http://127.0.0.1:4380?"

// Do returns the body of a successful answer.
func (c *Client) Do(ctx context.Context, r Request) (io.ReadCloser, error) {
	answer, err := c.send(ctx, r)
	if err != nil {
		return nil, err
	}
	if answer.StatusCode/100 != 2 {
		defer answer.Body.Close()
		return nil, refusalIn(answer)
	}
	return answer.Body, nil
}

// JSON decodes a successful answer into result.
func (c *Client) JSON(ctx context.Context, r Request, result any) error {
	body, err := c.Do(ctx, r)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := json.NewDecoder(body).Decode(result); err != nil {
		return fmt.Errorf("the answer to %s is not the JSON that was expected (%w); %s", r.Path, err, whichURL)
	}
	return nil
}

func (c *Client) send(ctx context.Context, r Request) (*http.Response, error) {
	base, err := url.Parse(c.URL)
	if err != nil || base.Host == "" {
		return nil, errors.New("that is no URL; " + whichURL)
	}
	target := base.JoinPath(r.Path)
	target.RawQuery = r.Params.Encode()
	request, err := http.NewRequestWithContext(ctx, r.Method, target.String(), bytes.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	if r.Header != nil {
		request.Header = r.Header.Clone()
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	answer, err := c.HTTP.Do(request)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return nil, fmt.Errorf("no server answers at %s (%w); start faultline serve, or name its address with --url", base.Redacted(), failure.Err)
	}
	c.reached = c.reached || err == nil
	return answer, err
}

// refusalIn reads the reason in any of the forms that the server writes: OTLP's two, and text.
func refusalIn(answer *http.Response) *StatusError {
	body, _ := io.ReadAll(io.LimitReader(answer.Body, 64<<10))
	message := cmp.Or(gjson.GetBytes(body, "message").Str, string(body[:min(len(body), 500)]))
	if refusal := new(status.Status); answer.Header.Get("Content-Type") == ingest.ProtobufType && proto.Unmarshal(body, refusal) == nil {
		message = refusal.GetMessage()
	}
	address := *answer.Request.URL
	address.RawQuery = ""
	return &StatusError{answer.StatusCode, strings.TrimSpace(message), address.Redacted()}
}
