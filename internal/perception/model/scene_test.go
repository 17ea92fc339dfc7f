package model_test

import (
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// sliding returns a solver for a story in which a plank is borne by a table throughout, while it slides out past the edge and back.
func sliding(t *testing.T) model.Solver {
	s := film.New(2)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("plank", film.Box(0.8, 0.04), film.Eased(0, 0, 0.7, 1, 0.505, 0.7, 2, 0, 0.7))
	tracks, err := objects.Follow(t.Context(), s.Movie)
	if err != nil {
		t.Fatal(err)
	}
	e, err := evidence.Gather(t.Context(), tracks, evidence.Request{Clock: clock.Clock{FPS: s.FPS, Frames: len(s.Frames)}})
	if err != nil {
		t.Fatal(err)
	}
	all := timeline.Spans{e.All()}
	borne := []model.Stretch{{Span: e.All(), State: model.State{Kind: model.Borne}}}
	floor, top := &model.Touch{A: 0, B: ontology.Floor, Segment: evidence.Whole, Spans: all}, &model.Touch{A: 0, B: 1, Segment: evidence.Whole, Spans: all}
	story := &model.Story{Evidence: e, Roles: []model.Role{{Stretches: borne, Touches: []*model.Touch{floor, top}}, {Stretches: slices.Clone(borne), Touches: []*model.Touch{top}}}}
	return model.Solver{Builder: model.NewBuilder(story, len(s.Frames[0])), Engine: new(ontology.Engine)}
}

func unsupported(t *testing.T, s model.Solver) (frames timeline.Spans) {
	err := s.Survey(t.Context(), model.Question{Members: []int{0, 1}, Stride: 1}, timeline.Spans{s.All()}, func(span timeline.Span, a model.Answer) {
		if len(a.Unsupported) > 0 {
			frames = frames.Append(span)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return frames
}

func TestASurveyFindsAChangeThatComesAndGoes(t *testing.T) {
	if got, want := unsupported(t, sliding(t)), (timeline.Spans{{Start: 29, End: 31}}); !slices.Equal(got, want) {
		t.Errorf("the plank is unsupported in %v, want %v", got, want)
	}
}

func TestStatesBecomeTheModel(t *testing.T) {
	s := sliding(t)
	s.Roles[1].Stretches[0].Kind = model.Fixed
	if got := unsupported(t, s); got != nil || len(s.Whole(30).Model.Grounded) != 4 {
		t.Errorf("a fixed plank is unsupported in %v", got)
	}
	s = sliding(t)
	s.Roles[0].Touches[0].Spans = nil
	if got := unsupported(t, s); got.Len() != s.Frames {
		t.Errorf("a table that does not touch the floor is unsupported only in %v", got)
	}
}
