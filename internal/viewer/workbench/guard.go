package workbench

import (
	"cmp"
	"crypto/subtle"
	"net/http"
	"strings"
)

// guard admits only requests that come from the workbench's own page, or from someone who was shown its address.
//
// The token is in no cookie, since a browser would send that to every port of the machine.
func (s *Server) guard(next http.Handler) http.Handler {
	host := s.listener.Addr().String()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		token := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.URL.Query().Get("token"))
		switch origin := r.Header.Get("Origin"); {
		case r.Host != host: // another site may point its own name at this machine
			http.Error(w, "The workbench answers only at the address that abigail serve printed.", http.StatusForbidden)
		case origin != "" && origin != "http://"+host:
			http.Error(w, "The workbench answers only its own page.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "Open the whole address that abigail serve printed, with its token. Each run has a new one.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
