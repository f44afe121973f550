package server

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/redact"
	"github.com/mcp-faultline/faultline/sink/trail"
)

func (s *Server) serveFailures(mux *http.ServeMux) {
	mux.Handle("GET "+query.SearchPath, api(query.SearchParameters, s.search))
	mux.Handle("GET "+query.SearchPath+"/{id}", api(nil, s.failure))
	mux.Handle("GET /api/v1/problems/{id}", api(query.ScopeParameters, s.problem))
}

func (s *Server) search(r *http.Request, params url.Values) (any, error) {
	search, err := query.ParseSearch(params, time.Now().UTC())
	if err != nil {
		return nil, badRequest(err)
	}
	return s.searcher().Find(r.Context(), search)
}

func (s *Server) failure(r *http.Request, _ url.Values) (any, error) {
	var answer struct {
		query.Failure
		query.Trail
	}
	var err error
	if answer.Failure, err = query.FailureByID(r.Context(), s.Store.Conn, r.PathValue("id")); err == nil {
		answer.Trail, err = s.trail(r.Context(), answer.Failure)
	}
	return answer, orNotFound(err)
}

func (s *Server) problem(r *http.Request, params url.Values) (any, error) {
	scope, err := query.ParseOpenScope(params, time.Now().UTC())
	if err != nil {
		return nil, badRequest(err)
	}
	problem, err := query.ProblemByID(r.Context(), s.Store.Conn, r.PathValue("id"), scope)
	return problem, orNotFound(err)
}

func orNotFound(err error) error {
	if errors.Is(err, query.ErrNotFound) {
		return statusError{err, http.StatusNotFound}
	}
	return err
}

func (s *Server) searcher() query.Searcher {
	return query.Searcher{Conn: s.Store.Conn, Pseudonym: s.pseudonym}
}

// pseudonym asks NATS for the key only if the name needs it, so that other searches work without NATS.
func (s *Server) pseudonym(ctx context.Context, user string) (string, error) {
	if redact.Text(user) == user {
		return user, nil
	}
	return s.StoredName(ctx, user)
}

func (s *Server) trail(ctx context.Context, f query.Failure) (query.Trail, error) {
	book, err := s.Book(ctx)
	if err != nil {
		return query.Trail{}, err
	}
	return trail.Follow(ctx, s.Store, book.Classifier, f)
}
