package movie

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/abigail/abigail/internal/base/textenc"
)

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d GiB unzipped; split the movie", MaxBytes>>30)

// source holds the buffers between a file and its text, which are reused from movie to movie.
type source struct {
	raw, unzipped bufio.Reader
	unzipper      gzip.Reader
	text          io.Reader
	size          int64
}

var sources = sync.Pool{New: func() any { return new(source) }}

func (s *source) open(r io.Reader) (io.Reader, error) {
	s.raw.Reset(r)
	plain := &s.raw
	if head, _ := s.raw.Peek(len(textenc.GzipMagic)); string(head) == textenc.GzipMagic {
		if err := s.unzipper.Reset(&s.raw); err != nil {
			return nil, errors.New("the gzip header is damaged or truncated")
		}
		s.unzipped.Reset(unzipper{&s.unzipper})
		plain = &s.unzipped
	}
	s.text, s.size = textenc.Reader(plain), 0
	return s, nil
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.text.Read(p)
	if s.size += int64(n); s.size > MaxBytes {
		return 0, errTooLarge
	}
	return n, err
}

func (s *source) release() {
	s.raw.Reset(nil)
	s.text = nil
	sources.Put(s)
}

// unzipper words the errors of a gzip stream for users.
type unzipper struct{ *gzip.Reader }

func (u unzipper) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the gzip data ends too soon: the file is truncated")
	} else if err != nil && err != io.EOF {
		err = fmt.Errorf("the gzip data is damaged (%w)", err)
	}
	return n, err
}
