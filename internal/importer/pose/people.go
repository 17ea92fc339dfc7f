package pose

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/importer/drawing"
)

// Pick names an individual to keep, and the tracks that are all that one individual.
type Pick struct {
	// Name may be empty, to keep the first track's.
	Name string
	// Tracks are names, or numbers from 1 in the order in which individuals are reported.
	Tracks []string
}

// Prepare drops the points under the cutoff, and links the poses that belong to nobody.
// A skeleton, if named, is the built-in one whose keypoints the recording has, in that order.
func (r *Recording) Prepare(ctx context.Context, cutoff float64, skeleton string, d *drawing.Drawing) error {
	if err := cmp.Or(r.adopt(skeleton), r.applyCutoff(cutoff, d)); err != nil {
		return err
	}
	linked, err := link(ctx, r.Unlinked)
	if err != nil {
		return err
	}
	const muchLonger = 10
	if found := len(linked); found > 1 && len(linked[0].Poses) >= muchLonger*briefFrames {
		linked = slices.DeleteFunc(linked, func(who *Individual) bool { return len(who.Poses) < briefFrames })
		if len(linked) < found {
			d.Warnf("left out %d stray detections, each seen in under %d frames", found-len(linked), briefFrames)
		}
	}
	for i, who := range linked {
		who.Name, who.Classes = fmt.Sprintf("%s-%d", r.Noun, i+1), r.Classes
	}
	r.Individuals = append(r.Individuals, linked...)
	r.Unlinked = nil
	return nil
}

// AssignIfAlone gives all poses to one individual, if the tracker named none and no frame has two.
func (r *Recording) AssignIfAlone() {
	slices.SortStableFunc(r.Unlinked, byFrame)
	for i := 1; i < len(r.Unlinked); i++ {
		if r.Unlinked[i].Frame == r.Unlinked[i-1].Frame {
			return
		}
	}
	if len(r.Individuals) == 0 {
		r.Individuals, r.Unlinked = []*Individual{{Name: r.Noun, Poses: r.Unlinked}}, nil
	}
}

// Unlink takes the poses from their individuals, to be linked by position.
func (r *Recording) Unlink() {
	for _, who := range r.Individuals {
		r.Unlinked = append(r.Unlinked, who.Poses...)
	}
	r.Individuals = nil
}

// TradePlaces reports whether an individual ever leaps to where another was a frame before. Scripts often number people by their
// place in each frame's list, which is no identity.
func (r *Recording) TradePlaces() bool {
	type occupant struct {
		who *Individual
		Pose
	}
	frames := map[int][]occupant{}
	for _, who := range r.Individuals {
		for _, p := range who.Poses {
			if p.seen() > 1 && len(frames[p.Frame]) < maxPerFrame {
				frames[p.Frame] = append(frames[p.Frame], occupant{who, p})
			}
		}
	}
	for frame, occupants := range frames {
		before := frames[frame-1]
		for _, now := range occupants {
			own := slices.IndexFunc(before, func(o occupant) bool { return o.who == now.who })
			leaps := own >= 0 && before[own].distance(now.Pose) > stepGate*now.size()
			wasHere := func(o occupant) bool { return o.distance(now.Pose) < fragmentGate*now.size() }
			if leaps && slices.ContainsFunc(before, wasHere) {
				return true
			}
		}
	}
	return false
}

func (r *Recording) bodies() []*Individual {
	return slices.DeleteFunc(slices.Clone(r.Individuals), func(who *Individual) bool { return who.Loose })
}

// find returns the body that has a name or a number, or nil.
func (r *Recording) find(track string) *Individual {
	bodies := r.bodies()
	if i := slices.IndexFunc(bodies, func(who *Individual) bool { return who.Name == track }); i >= 0 {
		return bodies[i]
	}
	if n, err := strconv.Atoi(track); err == nil && n >= 1 && n <= len(bodies) {
		return bodies[n-1]
	}
	return nil
}

// pick returns the individuals that the user chose, or all bodies.
func (r *Recording) pick(picks []Pick, d *drawing.Drawing) ([]*Individual, error) {
	bodies := r.bodies()
	if len(picks) == 0 {
		if len(bodies) > 1 {
			d.Notef("kept all %d individuals; --people picks some:%s", len(bodies), describeIndividuals(bodies))
		}
		return bodies, nil
	}
	var picked []*Individual
	used := map[*Individual]bool{}
	for _, pick := range picks {
		joined := &Individual{Name: pick.Name}
		for _, track := range pick.Tracks {
			who := r.find(track)
			if who == nil {
				return nil, fmt.Errorf("nobody is called %q%s; the individuals are:%s", track, suggest.Hint(track, names(bodies)), describeIndividuals(bodies))
			}
			if used[who] {
				return nil, fmt.Errorf("%q is picked twice", who.Name)
			}
			if joined.Name == "" {
				joined.Name = who.Name
			}
			joined.Classes = append(joined.Classes, who.Classes...)
			joined.Edges = append(joined.Edges, who.Edges...)
			used[who] = true
			joined.Poses = append(joined.Poses, who.Poses...)
		}
		slices.SortStableFunc(joined.Poses, byFrame)
		for i := 1; i < len(joined.Poses); i++ {
			if frame := joined.Poses[i].Frame; frame == joined.Poses[i-1].Frame {
				return nil, fmt.Errorf("the tracks of %q cannot be one individual: two of them are seen in frame %d", joined.Name, frame)
			}
		}
		picked = append(picked, joined)
	}
	return picked, nil
}

func names(individuals []*Individual) []string {
	var all []string
	for _, who := range individuals {
		all = append(all, who.Name)
	}
	return all
}

// describeIndividuals describes individuals, a line each, well enough to tell who is who in the video.
func describeIndividuals(individuals []*Individual) string {
	const most = 20
	var text strings.Builder
	for i, who := range individuals[:min(len(individuals), most)] {
		box := who.Poses[len(who.Poses)/2].bounds()
		middle := box.Min.Add(box.Max).Scale(0.5)
		fmt.Fprintf(&text, "\n  %d  %q: frames %d to %d, around (%.4g, %.4g), %.4g high", i+1, who.Name,
			who.Poses[0].Frame, who.Poses[len(who.Poses)-1].Frame, middle.X, middle.Y, box.Max.Y-box.Min.Y)
	}
	if len(individuals) > most {
		fmt.Fprintf(&text, "\n  and %d more", len(individuals)-most)
	}
	return text.String()
}
