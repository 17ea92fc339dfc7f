package objects

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/abigail/abigail/movie"
)

func spoked(x, y float64, sides int, hub bool) shape {
	rim := ball(x, y, 0.2, sides)
	for k := 0; k < sides; k += 2 {
		if hub {
			rim = append(rim, movie.Segment{A: rim[k].A, B: pt(x, y)})
		} else if k < sides/2 {
			rim = append(rim, movie.Segment{A: rim[k].A, B: rim[k+sides/2].A})
		}
	}
	return rim
}

func TestShapeSeparatesThingsThatNeverMove(t *testing.T) {
	join := slices.Concat[shape]
	for name, things := range map[string][]shape{
		"box and cup on a table":            {table(0, 0.1), box(0.3, 0.8, 0.2, 0.2), cup(0.7, 0.8, 0.1, 0.15)},
		"box at a table's corner":           {table(0, 0), box(0, 0.8, 0.2, 0.2)},
		"cup at a table's corner":           {table(0, 0), cup(1.05, 0.8, 0.15, 0.15)},
		"cup at the tip of a top":           {table(0, 0.1), cup(0, 0.8, 0.15, 0.15)},
		"cup with a corner above a leg":     {table(0, 0.1), cup(0.1, 0.8, 0.15, 0.15)},
		"plank above a leg":                 {table(0, 0.1), box(-0.3, 0.8, 0.8, 0.05)},
		"ball above a leg":                  {table(0, 0.1), ball(0.1, 0.9, 0.1, 12)},
		"stick lying on a table":            {table(0, 0.1), line(0.3, 0.8, 0.7, 0.8)},
		"stick leaning on a top":            {table(0, 0.1), line(-0.4, 0, 0.1, 1)},
		"stick leaning on a leg":            {table(0, 0.1), line(-0.3, 0, 0.1, 0.6)},
		"plank on a cup's rim":              {cup(0, 0, 0.2, 0.2), box(-0.1, 0.2, 0.4, 0.05)},
		"ball in a cup":                     {cup(0, 0, 0.2, 0.3), ball(0.1, 0.1, 0.1, 8)},
		"ball in a closed box":              {box(0, 0, 0.5, 0.5), ball(0.25, 0.1, 0.1, 8)},
		"cup in a bin":                      {cup(0, 0, 0.6, 0.4), cup(0.2, 0, 0.1, 0.1)},
		"cup upside down":                   {table(0, 0.1), line(0.4, 0.8, 0.42, 0.95, 0.53, 0.95, 0.55, 0.8)},
		"tilted cup against a wall":         {line(0, 0, 0, 1, -0.5, 1, -0.5, 0), line(0, 0.2, 0.16, 0, 0.26, 0.08, 0.1, 0.28)},
		"bottle":                            {table(0, 0.1), line(0.45, 1.15, 0.45, 1.05, 0.4, 1, 0.4, 0.8, 0.55, 0.8, 0.55, 1, 0.5, 1.05, 0.5, 1.15)},
		"mug with a handle":                 {table(0, 0.1), join(cup(0.4, 0.8, 0.15, 0.2), line(0.55, 0.85, 0.62, 0.87, 0.62, 0.95, 0.55, 0.97))},
		"wine glass":                        {table(0, 0.1), join(line(0.4, 0.8, 0.5, 0.8), line(0.45, 0.8, 0.45, 0.95), line(0.38, 1.1, 0.45, 0.95, 0.52, 1.1))},
		"stool on a table":                  {table(0, 0.1), join(line(0.4, 1.1, 0.8, 1.1), line(0.45, 0.8, 0.45, 1.1), line(0.75, 0.8, 0.75, 1.1))},
		"table with a crossbar":             {join(table(0, 0.1), line(0.1, 0.3, 1.1, 0.3))},
		"table with a thick top":            {join(box(0, 0.8, 1.2, 0.06), line(0.1, 0, 0.1, 0.8), line(1.1, 0, 1.1, 0.8)), box(0.4, 0.86, 0.2, 0.2)},
		"table with crossed legs":           {join(line(0, 0.8, 1.2, 0.8), line(0.2, 0, 1, 0.8), line(1, 0, 0.2, 0.8))},
		"pedestal table":                    {join(line(0, 0.8, 1, 0.8), line(0.5, 0, 0.5, 0.8), line(0.3, 0, 0.7, 0))},
		"tables side by side":               {table(0, 0.1), table(1.3, 0.1)},
		"ladder":                            {join(line(0, 0, 0, 1), line(0.4, 0, 0.4, 1), line(0, 0.3, 0.4, 0.3), line(0, 0.7, 0.4, 0.7))},
		"shelf in the air":                  {line(0, 1, 1, 1), box(0, 1, 0.2, 0.2), ball(0.6, 1.1, 0.1, 8)},
		"seesaw":                            {line(0.4, 0, 0.6, 0, 0.5, 0.2, 0.4, 0), line(0, 0.2, 1, 0.2)},
		"house":                             {join(box(0, 0, 0.4, 0.3), line(0, 0.3, 0.2, 0.5, 0.4, 0.3))},
		"ball with diameters":               {table(0, 0.1), spoked(0.6, 1, 12, false)},
		"wheel with a hub":                  {spoked(0, 0.2, 12, true)},
		"pointing hand":                     {join(line(0, 1, 0.1, 1, 0.05, 1.1, 0, 1), line(0.05, 1.1, 0.05, 1.2))},
		"face":                              {join(person(0, pt(0.5, 1.2)), line(0.02, 1.58, 0.05, 1.58))},
		"toe at a table's leg":              {person(0, pt(0.5, 1.2)), table(0.25, 0.1)},
		"hand resting on a table":           {person(0, pt(0.45, 0.8)), table(0.4, 0.1)},
		"hand under a box":                  {person(0, pt(0.5, 1.4)), box(0.4, 1.4, 0.2, 0.2)},
		"board on slender legs":             {thickTable(0, 0.1), box(0.3, 0.8, 0.2, 0.2)},
		"board flush with its legs":         {thickTable(0, 0), cup(0.5, 0.8, 0.1, 0.1)},
		"thin top on thick legs":            {join(line(0, 0.8, 1.2, 0.8), box(0.1, 0, 0.06, 0.8), box(1, 0, 0.06, 0.8))},
		"thick table with a stretcher":      {join(thickTable(0, 0.1), box(0.16, 0.3, 0.88, 0.04))},
		"thick chair":                       {join(box(0, 0.4, 0.45, 0.04), box(0, 0, 0.04, 0.4), box(0.41, 0, 0.04, 0.4), box(0, 0.44, 0.04, 0.5))},
		"crate of three slabs":              {join(box(0, 0, 0.5, 0.03), box(0, 0.03, 0.03, 0.3), box(0.47, 0.03, 0.03, 0.3)), box(0.15, 0.03, 0.1, 0.1)},
		"crate with its bottom between":     {table(-0.3, 0.1), shifted(join(box(0.03, 0, 0.44, 0.03), box(0, 0, 0.03, 0.3), box(0.47, 0, 0.03, 0.3)), 0, 0.8)},
		"bookcase":                          {join(box(0, 0, 0.04, 1.5), box(0.8, 0, 0.04, 1.5), box(0.04, 0.5, 0.76, 0.03), box(0.04, 1, 0.76, 0.03)), box(0.3, 0.53, 0.05, 0.25)},
		"plank on pillars":                  {box(0, 0, 0.1, 0.4), box(0.7, 0, 0.1, 0.4), box(0, 0.4, 0.8, 0.05)},
		"plank on one slender pillar":       {box(0.35, 0, 0.06, 0.6), box(0, 0.6, 0.76, 0.05)},
		"plank on dominoes on a table":      {table(0, 0.1), box(0.3, 0.8, 0.03, 0.25), box(0.7, 0.8, 0.03, 0.25), box(0.25, 1.05, 0.55, 0.04)},
		"dominoes on a plank":               {box(0, 0, 1, 0.05), box(0.2, 0.05, 0.03, 0.25), box(0.6, 0.05, 0.03, 0.25)},
		"stack of boxes":                    {box(0, 0, 0.4, 0.3), box(0, 0.3, 0.3, 0.2), box(0.05, 0.5, 0.1, 0.4)},
		"plank with a counterweight":        {box(0, 0, 0.3, 0.3), box(0, 0.3, 1, 0.04), box(0, 0.34, 0.25, 0.4)},
		"wall with a ceiling and a peg":     {join(box(2, 0, 0.3, 2.4), box(-1, 2.4, 3.3, 0.1), line(2, 1.5, 1.85, 1.55))},
		"wall with a thick peg":             {join(box(2, 0, 0.1, 2.4), box(1.85, 1.5, 0.15, 0.03)), box(1.97, 0.8, 0.03, 0.4), box(1.8, 1.9, 0.2, 0.2)},
		"plank leaning on a wall":           {box(2, 0, 0.1, 2.4), along(box(0, 0, math.Hypot(1, 0.5), 0.04), pt(2, 0.5), pt(1, 0))},
		"ladder leaning on a wall":          {line(2, 0, 2, 2.4), along(join(line(0, 0, 1.7, 0), line(0.2, 0.3, 1.7, 0.3), line(0.6, 0, 0.6, 0.3), line(1.2, 0, 1.2, 0.3)), pt(1.2, 0), pt(2, 1.5))},
		"lamp under a thin ceiling":         {line(2, 0, 2, 2.4, -1, 2.4), join(line(0, 2.4, 0, 2), line(-0.05, 2, 0.05, 2, 0.2, 1.85, -0.2, 1.85, -0.05, 2))},
		"lamp under a thick ceiling":        {join(box(2, 0, 0.3, 2.4), box(-1, 2.4, 3.3, 0.1)), join(line(0, 2.4, 0, 2), ball(0, 1.9, 0.1, 12))},
		"bag on the floor":                  {join(box(0, 0, 0.3, 0.2), line(0.05, 0.2, 0.15, 0.35, 0.25, 0.2))},
		"bag on a peg":                      {join(line(2, 0, 2, 2.4), line(2, 1.5, 1.7, 1.5)), shifted(join(box(0, 0, 0.3, 0.2), line(0.05, 0.2, 0.15, 0.35, 0.25, 0.2)), 1.65, 1.15)},
		"mug on a peg":                      {join(line(2, 0, 2, 2.4), line(2, 1.5, 1.7, 1.5)), join(line(1.7, 1.3, 1.9, 1.3, 1.9, 1.42, 1.7, 1.42), line(1.75, 1.42, 1.8, 1.5, 1.85, 1.42))},
		"cup upside down on a box":          {box(0, 0, 0.5, 0.4), line(0.2, 0.4, 0.21, 0.55, 0.29, 0.55, 0.3, 0.4)},
		"bowl upside down on a stool":       {join(line(0, 0.5, 0.4, 0.5), line(0.05, 0, 0.05, 0.5), line(0.35, 0, 0.35, 0.5)), line(0.08, 0.5, 0.13, 0.6, 0.27, 0.6, 0.32, 0.5)},
		"ball on a ladder's rung":           {join(line(0, 0, 0, 1), line(0.4, 0, 0.4, 1), line(0, 0.3, 0.4, 0.3), line(0, 0.6, 0.4, 0.6), line(0, 0.9, 0.4, 0.9)), ball(0.2, 1, 0.1, 8)},
		"ball above a bowl":                 {line(0, 0.15, 0.03, 0.05, 0.1, 0, 0.3, 0, 0.37, 0.05, 0.4, 0.15), ball(0.2, 0.25, 0.08, 12)},
		"cup beside a wall":                 {box(0.2, 0, 0.1, 2), cup(0, 0, 0.2, 0.2)},
		"person on a box":                   {shifted(person(0, pt(0.5, 1.2)), 0, 0.3), box(-0.4, 0, 0.9, 0.3)},
		"person with a hand on a wall":      {person(0, pt(0.6, 1.4)), box(0.6, 0, 0.2, 2.4)},
		"cross":                             {join(line(0, 0, 0.4, 0.4), line(0, 0.4, 0.4, 0))},
		"trestle table":                     {join(line(0, 0.8, 1.2, 0.8), line(0.1, 0, 0.19, 0.8, 0.28, 0), line(0.92, 0, 1.01, 0.8, 1.1, 0))},
		"stick leaning on a box on a table": {table(0, 0.1), box(0.7, 0.8, 0.3, 0.4), line(0.3, 0.8, 0.7, 1)},
		"stick lying at a box's corner":     {box(0, 0, 0.3, 0.3), line(0.3, 0, 0.8, 0)},
		"plank off the centre of a pillar":  {box(0.1, 0, 0.1, 0.5), box(0, 0.5, 1, 0.04), box(0, 0.54, 0.2, 0.6)},
		"plank held against a box":          {box(0, 0, 0.6, 0.8), box(0.6, 0.5, 0.5, 0.04)},
		"block on slender pillars":          {box(0, 0, 0.04, 0.4), box(0.3, 0, 0.04, 0.4), box(0, 0.4, 0.34, 0.3)},
		"arch off the middle of a box":      {box(0, 0, 0.5, 0.4), line(0.02, 0.4, 0.05, 0.55, 0.22, 0.55, 0.25, 0.4)},
		"person on one leg at a wall":       {join(line(0, 0, 0, 0.8, 0, 1.3, 0, 1.45), line(0, 0.8, -0.2, 0.5), line(0, 1.3, 0.3, 1.2, 0.6, 1.4)), box(0.6, 0, 0.2, 2.4)},
		"person with a rucksack":            {join(person(0, pt(0.5, 1.2)), box(-0.1, 1.15, 0.13, 0.12))},
		"small box that a finger touches":   {person(0, pt(0.5, 0.85)), table(0.45, 0.1), line(0.5, 0.8, 0.6, 0.8, 0.57, 0.88, 0.5, 0.9, 0.5, 0.8)},
		"shelf and ball inside a room":      {box(0, 0, 3, 2), box(1, 1, 0.5, 0.1), ball(2, 0.1, 0.1, 8)},
	} {
		t.Run(name, func(t *testing.T) {
			m, want := film(30, 0, func(float64) []shape { return things })
			wantObjects(t, follow(t, m), want)
			m, _ = film(30, 3, func(float64) []shape { return things })
			wantObjects(t, follow(t, tracker{white: 0.002, lost: 0.01}.watch(m)), want)
		})
	}
}

