package workbench

import (
	"net/http"
	"strconv"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/timeline"
)

// picture sends a small drawing of one frame.
func (s *Server) picture(w http.ResponseWriter, r *http.Request) error {
	now, err := s.library.stateOf(r.Context(), r.URL.Query().Get("clip"))
	if err != nil {
		return err
	}
	frame, _ := strconv.Atoi(r.URL.Query().Get("frame")) // the first, unless another is named
	if now.failure != nil {
		return now.failure
	} else if err := checkFrame(now.movie, frame); err != nil {
		return err
	}
	const width, height, margin, line = 128, 72, 5, 1.1
	drawing, canvas := now.shown().Drawing, draw.New(width, height)
	shot := drawing.Shoot(drawing.Bounds(timeline.Span{Start: frame, End: frame}), draw.Rect{W: width, H: height}, margin, line)
	shot.Floor(canvas, true)
	shot.Actors(canvas, frame)
	w.Header().Set("Content-Type", "image/svg+xml")
	w.Header().Set("Cache-Control", "private, max-age=86400") // its address names the observation
	return canvas.WriteSVG(w)
}
