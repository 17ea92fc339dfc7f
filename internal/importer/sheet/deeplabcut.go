package sheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/importer/pose"
)

const (
	// deepLabCutCutoff is DeepLabCut's own default, pcutoff.
	deepLabCutCutoff = 0.6
	// uniqueParts is the individual under which DeepLabCut gathers points that belong to no animal.
	uniqueParts = "single"
	// maxIndividuals bounds the animals of one file.
	maxIndividuals = 1000
)

// deepLabCutValues gives what each word of the row "coords" stands for.
var deepLabCutValues = map[string]string{"x": "x", "y": "y", "likelihood": "score"}

type deepLabCut struct {
	*Sheet
	recording *pose.Recording
	headers   map[string][]string
	// header describes each column for messages. It is nil until the header rows have been read.
	header  []string
	layouts []layout
	// first is the column of the frame number.
	first int
	lines map[int]int
}

// ReadDeepLabCut reads the predictions for one video, of one animal or several.
func (s *Sheet) ReadDeepLabCut(ctx context.Context) (*pose.Recording, error) {
	t := &deepLabCut{Sheet: s, recording: &pose.Recording{Cutoff: deepLabCutCutoff}, headers: map[string][]string{}, lines: map[int]int{}}
	err := s.each(ctx, func(r row) error {
		first := slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
		name := heading(r.cells[first])
		isHeader := slices.Contains([]string{"scorer", "individuals", "bodyparts", "coords"}, name)
		switch {
		case isHeader && t.header == nil:
			t.headers[name] = slices.Clone(r.cells)
			if name == "coords" {
				t.first = first
			}
			return nil
		case isHeader:
			return nil
		case t.header == nil:
			if err := t.readHeader(r); err != nil {
				return err
			}
		}
		return t.readRow(r)
	})
	if err == nil && t.header == nil {
		err = errors.New("the file has header rows but no frames")
	}
	return t.recording, err
}

// readHeader makes sense of the header rows, given the first row of data.
func (t *deepLabCut) readHeader(data row) error {
	parts, coords, individuals := t.headers["bodyparts"], t.headers["coords"], t.headers["individuals"]
	switch {
	case parts == nil || coords == nil:
		return data.errorf(`data starts before the header rows "bodyparts" and "coords" have both been given`)
	case len(parts) != len(coords) || individuals != nil && len(individuals) != len(coords):
		return data.errorf("the header rows above have different numbers of cells")
	case column(coords, "z") >= 0:
		return errors.New("this is a DeepLabCut 3D file, with x, y and z; import the 2D predictions of one side-on camera")
	case column(coords, "likelihood") < 0 && strings.ContainsAny(data.cells[min(t.first, len(data.cells)-1)], "abcdefghijklmnopqrstuvwxyz"):
		return errors.New("this is a DeepLabCut file of training labels (CollectedData), which has images and not frames; import what analyze_videos(..., save_as_csv=True) writes")
	}
	t.header = slices.Clone(coords)
	t.header[t.first] = "frame"
	who, part := "animal", ""
	for i := t.first + 1; i < len(coords); i++ {
		value := deepLabCutValues[heading(coords[i])]
		if value == "" {
			continue // a column that someone added
		}
		// A spreadsheet writes a merged cell once, and leaves the cells after it empty.
		part = cmp.Or(parts[i], part)
		if individuals != nil {
			who = cmp.Or(individuals[i], who)
		}
		t.header[i] = part + " " + coords[i]
		if err := t.enter(who, part, value, i); err != nil {
			return fmt.Errorf("header: %w", err)
		}
	}
	for _, l := range t.layouts {
		if err := l.check(t.recording); err != nil {
			return fmt.Errorf("header: %w", err)
		}
	}
	return nil
}

func (t *deepLabCut) enter(who, part, value string, column int) error {
	r := t.recording
	i := slices.IndexFunc(r.Individuals, func(known *pose.Individual) bool { return known.Name == who })
	if i < 0 {
		if i = len(r.Individuals); i == maxIndividuals {
			return fmt.Errorf("more than the limit of %d individuals", maxIndividuals)
		}
		r.Individuals = append(r.Individuals, &pose.Individual{Name: who, Loose: who == uniqueParts})
		t.layouts = append(t.layouts, layout{})
	}
	return t.layouts[i].enter(r, part, value, column)
}

func (t *deepLabCut) readRow(r row) error {
	if err := r.fits(t.header); err != nil {
		return err
	}
	frame, err := t.frame(r, t.first, t.header)
	if err != nil {
		return err
	}
	if earlier, twice := t.lines[frame]; twice {
		return r.errorf("frame %d is on line %d too; remove one of the rows", frame, earlier)
	}
	t.lines[frame] = r.line
	n := len(t.recording.Keypoints)
	for i, who := range t.recording.Individuals {
		p, err := t.pose(r, t.header, t.layouts[i], frame, n)
		if err != nil {
			return err
		}
		who.Poses = append(who.Poses, p)
	}
	return nil
}