// Which of two coincident sides goes to which box cannot be known, so only the shapes are compared.
func TestWallOfEqualBoxes(t *testing.T) {
	for _, noise := range []tracker{{}, {white: 0.002}} {
		m, _ := film(30, 2, func(float64) []shape {
			var boxes []shape
			for k := range 12 {
				boxes = append(boxes, box(0.25*float64(k%3), 0.25*float64(k/3), 0.25, 0.25))
			}
			return boxes
		})
		tracks := follow(t, noise.watch(m))
		for i := range tracks.Objects {
			segments := tracks.Segments(i, 0, nil)
			b := movie.Bounds(segments)
			if len(segments) != 4 || b.Max.Sub(b.Min).Sub(pt(0.25, 0.25)).Len() > 0.01 || len(tracks.Objects[i].Tips) > 0 {
				t.Errorf("with %+v, object %d is not a box: %v", noise, i, segments)
			}
		}
	}
}

func TestThingHeldThroughoutIsItsOwnObject(t *testing.T) {
	for name, held := range map[string]shape{
		"ball by a corner": ball(0.1, 0, 0.1, 8), "box by a side": box(0, -0.1, 0.2, 0.2),
		"box from below": box(-0.1, 0, 0.2, 0.2), "cup by a side": cup(0, -0.05, 0.1, 0.15),
		"cup by the middle of a side": cup(0, -0.075, 0.1, 0.15), "cup round the fingertip": cup(-0.04, -0.08, 0.1, 0.15),
		"small block": box(0, -0.04, 0.08, 0.08), "poster": box(0, -0.2, 0.04, 0.4),
	} {
		t.Run(name, func(t *testing.T) {
			m, want := film(30, 2, func(time float64) []shape {
				hand := pt(0.3*time+0.5, 1.1+0.2*time)
				return []shape{person(0.3*time, hand), shifted(held, hand.X, hand.Y)}
			})
			wantObjects(t, follow(t, m), want)
		})
	}
}

