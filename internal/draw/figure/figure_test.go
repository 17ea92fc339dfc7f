package figure

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/report/stability"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func figureOf(t *testing.T, path string) *Figure {
	t.Helper()
	m, _, err := movie.ReadFile(path, movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	f := &Figure{Frames: timeline.Span{End: len(m.Frames) - 1}, Width: ColumnWidth}
	if len(m.Frames) == 1 {
		subject, err := stability.Choose(t.Context(), m, stability.Request{})
		if err != nil {
			t.Fatal(err)
		}
		f.Drawing, f.Analysis = OfScene(m, subject.Scene())
		return f
	}
	clip, err := viewer.Perceive(t.Context(), m, pipeline.Options{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	f.Drawing, f.Analysis = clip.Drawing, clip.Analysis
	return f
}

func corpusFigure(t *testing.T, name string) *Figure {
	return figureOf(t, testenv.Path("corpus", "data", name+".json.gz"))
}

// checkText demands that all text is on the canvas, and none on other text.
func checkText(t *testing.T, what string, c *draw.Canvas, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	labels := c.Labels()
	for i, label := range labels {
		if b := label.Box; b.X < 0 || b.Y < 0 || b.Right() > c.Width || b.Bottom() > c.Height {
			t.Errorf("%s: %q runs off the canvas", what, label.Text)
		}
		for _, other := range labels[:i] {
			if label.Box.Overlaps(other.Box) {
				t.Errorf("%s: %q overlaps %q", what, label.Text, other.Text)
			}
		}
	}
}

func TestNoTextOverlaps(t *testing.T) {
	for _, name := range []string{"cartoon/paper", "clean/give-clean-1", "rough/busy-rough-1", "balance/bridge-balance-1"} {
		f := corpusFigure(t, name)
		for _, suffix := range []string{"", strings.Repeat(" 아주 긴 이름", 9)} {
			var pairs [][2]string
			for _, object := range f.Analysis.Objects {
				pairs = append(pairs, [2]string{object.Name, object.Name + suffix})
			}
			if err := f.Rename(pairs); err != nil {
				t.Fatal(err)
			}
			for _, f.Width = range []float64{200, ColumnWidth, 900} {
				what := fmt.Sprint(name, " at ", f.Width)
				for _, keys := range [][]int{nil, {0, 1, 2, 3, 4, 5, 6}} {
					c, err := f.Strip(keys)
					checkText(t, what, c, err)
				}
				c, err := f.Reel().Canvas(f.Frames.End / 2)
				checkText(t, what, c, err)
			}
		}
	}
}

func TestNoTextOverlapsInATower(t *testing.T) {
	f := figureOf(t, testenv.Path("testdata", "labelled", "scenes", "tower-04.json"))
	f.Show = depict.Overlays{Joints: true, Forces: true, Motion: true}
	c, err := f.Reel().Canvas(0)
	checkText(t, "tower", c, err)
}

func TestKeyFramesAreThoseOfTheEvents(t *testing.T) {
	f := corpusFigure(t, "cartoon/paper")
	keys := f.keyFrames(3, 6)
	for _, event := range f.Analysis.Events {
		if !slices.Contains(keys, event.Key) {
			t.Errorf("the panels show %v, without the %s at %d", keys, event.Verb, event.Key)
		}
	}
	f.Analysis = nil
	if keys := f.keyFrames(3, 6); !slices.Equal(keys, []int{0, 16, 32}) {
		t.Errorf("a plain strip shows %v", keys)
	}
}

func TestAVideoFrameIsTheStillOfThatFrame(t *testing.T) {
	f := corpusFigure(t, "cartoon/paper")
	reel := f.Reel()
	if _, err := reel.Image(11, ScreenWidth); err != nil {
		t.Fatal(err)
	}
	for frame, want := range map[int]string{12: "frame 12, 1.20 s", 32: "frame 32, 3.20 s"} {
		c, err := reel.Canvas(frame)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(c.Labels(), func(l draw.Label) bool { return l.Text == want }) {
			t.Errorf("frame %d does not say %q", frame, want)
		}
		picture, err := reel.Image(frame, ColumnWidth)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.HasPrefix(picture.Pix, c.Image(1).Pix) || picture.Rect.Dy()%2 != 0 {
			t.Errorf("frame %d differs from its still, or its height of %d is odd", frame, picture.Rect.Dy())
		}
	}
}

func TestPlainIsBlackLinesAndNoText(t *testing.T) {
	f := corpusFigure(t, "cartoon/paper")
	f.Drawing, f.Analysis = depict.Plain(f.Drawing.Movie), nil
	c, err := f.Reel().Canvas(12)
	if err != nil || len(c.Labels()) > 0 {
		t.Fatalf("got the text %v, and %v", c.Labels(), err)
	}
	pixels, black := c.Image(2).Pix, 0
	for p := range slices.Chunk(pixels, 4) {
		if p[0] != p[1] || p[1] != p[2] {
			t.Fatalf("a pixel is %v", p)
		}
		if p[0] == 0 {
			black++
		}
	}
	if black < 1000 {
		t.Errorf("only %d pixels are black", black)
	}
}

func TestAStripNamesEachObjectOnce(t *testing.T) {
	f := corpusFigure(t, "balance/bridge-balance-2")
	c, err := f.Strip(nil)
	if err != nil {
		t.Fatal(err)
	}
	written := map[string]int{}
	for _, label := range c.Labels() {
		written[label.Text]++
	}
	for _, object := range f.Analysis.Objects {
		if written[object.Name] != 1 {
			t.Errorf("%s is named %d times", object.Name, written[object.Name])
		}
	}
}

func TestEventsOfOneInstantShareAPanel(t *testing.T) {
	f := corpusFigure(t, "clean/give-clean-1")
	f.Analysis.Events = []timeline.Event{{Verb: "fall", Key: 40}, {Verb: "catch", Key: 41}, {Verb: "fall", Key: 43}}
	if keys := f.keyFrames(3, 6); !slices.Contains(keys, 40) || slices.Contains(keys, 41) || slices.Contains(keys, 43) {
		t.Errorf("the panels show %v", keys)
	}
	for want, keys := range map[string][]int{"fall, catch": {40}, "fall": {40, 41}} {
		c, err := f.Strip(keys)
		if err != nil || !slices.ContainsFunc(c.Labels(), func(l draw.Label) bool { return l.Text == want }) {
			t.Errorf("no panel of %v is headed %q (%v)", keys, want, err)
		}
	}
}

func TestAnInstantOfJointSupportHasNoRow(t *testing.T) {
	f := corpusFigure(t, "clean/give-clean-1")
	name := f.Analysis.Objects[slices.IndexFunc(f.Analysis.Objects, func(o timeline.Object) bool { return !o.Agent })].Name
	f.Objects = []string{name}
	for shared, rows := range map[int]int{1: 1, 10: 2} {
		f.Analysis.Relations = []timeline.Relation{
			{Relation: timeline.Supported, Args: []string{name}, Span: f.Frames},
			{Relation: timeline.Contacts, Args: []string{name, movie.GroundName}, Span: f.Frames},
			{Relation: timeline.Supports, Args: []string{movie.GroundName, name}, Span: timeline.Span{End: f.Frames.End - shared}},
		}
		if got := f.supportLanes(); len(got) != rows {
			t.Errorf("with %d frames of joint support, the rows are %+v", shared, got)
		}
	}
}

func TestOnlyWhatIsInTheWindowIsNamed(t *testing.T) {
	f := corpusFigure(t, "cartoon/paper")
	whole := f.Drawing.Bounds(f.Frames)
	size := whole.Max.Sub(whole.Min)
	f.Window = &movie.Box{Min: whole.Min.Add(draw.Pt(0, 1.3*size.Y)), Max: whole.Max.Add(draw.Pt(0, 1.3*size.Y))}
	c, err := f.Reel().Canvas(0)
	checkText(t, "window", c, err)
	for _, label := range c.Labels() {
		if slices.Contains(f.objectNames(), label.Text) {
			t.Errorf("%s is named, though it lies below the window", label.Text)
		}
	}
}
