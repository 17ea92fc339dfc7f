package features

import (
	"strconv"
	"testing"

	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func TestTheFeaturesOfAPuttingDown(t *testing.T) {
	m, _, err := movie.ReadFile(testenv.Path("corpus", "data", "cartoon", "paper.json.gz"), movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	observed, err := pipeline.Observe(t.Context(), m, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := pipeline.Match(observed, pipeline.Options{Verbs: []string{"put-down"}})
	if err != nil {
		t.Fatal(err)
	}
	row, cells := Of(predicates.New(observed), a.Objects, a.Events)[0], map[string]string{}
	for _, f := range All() {
		for _, moment := range Moments {
			cells[f.Column(moment)], row = row[0], row[1:]
		}
	}
	for column, want := range map[string]string{
		"attached.agent.patient.start": "TRUE", "attached.agent.patient.end": "FALSE",
		"rests_on.patient.place.start": "FALSE", "rests_on.patient.place.end": "TRUE", "rests_on.place.patient.end": "FALSE",
		"support_kind.agent.patient.start": "held", "support_kind.place.patient.start": "no", "support_kind.place.patient.end": "resting",
		"speed.patient.end": "0.000", "impact.patient.place.start": "",
	} {
		if got, ok := cells[column]; !ok || got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}
	if speed, _ := strconv.ParseFloat(cells["speed.patient.start"], 64); speed <= 0 {
		t.Errorf("the ball starts at the speed %v", speed)
	}
}

func TestAnyRolesAreCast(t *testing.T) {
	for want, roles := range map[Cast]timeline.Roles{
		{"ann", "ann", ""}:     {{Name: "agent", Object: "ann"}},
		{"", "cup", "shelf"}:   {{Name: "figure", Object: "cup"}, {Name: "ground", Object: "shelf"}},
		{"ann", "cup", "desk"}: {{Name: "agent", Object: "ann"}, {Name: "patient", Object: "cup"}, {Name: "source", Object: "shelf"}, {Name: "goal", Object: "desk"}},
	} {
		if got := CastOf(timeline.Event{Roles: roles}); got != want {
			t.Errorf("%v: got %v", roles, got)
		}
	}
}