func TestPartsTipsAndArticulation(t *testing.T) {
	m, want := film(30, 2, func(time float64) []shape { return []shape{person(0, pt(0.3+0.2*time, 1.2)), table(1, 0.1)} })
	tracks := follow(t, m)
	wantObjects(t, tracks, want)
	figure, furniture := tracks.Objects[objectOf(tracks, want[0])], tracks.Objects[objectOf(tracks, want[1])]
	if parts := [][]int{want[0][:17], {17}, {18}}; !figure.Articulated || figure.Rigid() || !reflect.DeepEqual(figure.Parts, parts) {
		t.Errorf("the person has parts %v, want a body, an upper arm and a forearm", figure.Parts)
	}
	if tips := []End{{14, true}, {11, true}, {16, true}, {18, true}}; !slices.Equal(figure.Tips, tips) {
		t.Errorf("the person's tips are %v, want toes and then fingers %v", figure.Tips, tips)
	}
	if tips := []End{{0, false}, {0, true}, {1, false}, {2, false}}; furniture.Articulated || len(furniture.Parts) != 1 || !slices.Equal(furniture.Tips, tips) {
		t.Errorf("the table has parts %v and tips %v", furniture.Parts, furniture.Tips)
	}
}

func TestStretchingBoxIsNeitherRigidNorArticulated(t *testing.T) {
	m, _ := film(30, 2, func(time float64) []shape { return []shape{box(time, 0, 0.2+0.1*time, 0.2)} })
	tracks := follow(t, m)
	if o := tracks.Objects[0]; len(tracks.Objects) != 1 || o.Rigid() || o.Articulated || worstError(tracks, 0, m) > 1e-6 {
		t.Errorf("rigid %v, articulated %v, error %g", o.Rigid(), o.Articulated, worstError(tracks, 0, m))
	}
}

