package pose

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

// Plan says what to draw from a recording's keypoints.
type Plan struct {
	People []Pick
	// Limbs are chains of keypoints. Nil asks for the file's own edges, or else the built-in figure, or else a guess.
	Limbs     [][]string
	Midpoints []Midpoint
	Props     []Prop
}

// Midpoint is a keypoint that is made as the mean of others.
type Midpoint struct {
	Name string
	Of   []string
}

// Prop is a thing, such as a ball or a box, that is drawn from a few keypoints.
type Prop struct {
	Name string
	// Keypoints are names, or "individual/keypoint".
	Keypoints []string
	Outline   func(points []movie.Point) drawing.Outline
}

// Has reports whether the recording has a keypoint that a prop or a limb could name.
func (r *Recording) Has(keypoint string) bool {
	_, _, err := r.locate(keypoint)
	return err == nil
}

// Knows reports whether the recording has an individual that a pick could name.
func (r *Recording) Knows(track string) bool { return r.find(track) != nil }

// locate returns a keypoint's index, and its individual if the name says one.
func (r *Recording) locate(name string) (int, *Individual, error) {
	if k := slices.Index(r.Keypoints, name); k >= 0 {
		return k, nil, nil
	}
	for _, who := range r.Individuals {
		if rest, ok := strings.CutPrefix(name, who.Name+"/"); ok && slices.Contains(r.Keypoints, rest) {
			return slices.Index(r.Keypoints, rest), who, nil
		}
	}
	hint := suggest.Hint(name, r.Keypoints)
	if hint == "" {
		hint = "; the keypoints are " + drawing.List(r.Keypoints)
	}
	return 0, nil, fmt.Errorf("no keypoint is called %q%s", name, hint)
}

// drawer draws one recording.
type drawer struct {
	*Recording
	drawing *drawing.Drawing
	used    map[int]bool
}

// Draw adds the plan's lines to d. The recording must have been prepared.
func (r *Recording) Draw(plan Plan, d *drawing.Drawing) error {
	a := drawer{r, d, map[int]bool{}}
	figure, midpoints, isHuman := human(r.Keypoints)
	if !isHuman {
		figure, isHuman = hand(r.Keypoints)
	}
	for _, midpoint := range append(slices.Clone(plan.Midpoints), midpoints...) {
		if err := a.addMidpoint(midpoint); err != nil {
			return err
		}
	}
	cast, err := r.pick(plan.People, d)
	if err != nil {
		return err
	}
	for _, who := range r.Individuals {
		if who.Loose {
			cast = append(cast, who)
		}
	}
	for _, prop := range plan.Props {
		if err := a.drawProp(prop, cast); err != nil {
			return fmt.Errorf("%q: %w", prop.Name, err)
		}
	}
	props := slices.Clone(d.Lines)
	limbs := plan.Limbs
	if limbs == nil && isHuman {
		limbs = figure
	} else if limbs == nil {
		limbs = a.guessLimbs(cast)
	}
	for _, who := range cast {
		d.Classify(who.Name, append(slices.Clip(who.Classes), r.Kind(r.Noun))...)
		own := limbs
		if plan.Limbs == nil && who.Edges != nil {
			own = a.chains(who.Edges)
		}
		if err := a.drawLimbs(own, who); err != nil {
			return err
		}
	}
	d.Lines = append(d.Lines[len(props):], props...)
	a.reportUnused(cast, plan.Limbs != nil || isHuman)
	return nil
}

// adopt gives the keypoints the names of a built-in skeleton, unless their own names already tell what they are.
func (r *Recording) adopt(skeleton string) error {
	if skeleton == "" {
		return nil
	}
	keypoints, err := Skeleton(skeleton)
	if _, _, named := human(r.Keypoints); err != nil || named {
		return err
	}
	if len(r.Keypoints) < len(keypoints) {
		return fmt.Errorf("the skeleton %s has %d keypoints, but the file has %d", skeleton, len(keypoints), len(r.Keypoints))
	}
	copy(r.Keypoints, keypoints)
	for _, who := range r.Individuals {
		who.Edges = nil // the skeleton's figure was asked for
	}
	return nil
}

func (a drawer) indices(names []string) (indices []int, owner *Individual, err error) {
	for _, name := range names {
		k, who, err := a.locate(name)
		if err != nil {
			return nil, nil, err
		}
		indices = append(indices, k)
		a.used[k] = true
		if who != nil {
			owner = who
		}
	}
	return indices, owner, nil
}

func (a drawer) addMidpoint(m Midpoint) error {
	of, _, err := a.indices(m.Of)
	if err != nil || slices.Contains(a.Keypoints, m.Name) {
		return err
	}
	index := len(a.Keypoints)
	a.Keypoints = append(a.Keypoints, m.Name)
	for _, who := range a.Individuals {
		for i, p := range who.Poses {
			if err := a.drawing.ReserveCells(int64(index + 1 - len(p.Points))); err != nil {
				return err
			}
			var sum movie.Point
			for _, k := range of {
				sum = sum.Add(p.at(k))
			}
			points := append(slices.Clip(p.Points), NewPose(0, index+1-len(p.Points)).Points...)
			points[index].Point = sum.Scale(1 / float64(len(of)))
			who.Poses[i].Points = points
		}
	}
	return nil
}

