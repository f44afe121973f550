package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
)

func (s *Server) serveCorrections(mux *http.ServeMux) {
	const path = "/api/v1/problems/{id}/correction"
	mux.Handle("GET "+path, api(nil, s.problemsCorrections))
	mux.Handle("PUT "+path, s.writing(api(nil, s.correct)))
	mux.Handle("DELETE "+path, s.writing(api([]string{"author"}, s.undo(false))))
	mux.Handle("DELETE /api/v1/problems/{id}/review", s.writing(api([]string{"author"}, s.undo(true))))
	mux.Handle("DELETE /api/v1/reviews", s.writing(api([]string{"author"}, s.undoReviews)))
	mux.Handle("GET /api/v1/corrections", api(nil, s.corrections))
	mux.Handle("GET /api/v1/corrections/rules", withParameters(nil, func(w http.ResponseWriter, r *http.Request, _ url.Values) {
		book, err := s.Book(r.Context())
		if err != nil {
			refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_ = book.WriteRules(w)
	}))
}

func (s *Server) corrections(r *http.Request, _ url.Values) (any, error) {
	book, err := s.Book(r.Context())
	none := []*correction.Correction{}
	return map[string]any{"corrections": append(none, book.InForce()...), "history": append(none, book.History[:min(len(book.History), 1000)]...)}, err
}

func (s *Server) problemsCorrections(r *http.Request, _ url.Values) (any, error) {
	book, err := s.Book(r.Context())
	persons, models := book.For(r.PathValue("id"))
	return map[string]any{"correction": persons, "review": models}, err
}

func (s *Server) correct(r *http.Request, _ url.Values) (any, error) {
	const maxBytes = 16 << 10
	var change correction.Change
	decoder := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxBytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&change); err != nil {
		return nil, badRequest(fmt.Errorf(`want at most %d KiB of JSON such as {"category": "busy"}, with any of disposition, owner, hint, note and author: %.200w`, maxBytes>>10, err))
	}
	if err := change.Check(); err != nil {
		return nil, badRequest(err)
	}
	change.Author = authorOf(r, change.Author)
	if err := s.Correct(r.Context(), r.PathValue("id"), change); errors.Is(err, pipeline.ErrNoSuchProblem) {
		return nil, statusError{err, http.StatusNotFound}
	} else if err != nil {
		return nil, err
	}
	return s.problemsCorrections(r, nil)
}

// undo succeeds where there is nothing to undo, so that it can be tried again.
func (s *Server) undo(byModel bool) func(*http.Request, url.Values) (any, error) {
	return func(r *http.Request, params url.Values) (any, error) {
		book, err := s.Book(r.Context())
		c, models := book.For(r.PathValue("id"))
		if byModel {
			c = models
		}
		if err == nil && c != nil {
			err = s.Undo(r.Context(), book, authorOf(r, params.Get("author")), c)
		}
		if err != nil {
			return nil, err
		}
		return s.problemsCorrections(r, nil)
	}
}

func (s *Server) undoReviews(r *http.Request, params url.Values) (any, error) {
	book, err := s.Book(r.Context())
	if err != nil {
		return nil, err
	}
	reviews := slices.DeleteFunc(book.InForce(), func(c *correction.Correction) bool { return !c.ByModel })
	return map[string]int{"undone": len(reviews)}, s.Undo(r.Context(), book, authorOf(r, params.Get("author")), reviews...)
}