func TestNamedObjectsAreKept(t *testing.T) {
	m, things := film(30, 1, func(time float64) []shape {
		swing := pt(0.3, 0).Rotate(time)
		return []shape{table(0, 0.1), box(0.3, 0.8, 0.2, 0.2), box(2, 0, 0.2, 0.2), hidden(cup(0, 0, 1, 1)), hidden(cup(0, 0, 1, 1)),
			line(3, 0, 3, 1), line(3.2, 1, 3.2+swing.X, 1+swing.Y)}
	})
	m.Objects = []movie.Object{
		{Name: "pair", Segments: slices.Concat(things[3][:1], things[2], things[1]), Tags: []string{"toy"}},
		{Name: "ghost", Segments: things[4]},
		{Name: "sketch", Segments: slices.Concat(things[5], things[6])},
	}
	tracks := follow(t, m)
	wantObjects(t, tracks, [][]int{things[0], m.Objects[0].Segments, things[4], m.Objects[2].Segments})
	pair, ghost, sketch := tracks.Objects[0], tracks.Objects[1], tracks.Objects[2]
	if got := tracks.Segments(0, 3, nil); len(tracks.Objects) != 4 || pair.Name != "pair" || pair.Tags[0] != "toy" || !got[7].Seen() || got[8].Seen() {
		t.Errorf("the first of %d objects is %+v, with %v", len(tracks.Objects), pair.Object, got)
	}
	if len(ghost.Present) > 0 || tracks.Segments(1, 0, nil)[0].Seen() {
		t.Errorf("what is never seen is present in %v", ghost.Present)
	}
	if !sketch.Articulated {
		t.Error("a named figure whose strokes do not meet is not articulated")
	}
}

