package sheet

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
)

// sleapCutoff is SLEAP's own threshold for a peak, so by default no point that it wrote is dropped.
const sleapCutoff = 0.2

type sleap struct {
	*Sheet
	recording *pose.Recording
	header    []string
	layout    layout
	// The track and video columns are -1 if absent.
	frameColumn, trackColumn, videoColumn int
	video                                 string
	tracks                                map[string]*pose.Individual
	lines                                 map[trackFrame]int
	instances                             []pose.Instance
}

type trackFrame struct {
	track  *pose.Individual
	frame  int
	byHand bool
}

// ReadSLEAP reads an analysis CSV. Instances with no track are left to be linked, unless no frame has two.
func (s *Sheet) ReadSLEAP(ctx context.Context) (*pose.Recording, error) {
	r := &pose.Recording{Noun: "animal", Cutoff: sleapCutoff}
	t := &sleap{Sheet: s, recording: r, layout: layout{}, tracks: map[string]*pose.Individual{}, lines: map[trackFrame]int{}}
	if err := s.eachUnderHeader(ctx, t.readHeader, t.readRow); err != nil {
		return nil, err
	}
	if len(t.instances) == 0 {
		return nil, errors.New("the file has a header but no instances")
	}
	kept, err := pose.Supersede(t.instances)
	if replaced := len(t.instances) - len(kept); err == nil && replaced > 0 {
		s.drawing.Notef("left out %s in favour of what was placed by hand", suggest.Plural(replaced, "prediction"))
	}
	for _, in := range kept {
		if in.Track == nil {
			r.Unlinked = append(r.Unlinked, in.Pose)
		} else {
			in.Track.Poses = append(in.Track.Poses, in.Pose)
		}
	}
	r.AssignIfAlone()
	return r, err
}

func (t *sleap) readHeader(r row) error {
	t.header = slices.Clone(r.cells)
	t.frameColumn = column(t.header, "frameidx")
	t.trackColumn = column(t.header, "track")
	t.videoColumn = column(t.header, "video", "videopath", "videoidx")
	for i, cell := range t.header {
		dot := strings.LastIndexByte(cell, '.')
		if dot < 0 || heading(cell) == "instancescore" || heading(cell) == "trackscore" {
			continue
		}
		if value := strings.ToLower(cell[dot+1:]); value == "x" || value == "y" || value == "score" {
			if err := t.layout.enter(t.recording, cell[:dot], value, i); err != nil {
				return r.errorf("%w", err)
			}
		}
	}
	if err := t.layout.check(t.recording); err != nil {
		return r.errorf("%w", err)
	}
	return nil
}

func (t *sleap) readRow(r row) error {
	if err := r.fits(t.header); err != nil {
		return err
	}
	frame, err := t.frame(r, t.frameColumn, t.header)
	if err != nil {
		return err
	}
	p, err := t.pose(r, t.header, t.layout, frame, len(t.recording.Keypoints))
	if err != nil {
		return err
	}
	if t.videoColumn >= 0 {
		if video := r.cells[t.videoColumn]; len(t.instances) == 0 {
			t.video = video
		} else if video != t.video {
			return r.errorf("this row is from the video %.80q, and earlier ones from %.80q; export one video at a time", video, t.video)
		}
	}
	in := pose.Instance{Pose: p, Track: t.trackOf(r), ByHand: isByHand(p)}
	if in.Track != nil {
		key := trackFrame{in.Track, frame, in.ByHand}
		if earlier, twice := t.lines[key]; twice {
			return r.errorf("the track %.40q is in frame %d on line %d too; remove one row, or clear the track column to link by position", in.Track.Name, frame, earlier)
		}
		t.lines[key] = r.line
	}
	t.instances = append(t.instances, in)
	return nil
}

// isByHand reports an instance that has points, and no score for any of them.
func isByHand(p pose.Pose) bool {
	return slices.ContainsFunc(p.Points, func(k pose.Keypoint) bool { return drawing.Seen(k.Point) }) &&
		!slices.ContainsFunc(p.Points, func(k pose.Keypoint) bool { return !math.IsNaN(k.Score) })
}

// trackOf returns the individual that a row names, or nil.
func (t *sleap) trackOf(r row) *pose.Individual {
	if t.trackColumn < 0 {
		return nil
	}
	name := r.cells[t.trackColumn]
	if t.tracks[name] == nil && !slices.Contains([]string{"", "nan", "NaN", "NA", "None"}, name) {
		t.tracks[name] = &pose.Individual{Name: name}
		t.recording.Individuals = append(t.recording.Individuals, t.tracks[name])
	}
	return t.tracks[name]
}
