package classify

import (
	"time"

	"github.com/tidwall/gjson"
)

// Evidence is what is known of one call. Every field is optional.
type Evidence struct {
	Server, Tool, Method, HTTPMethod string
	// Time is when it happened, for waits stated as dates or epochs.
	Time       time.Time
	HTTPStatus int
	// Headers may have their names in any case.
	Headers        map[string]string
	CredentialSent *bool
	// InSession says that the request named an MCP session.
	InSession bool
	// Response is a JSON-RPC message, a tool result or an HTTP body, as received.
	Response string
	// Error is an exception's text, or a span's status message.
	Error string
	// ErrorType is a span's error.type or an exception's class. It is weak evidence.
	ErrorType string
	// RPCCode is a JSON-RPC code stated apart from Response. Zero is a real code.
	RPCCode *int
	// Failed says that the call failed, whatever else is here.
	Failed bool
}

// Succeeded reports whether Classify would say OK. It needs no rules.
func (e Evidence) Succeeded() bool {
	if e.Failed || e.Error != "" || e.ErrorType != "" || e.RPCCode != nil || e.HTTPStatus >= 300 {
		return false
	}
	r := gjson.Parse(e.Response)
	return !r.Get("error").IsObject() && !r.Get("isError").Bool() && !r.Get("result.isError").Bool()
}

// Essential returns what must be kept of a failure to classify it again.
func (e Evidence) Essential() Evidence {
	e.Response = e.Response[:min(len(e.Response), 8<<10)]
	e.Error = e.Error[:min(len(e.Error), 8<<10)]
	return e
}
