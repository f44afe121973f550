package report

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// Path is where a server's UI address serves reports.
const Path = "/api/v1/report"

// Fetch asks a running server for the report that query describes.
func Fetch(ctx context.Context, client *http.Client, address, token string, params url.Values) (*Report, error) {
	const whichURL = "is --url Faultline's UI address, such as http://127.0.0.1:4380?"
	base, err := url.Parse(address)
	if err != nil || base.Host == "" {
		return nil, errors.New("that is no URL; " + whichURL)
	}
	target := base.JoinPath(Path)
	target.RawQuery = params.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	answer, err := client.Do(request)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return nil, fmt.Errorf("no server answers at %s (%w); start faultline serve, name its UI address with --url, or name files to report on", base.Redacted(), failure.Err)
	}
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	switch answer.StatusCode {
	case http.StatusOK:
		var r Report
		if err := json.NewDecoder(answer.Body).Decode(&r); err != nil || r.By == "" {
			return nil, fmt.Errorf("%s did not answer with a report; %s", base.Redacted(), whichURL)
		}
		return &r, nil
	case http.StatusUnauthorized:
		return nil, fmt.Errorf("%s wants its read token; set FAULTLINE_TOKEN to it", base.Redacted())
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		return nil, fmt.Errorf("%s serves no reports; %s", base.Redacted(), whichURL)
	}
	reason, _ := io.ReadAll(io.LimitReader(answer.Body, 500))
	return nil, fmt.Errorf("%s answered %d: %s", base.Redacted(), answer.StatusCode, strings.TrimSpace(visible(string(reason))))
}
