package classify

import (
	"net/http"
	"time"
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
	// Response is what came back, unchanged: JSON-RPC, a tool's result or a body of any type.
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
	if e.Failed || e.Error != "" || e.ErrorType != "" || e.RPCCode != nil || isFailure(e.HTTPStatus) {
		return false
	}
	if e.Response == "" {
		return true
	}
	switch _, o := readOutcome(e.Response); o {
	case outcomeFailure:
		return false
	case outcomeErrorLike:
		return e.HTTPStatus != 0
	}
	return true
}

func isFailure(status int) bool { return status >= 300 && status != http.StatusNotModified }
