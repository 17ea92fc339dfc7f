package viewer

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/draw/underlay"
	"github.com/abigail/abigail/internal/viewer/browsertest"
	"github.com/abigail/abigail/movie"
)

// testSource shows a line along the diagonal of a picture, for one frame more than there are pictures.
func testSource(t *testing.T, b *browsertest.Browser) {
	var file bytes.Buffer
	path := filepath.Join(t.TempDir(), "source.png")
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 80, 50))); err != nil || os.WriteFile(path, file.Bytes(), 0o666) != nil {
		t.Fatal("cannot write the picture", err)
	}
	diagonal := movie.Frame{{B: movie.Point{X: 80, Y: -50}}}
	clip := perceive(t, &movie.Movie{FPS: 10, YDown: true, Ground: movie.Ground{Level: -50}, Frames: []movie.Frame{diagonal, diagonal}}, nil)
	var err error
	if clip.Drawing.Source, err = underlay.Open(t.Context(), filetree.Tree{}, path); err != nil {
		t.Fatal(err)
	}
	defer clip.Drawing.Source.Close()
	p := b.Open(t, writePage(t, clip), 1200).Ready()
	const shown = `getComputedStyle($(".source")).display !== "none"`
	p.Expect(shown, "true")
	p.Expect(`["x", "y", "width", "height"].every((k) => Math.abs($(".source").getBBox()[k] - $(".lines").getBBox()[k]) < 0.5)`, "true")
	p.ClickAt("#source", 0.5)
	p.Expect(shown, "false")
	p.ClickAt("#source", 0.5)
	p.ClickAt("#forward", 0.5)
	p.Expect(shown, "false")
}
