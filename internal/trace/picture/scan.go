package picture

import (
	"context"
	"image"
	"slices"

	"github.com/abigail/abigail/internal/trace/paint"
	"github.com/abigail/abigail/internal/trace/region"
)

// outOfView stands for the label of a pixel outside the view.
const outOfView paint.Label = 255

// maxBlobs bounds the blobs of one frame. A drawing of a thousand things is rare, and a photograph has many more.
const maxBlobs = 2000

// scanner plays a film and divides each frame into blobs.
type scanner struct {
	*tracer
	scanned image.Rectangle
	now     []paint.Label
	// runs and labels have the painted runs of each row of the view.
	runs   [][]region.Run
	labels [][]paint.Label
	// known has the blobs of the frame before, by their first run, and found has those of this frame.
	known, found map[region.Run]*blob
}

// scan fills in the tracer's frames.
func (tr *tracer) scan(ctx context.Context) error {
	film := tr.film
	s := scanner{tracer: tr, scanned: tr.view.Union(tr.floorTop), now: make([]paint.Label, film.Width*film.Height),
		runs: make([][]region.Run, film.Height), labels: make([][]paint.Label, film.Height)}
	stale := make([]bool, film.Height)
	for t := range film.Len() {
		if err := ctx.Err(); err != nil {
			return err
		}
		for span := range film.Changes(t) {
			if slices.Contains(tr.behind, span.Label) {
				span.Label = paint.Backdrop
			}
			if span.At >= tr.view.Max.Y*film.Width && slices.ContainsFunc(tr.ground, func(l paint.Label) bool { return tr.alike(l, span.Label) }) {
				span.Label = outOfView
			}
			fill(s.now[span.At:][:span.Len], span.Label)
			stale[span.At/film.Width] = true
		}
		if t > 0 && !slices.Contains(stale[s.scanned.Min.Y:s.scanned.Max.Y], true) {
			tr.frames = append(tr.frames, tr.frames[t-1])
			continue
		}
		for y := s.scanned.Min.Y; y < s.scanned.Max.Y; y++ {
			if stale[y] {
				s.readRow(y)
			}
		}
		clear(stale)
		blobs, err := s.blobs()
		if err != nil {
			return err
		}
		tr.frames = append(tr.frames, blobs)
	}
	return nil
}

func (s *scanner) at(p image.Point) paint.Label {
	if !p.In(s.scanned) {
		return outOfView
	}
	return s.now[p.Y*s.film.Width+p.X]
}

func (s *scanner) readRow(y int) {
	const word = 8 // labels that are compared at once
	row, runs, labels := s.now[y*s.film.Width:][:s.view.Max.X], s.runs[y][:0], s.labels[y][:0]
	for x := s.view.Min.X; x < len(row); {
		from, label := x, row[x]
		same := [word]paint.Label{label, label, label, label, label, label, label, label}
		for x+word <= len(row) && [word]paint.Label(row[x:]) == same {
			x += word
		}
		for x < len(row) && row[x] == label {
			x++
		}
		if label != paint.Backdrop && label != outOfView {
			runs, labels = append(runs, region.Run{Y: int16(y), X0: int16(from), X1: int16(x)}), append(labels, label)
		}
	}
	s.runs[y], s.labels[y] = runs, labels
}

// patch is a blob that has not been measured.
type patch struct {
	label  paint.Label
	pixels region.Region
}

// patches returns the connected areas of like colour, each under the label that most of it has.
func (s *scanner) patches() (patches []patch) {
	runs, labels := slices.Concat(s.runs...), slices.Concat(s.labels...)
	for _, set := range region.Connected(runs, func(i, j int) bool { return s.alike(labels[i], labels[j]) }) {
		p, lead := patch{pixels: make(region.Region, 0, len(set))}, 0 // lead is that of a majority vote, after Boyer and Moore
		for _, i := range set {
			run := runs[i]
			if last := len(p.pixels) - 1; last >= 0 && p.pixels[last].Y == run.Y && p.pixels[last].X1 == run.X0 {
				p.pixels[last].X1 = run.X1
			} else {
				p.pixels = append(p.pixels, run)
			}
			if n := int(run.X1 - run.X0); labels[i] == p.label {
				lead += n
			} else if lead -= n; lead < 0 {
				p.label, lead = labels[i], -lead
			}
		}
		if aboveFloor := int(p.pixels[0].Y) < s.view.Max.Y; aboveFloor && p.pixels.Area() >= s.speck {
			patches = append(patches, p)
		}
	}
	return patches
}

// blobs returns those of the frame that is shown. The line round a filled shape is part of the shape, and no blob.
func (s *scanner) blobs() (blobs []*blob, err error) {
	patches := s.patches()
	if len(patches) > maxBlobs {
		return nil, paint.ErrNotDrawn
	}
	s.known, s.found = s.found, map[region.Run]*blob{}
	var outlined []*blob
	for _, p := range patches {
		if p.label == paint.Ink {
			continue
		}
		if b := s.measured(p); b.outline > 0 {
			outlined = append(outlined, b)
		}
	}
	for _, p := range patches {
		rest, bounds, pen := p.pixels, p.pixels.Bounds(), 0.0
		for _, b := range outlined {
			if s.alike(b.outlineLabel, p.label) && b.bounds.Inset(-s.widestStroke).Overlaps(bounds) {
				rest, pen = rest.Without(b.halo), max(pen, b.outline)
			}
		}
		if rest.Area() == p.pixels.Area() {
			blobs = append(blobs, s.measured(p))
			continue
		}
		for _, part := range rest.Components() {
			if part.Area() < 2*s.speck { // a sharp corner of the outline leaves less
				continue
			}
			if b := s.measured(patch{p.label, part}); b.width() >= pen/2 { // and an uneven outline leaves thinner slivers
				b.joinsOutline, blobs = true, append(blobs, b)
			}
		}
	}
	blobs = slices.DeleteFunc(blobs, (*blob).isSeam)
	for first, b := range s.known {
		if s.found[first] != b {
			b.halo = nil
		}
	}
	return blobs, nil
}

// measured returns the blob of a patch, which is measured only if it is new.
func (s *scanner) measured(p patch) *blob {
	for _, b := range [...]*blob{s.found[p.pixels[0]], s.known[p.pixels[0]]} {
		if b != nil && b.label == p.label && slices.Equal(b.pixels, p.pixels) {
			s.found[p.pixels[0]] = b
			return b
		}
	}
	b := s.describe(p.label, p.pixels)
	s.found[p.pixels[0]] = b
	return b
}
