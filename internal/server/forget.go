package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/mcp-faultline/faultline/internal/erasure"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
	"github.com/mcp-faultline/faultline/sink/settle"
)

// ErasurePath takes an ErasureRequest by POST, which keeps the name out of access logs.
const ErasurePath = "/api/v1/erasures"

// An ErasureRequest names one tenant or one user.
type ErasureRequest struct {
	Tenant string `json:"tenant,omitempty"`
	User   string `json:"user,omitempty"`
	// Action is preview, erase, status or lift.
	Action string `json:"action"`
}

// An ErasureAnswer has no State for a name that was never forgotten.
type ErasureAnswer struct {
	State erasure.State `json:"state,omitempty"`
	// Holdings, in a preview, counts what is stored by where it is.
	Holdings map[string]uint64 `json:"holdings,omitempty"`
}

func (s *Server) erasure(r *http.Request, _ url.Values) (any, error) {
	var request ErasureRequest
	body := json.NewDecoder(http.MaxBytesReader(nil, r.Body, 16<<10))
	body.DisallowUnknownFields()
	if err := body.Decode(&request); err != nil {
		return nil, badRequest(fmt.Errorf(`want a body such as {"tenant": "acme", "action": "preview"}: %w`, err))
	}
	column, name := erasure.Tenant, request.Tenant
	if request.User != "" {
		column, name = erasure.Caller, request.User
	}
	switch {
	case (request.Tenant == "") == (request.User == ""):
		return nil, badRequest(errors.New("name either a tenant or a user"))
	case name == settle.Other:
		return nil, badRequest(errors.New(name + " stands for many; name one of them"))
	}
	ctx := r.Context()
	order, err := s.Erasure(ctx, column, name)
	if err != nil {
		return nil, statusError{err, http.StatusServiceUnavailable}
	}
	answer := ErasureAnswer{State: order.State}
	switch request.Action {
	case "status":
	case "preview":
		answer.Holdings, err = s.Holdings(ctx, order.Subject)
	case "erase":
		if order.State != erasure.Asked && order.State != erasure.Erasing {
			answer.State, err = erasure.Asked, s.Advance(ctx, erasure.Asked, order)
		}
	case "lift":
		if order.State != erasure.Erased {
			return nil, statusError{errors.New("only an erasure that is complete can be lifted, and there is none of that name"), http.StatusConflict}
		}
		answer.State, err = erasure.Lifted, s.Advance(ctx, erasure.Lifted, order)
	default:
		return nil, badRequest(errors.New("the action must be preview, erase, status or lift"))
	}
	if errors.Is(err, pipeline.ErrTooManyErasures) {
		err = statusError{err, http.StatusConflict}
	}
	return answer, err
}
