package server

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/mcp-faultline/faultline/internal/query"
)

// A statusError is an error with the HTTP status that it deserves. Any other is taken to be ClickHouse's.
type statusError struct {
	error
	status int
}

func badRequest(err error) error { return statusError{err, http.StatusBadRequest} }

// withParameters refuses a request that has any but the known parameters.
func withParameters(known []string, serve func(http.ResponseWriter, *http.Request, url.Values)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		params, err := query.ParseParameters(r.URL.RawQuery, known...)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		serve(w, r, params)
	}
}

// api serves what answer returns as JSON.
func api(known []string, answer func(*http.Request, url.Values) (any, error)) http.HandlerFunc {
	return withParameters(known, func(w http.ResponseWriter, r *http.Request, params url.Values) {
		result, err := answer(r, params)
		if err != nil {
			refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result)
	})
}

func refuse(w http.ResponseWriter, err error) {
	if known, ok := errors.AsType[statusError](err); ok {
		http.Error(w, known.Error(), known.status)
	} else {
		http.Error(w, "ClickHouse: "+err.Error(), http.StatusServiceUnavailable)
	}
}