func TestGivenModelMakesBodiesAndParts(t *testing.T) {
	m, things := film(30, 0, func(float64) []shape { return []shape{box(0, 0, 1, 1), box(2, 0, 1, 1), line(4, 0, 5, 1, 6, 1, 7, 0)} })
	both := slices.Concat(things[0], things[1])
	m.Model = &movie.Model{Rigid: [][]int{both}, Joints: []movie.Joint{{A: 8, B: 9}, {A: 9, B: 10, Turns: true}}}
	tracks := follow(t, m)
	wantObjects(t, tracks, [][]int{both, things[2]})
	if got := tracks.Objects[objectOf(tracks, things[2])].Parts; !reflect.DeepEqual(got, [][]int{{8, 9}, {10}}) {
		t.Errorf("the linkage has parts %v", got)
	}
}

func TestCarelessCornersMeet(t *testing.T) {
	m, want := film(30, 0, func(float64) []shape { return []shape{box(0, 0, 0.4, 0.4), box(1, 0, 0.4, 0.4), ball(2, 0.3, 0.3, 6)} })
	tracks := follow(t, tracker{white: 0.003}.watch(m))
	wantObjects(t, tracks, want)
	if math.Abs(tracks.Jitter-0.003) > 0.001 {
		t.Errorf("jitter is %g, want about 0.003", tracks.Jitter)
	}
	m, want = film(30, 0, func(float64) []shape {
		return []shape{slices.Concat(line(0, 0.3, 0, 0.02), line(0.02, 0, 0.3, 0, 0.3, 0.3))}
	})
	m.Tolerance = 0.04
	wantObjects(t, follow(t, m), want)
}