// drawProp draws a prop for each individual that shows its keypoints, looking beyond the cast only if none in it does.
func (a drawer) drawProp(prop Prop, cast []*Individual) error {
	indices, owner, err := a.indices(prop.Keypoints)
	if err != nil {
		return err
	}
	showing := func(among []*Individual) []*Individual {
		return slices.DeleteFunc(slices.Clone(among), func(who *Individual) bool {
			return slices.ContainsFunc(indices, func(k int) bool { return !who.shows(k) })
		})
	}
	owners := showing(cast)
	if owner != nil {
		owners = showing([]*Individual{owner})
	} else if len(owners) == 0 {
		owners = showing(a.Individuals)
	}
	if len(owners) == 0 {
		return fmt.Errorf("its keypoints %s are never all seen; try a lower --min-confidence", drawing.List(prop.Keypoints))
	}
	for _, who := range owners {
		name := prop.Name
		if len(owners) > 1 {
			name += "-" + who.Name
		}
		if err := a.drawOutline(name, prop, who, indices); err != nil {
			return err
		}
	}
	return nil
}

func (a drawer) drawOutline(name string, prop Prop, who *Individual, indices []int) error {
	points := make([]movie.Point, len(indices))
	lines, err := a.drawing.NewLines(name, name, prop.Outline(points).Sides())
	for _, p := range who.Poses {
		for i, k := range indices {
			points[i] = p.at(k)
		}
		if err == nil {
			err = a.drawing.ShowPath(lines, p.Frame, prop.Outline(points).Points)
		}
	}
	return err
}

// maxGuessed bounds the keypoints whose limbs are guessed, which takes time by their square.
const maxGuessed = 200

// guessLimbs joins the keypoints that no prop has taken, and tells the user how to say better.
func (a drawer) guessLimbs(cast []*Individual) [][]string {
	body := &Individual{}
	for _, who := range cast {
		if !who.Loose && who.Edges == nil {
			body.Poses = append(body.Poses, who.Poses...)
		}
	}
	var free []int
	for k := range a.Keypoints {
		if !a.used[k] && body.shows(k) && len(free) < maxGuessed {
			free = append(free, k)
		}
	}
	var limbs [][]string
	for _, pair := range nearestNeighbours(sample(body.Poses, samplePoses), free) {
		from, to := a.Keypoints[pair[0]], a.Keypoints[pair[1]]
		if last := len(limbs) - 1; last >= 0 && limbs[last][len(limbs[last])-1] == from {
			limbs[last] = append(limbs[last], to)
		} else {
			limbs = append(limbs, []string{from, to})
		}
	}
	if text, err := json.Marshal(limbs); err == nil && len(limbs) > 0 {
		a.drawing.Warnf("no limbs are given, so each keypoint is joined to its nearest; correct this in a --map file:\n  {\"limbs\": %s}", text)
	}
	return limbs
}

// chains returns edges as limbs.
func (a drawer) chains(edges [][2]int) [][]string {
	limbs := make([][]string, len(edges))
	for i, edge := range edges {
		limbs[i] = []string{a.Keypoints[edge[0]], a.Keypoints[edge[1]]}
	}
	return limbs
}

// drawLimbs draws the limbs whose two ends an individual ever shows.
func (a drawer) drawLimbs(limbs [][]string, who *Individual) error {
	drawn := map[[2]int]bool{}
	for _, chain := range limbs {
		indices, owner, err := a.indices(chain)
		if err != nil {
			return fmt.Errorf("limbs: %w", err)
		}
		for i := 1; i < len(indices) && (owner == nil || owner.Name == who.Name); i++ {
			from, to := indices[i-1], indices[i]
			if pair := [2]int{min(from, to), max(from, to)}; !drawn[pair] && who.shows(from) && who.shows(to) {
				drawn[pair] = true
				if err := a.drawLimb(who, from, to); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (a drawer) drawLimb(who *Individual, from, to int) error {
	object := who.Name
	if who.Loose {
		object = "" // loose points may be of several things, which perception tells apart
	}
	line, err := a.drawing.NewLine(who.Name+"."+a.Keypoints[from]+"-"+a.Keypoints[to], object)
	for _, p := range who.Poses {
		if err == nil {
			err = a.drawing.Show(line, p.Frame, p.at(from), p.at(to))
		}
	}
	return err
}

// reportUnused names the keypoints that draw nothing. A body's are no surprise if its limbs were chosen.
func (a drawer) reportUnused(cast []*Individual, limbsChosen bool) {
	var unused []string
	for k, name := range a.Keypoints {
		matters := func(who *Individual) bool { return (who.Loose || !limbsChosen) && who.shows(k) }
		if !a.used[k] && slices.ContainsFunc(cast, matters) {
			unused = append(unused, name)
		}
	}
	if len(unused) > 0 {
		a.drawing.Warnf(`skipped the points %s; to draw them, name them under "balls", "boxes" or "limbs" in a --map file`, drawing.List(unused))
	}
}
