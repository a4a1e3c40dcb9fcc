// Package serve shows a script in the browser while it is edited. It carries the requests of package live over a WebSocket.
//
// Start with [Listen]. The server is for the person who started it alone: it listens on loopback, and
// answers only requests that have its own Host, no other site's Origin, and the token in its address.
// It reads the script and the files that the script names, and writes nothing. No request names a file or holds a script.
package serve

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"time"

	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/internal/front/web/live"
)

// A Server serves one script.
type Server struct {
	path     string
	options  live.Options
	token    string
	listener net.Listener
}

// Listen opens a port on loopback for the script at a path. With port 0 the system picks one.
func Listen(path string, port int, options live.Options) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on port %d: %w", port, err)
	}
	return &Server{path: path, options: options, token: rand.Text(), listener: listener}, nil
}

// URL returns the page's address, with the token.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/?token=" + s.token }

// Serve answers requests until the context ends. The pages' work has stopped when it returns.
func (s *Server) Serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	var pages pageGroup
	defer pages.close()
	defer cancel()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.page)
	routes.HandleFunc("GET /socket", func(w http.ResponseWriter, r *http.Request) { pages.do(func() { s.socket(w, r) }) })
	server := &http.Server{
		Handler:           s.guard(routes),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: time.Minute,
	}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard refuses every request that does not come from the page at the server's own address.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		origin := r.Header.Get("Origin")
		switch {
		case !s.isOwnHost(r.Host): // as when another site's name has been made to lead here
			http.Error(w, "This server answers only to 127.0.0.1 and localhost, on its own port.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "This server answers only its own page.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
			http.Error(w, "The token is missing or old. Open the whole address that latch serve has printed.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) isOwnHost(host string) bool {
	name, port, err := net.SplitHostPort(host)
	if err != nil {
		name, port = host, "80"
	}
	return (name == "127.0.0.1" || name == "localhost") && port == strconv.Itoa(s.listener.Addr().(*net.TCPAddr).Port)
}

func (s *Server) page(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	web.WriteLivePage(w, filepath.Base(s.path)) // an error means that the browser has gone
}
