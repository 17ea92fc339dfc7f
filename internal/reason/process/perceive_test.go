package process

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func exampleMovie(t testing.TB, name string) *movie.Movie {
	t.Helper()
	m, err := playExample(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// perceive runs a domain on a movie, with the verbs of an example and any others.
func perceive(t testing.TB, d *Domain, m *movie.Movie, until float64, verbs ...events.File) *Result {
	t.Helper()
	own, err := ExampleLexicon(d.name)
	if err != nil {
		t.Fatal(err)
	}
	lexicon, err := d.Lexicon(append(verbs, own)...)
	if err != nil {
		t.Fatal(err)
	}
	r, err := d.Perceive(t.Context(), m, pipeline.Options{Lexicon: lexicon}, until)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// since tells the changes with their times counted from the first that has a given text, and returns its frame.
func (r *Result) since(t *testing.T, text string) (story []string, frame int) {
	t.Helper()
	first := slices.IndexFunc(r.Changes, func(c Change) bool { return c.String() == text })
	if first < 0 {
		t.Fatalf("no %q in %v", text, r.Changes)
	}
	for _, c := range r.Changes {
		story = append(story, fmt.Sprintf("%.6g %v", math.Round(1e6*(c.Time-r.Changes[first].Time))/1e6, c))
	}
	return story, *r.Changes[first].Frame
}

// keys lists the events as "FRAMES LABEL", with their key frames counted from a given one.
func (r *Result) keys(from int) []string {
	return lists.Map(r.Events, func(e timeline.Event) string { return fmt.Sprint(e.Key-from, " ", lanes.EventLabel(e.Verb, e.Roles)) })
}

func (r *Result) tier(predicate string, words ...string) Tier {
	for _, tier := range r.Tiers {
		if tier.Predicate == predicate && slices.Equal(tier.Words, words) {
			return tier
		}
	}
	return Tier{}
}

func TestFromMovieToMeaning(t *testing.T) {
	r := perceive(t, example(t, "glass"), exampleMovie(t, "glass"), 0)
	story, start := r.since(t, "filling(glass, tap) is active")
	expect(t, story, interruptedFilling...)
	expect(t, r.keys(start), "90 stop-filling(ann, glass)", "180 fill(ann, glass, tap)")
	last := r.Frames - 1
	for _, c := range []struct {
		got  Tier
		want timeline.Spans
	}{
		{r.tier(undergoesWith, "filling"), timeline.Spans{{Start: start, End: start + 89}, {Start: start + 150, End: start + 179}}},
		{r.tier(increasing, "mass"), timeline.Spans{{Start: start, End: start + 89}, {Start: start + 150, End: start + 179}}},
		{r.tier(atMost, "amount", "empty"), timeline.Spans{{Start: 0, End: start}}},
		{r.tier(atMost, "amount", "half"), timeline.Spans{{Start: 0, End: start + 60}}},
		{r.tier(atLeast, "amount", "half"), timeline.Spans{{Start: start + 60, End: last}}},
		{r.tier(atLeast, "amount", "full"), timeline.Spans{{Start: start + 180, End: last}}},
	} {
		if !slices.Equal(c.got.Spans, c.want) {
			t.Errorf("%+v, want %v", c.got, c.want)
		}
	}
	labels := lists.Map(r.Picture(r.Events).Labels(), func(l draw.Label) string { return l.Text })
	expect(t, labels, "filling(glass, tap)", "fill(ann, glass, tap)", "glass.amount (ml)", "full", "!tap.flow")
}

func TestTheOtherMovies(t *testing.T) {
	watch := func(name, opening string, until float64) (story, keys []string) {
		r := perceive(t, example(t, name), exampleMovie(t, name), until)
		story, start := r.since(t, opening)
		return story, r.keys(start)
	}
	story, keys := watch("kettle", "heat-flow(kettle, hob) is active", 0)
	expect(t, story, "40 kettle.temperature reaches boiling (100 °C)")
	expect(t, keys, "600 boil(kettle, hob)")

	story, keys = watch("refrigerator", "heat-flow-inside(dish, refrigerator) is active", 0)
	expect(t, story, "60 dish.temperature stays at 50 °C")
	expect(t, keys, "0 chill(hand, dish, refrigerator)")

	story, keys = watch("sponge", "soaking(sponge, basin) is active", 7200)
	expect(t, keys, "60 soak(hand, sponge, basin)")
	if last := story[len(story)-1]; !strings.HasPrefix(last, "360") {
		t.Errorf("an hour after the movie, the sponge should be dry: %s", last)
	}
}

func TestABottleSlidesOrRollsAndNeverBoth(t *testing.T) {
	r := perceive(t, example(t, "bottle"), exampleMovie(t, "bottle"), 0)
	sliding, rolling := r.tier(undergoes, "sliding").Spans, r.tier(undergoes, "rolling").Spans
	if sliding.Len() < 20 || rolling.Len() < 20 || sliding[len(sliding)-1].End >= rolling[0].Start {
		t.Errorf("it slides in %v, and rolls in %v", sliding, rolling)
	}
	expect(t, lists.Map(r.Events, func(e timeline.Event) string { return e.Verb }), "set-sliding", "set-rolling")
}

func TestTagsGiveClasses(t *testing.T) {
	m := exampleMovie(t, "glass")
	for i, object := range m.Objects {
		if object.Name == "glass" {
			m.Objects[i].Name, m.Objects[i].Tags = "mug", []string{"blue", "container"}
		}
	}
	r := perceive(t, example(t, "glass"), m, 0)
	_, start := r.since(t, "filling(mug, tap) is active")
	expect(t, r.keys(start), "180 fill(ann, mug, tap)")
	expect(t, r.Absent, "glass")
}

func TestAnAmbiguousDirectionIsUnknownToVerbs(t *testing.T) {
	d := example(t, "glass", `"times": "tap.flow"}`, `"times": "tap.flow"}, {"decreases": "vessel.amount"}`)
	r := perceive(t, d, exampleMovie(t, "glass"), 0, events.File{Name: "v.ev", Text: `
		verb gain(patient) = key increasing(patient, "amount")
		verb keep(patient) = key undergoes(patient, "filling") and not increasing(patient, "amount")`})
	expect(t, r.keys(0), "!gain", "!keep")
	if tier := r.tier(increasing, "amount"); len(tier.Spans) > 0 || !slices.Equal(tier.Unknown, r.tier(undergoes, "filling").Spans) {
		t.Errorf("%+v", tier)
	}
}

func TestVerbsCanSpeakOfUnseenObjects(t *testing.T) {
	r := perceive(t, example(t, "refrigerator"), exampleMovie(t, "refrigerator"), 0, events.File{Name: "v.ev", Text: `
		verb warm(agent, patient) = key undergoes-with(agent, patient, "heat-flow-outside") and not moving(patient)`})
	expect(t, r.keys(0), "0 warm(refrigerator, kitchen)")
}

func TestWhatIsOutOfViewStaysAsItWasSeen(t *testing.T) {
	got := lastSeen(timeline.Truth{True: timeline.Spans{{Start: 5, End: 9}}, Unknown: timeline.Spans{{Start: 0, End: 4}, {Start: 10, End: 20}, {Start: 30, End: 40}}})
	if !slices.Equal(got, timeline.Spans{{Start: 5, End: 20}}) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkPerceive(b *testing.B) {
	for _, c := range []struct {
		name    string
		repeats int
	}{{"glass", 1}, {"glass", 10}, {"kettle", 1}, {"bottle", 1}, {"refrigerator", 1}} {
		d, m := example(b, c.name), exampleMovie(b, c.name)
		m.Frames = slices.Repeat(m.Frames, c.repeats)
		b.Run(fmt.Sprintf("%s-x%d", c.name, c.repeats), func(b *testing.B) {
			for b.Loop() {
				perceive(b, d, m, 0)
			}
		})
	}
}
