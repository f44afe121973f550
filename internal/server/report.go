package server

import "net/http"

// serveReport serves what faultline report asks for.
func (s *Server) serveReport(*http.ServeMux) {}
