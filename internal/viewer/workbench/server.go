// Package workbench serves a folder of clips to a browser, in which they are watched, corrected, labelled and searched, and verbs are written.
//
// The files in the folder are all the state there is. What is kept in memory is only what follows from them, under the
// stamps and contents that it followed from. Each edit names the version that its user saw, and is refused if that has passed.
package workbench

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/trace/footage"
	"github.com/abigail/abigail/internal/viewer/workbench/folder"
)

// Options say what to serve, and how.
type Options struct {
	Folder string
	// Lexicon names the file of verbs in the folder, or is empty for the usual one.
	Lexicon string
	// Port is 0 for any that is free.
	Port int
	// Jobs is the number of clips that are worked on at once.
	Jobs int
	// MaxUpload bounds a file that is added, in bytes.
	MaxUpload int64
	// Version is the program's, which exports record.
	Version string
}

// Server is a workbench that is listening.
type Server struct {
	options  Options
	listener net.Listener
	token    string
	folder   *folder.Folder
	verbs    *verbsFile
	library  *library
	recorder recorder
}

// Listen opens the folder and a port on 127.0.0.1. It reads no clip yet.
func Listen(o Options) (s *Server, err error) {
	s = &Server{options: o, token: rand.Text()}
	if s.folder, err = folder.Open(o.Folder); err != nil {
		return nil, err
	}
	if s.verbs, err = findVerbsFile(s.folder, o.Lexicon); err == nil {
		s.listener, err = net.Listen("tcp4", fmt.Sprint("127.0.0.1:", o.Port))
	}
	if err != nil {
		s.folder.Close()
		return nil, err
	}
	s.library = newLibrary(s.folder, s.verbs)
	return s, nil
}

// Address is that of the page, with the token that every request needs.
func (s *Server) Address() string {
	return fmt.Sprintf("http://%s/?token=%s", s.listener.Addr(), s.token)
}

// Serve perceives the clips and answers requests until the context ends, which is no error.
func (s *Server) Serve(ctx context.Context) error {
	defer s.folder.Close()
	ctx, stop := context.WithCancel(footage.WithProgress(ctx, func(string, int, int, bool) {}))
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	workers.Go(s.library.refresh)
	workers.Go(func() { s.folder.ClearDrafts(ctx) })
	for range max(1, s.options.Jobs) {
		workers.Go(func() { s.library.work(ctx) })
	}
	server := &http.Server{Handler: s.guard(s.routes()), ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return ctx }}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.page)
	for route, handle := range map[string]handler{
		"POST /api/clips":       answer(s.list),
		"POST /api/score":       answer(s.score),
		"POST /api/search":      answer(s.search),
		"POST /api/clip":        answer(s.view),
		"POST /api/clip/edit":   answer(s.edit),
		"POST /api/clip/holds":  answer(s.holds),
		"POST /api/verbs":       answer(s.readVerbs),
		"POST /api/verbs/edit":  answer(s.editVerbs),
		"POST /api/verbs/draft": answer(s.keepDraft),
		"POST /api/verbs/check": answer(s.checkVerbs),
		"POST /api/verbs/try":   answer(s.tryVerb),
		"POST /api/verbs/why":   answer(s.why),
		"POST /api/reference":   answer(reference),
		"PUT /api/upload":       s.upload,
		"GET /api/download":     s.download,
		"GET /api/picture":      s.picture,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			if err := batch.Recovering(func() error { return handle(w, r) }); err != nil {
				http.Error(w, s.folder.Relative(err.Error()), statusOf(err))
			}
		})
	}
	return mux
}

// handler answers a request, or returns the reason for which it does not, in words for the user.
type handler func(http.ResponseWriter, *http.Request) error

// maxRequest bounds the body of any request but an upload, in bytes. It has room for two of the longest lexicons.
const maxRequest = 10 << 20

// answer makes a handler of a function whose question and answer travel as JSON.
func answer[Q, A any](respond func(context.Context, Q) (A, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var question Q
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&question); err != nil {
			return fmt.Errorf("the request cannot be read: %w", err)
		}
		reply, err := respond(r.Context(), question)
		if err != nil {
			return err
		}
		return writeJSON(w, reply)
	}
}

func writeJSON[T any](w http.ResponseWriter, value T) error {
	var body bytes.Buffer
	if err := json.NewEncoder(&body).Encode(value); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Write(body.Bytes()) // a page that has gone needs no answer
	return nil
}

// none is the question or the answer of a request that has none.
type none struct{}

func statusOf(err error) int {
	switch {
	case errors.As(err, new(folder.Conflict)):
		return http.StatusConflict
	case errors.As(err, new(*http.MaxBytesError)), errors.As(err, new(tooLarge)):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, errNoClip):
		return http.StatusNotFound
	}
	return http.StatusUnprocessableEntity
}

// digest is short, and changes with any of its parts.
func digest(parts ...[]byte) string {
	var sums []byte
	for _, part := range parts {
		sums = fmt.Append(sums, part == nil, batch.SumOfData(part))
	}
	return batch.SumOfData(sums)[:20]
}
