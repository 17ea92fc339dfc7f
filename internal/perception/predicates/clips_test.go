package predicates_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/sim/stage"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var played = map[string]*movie.Movie{}

// clip returns the still picture "room", "upturned" or "edge", or plays NAME or NAME-CONDITION from the storyboards of the verbs.
func clip(t *testing.T, name string) *movie.Movie {
	if played[name] != nil {
		return played[name]
	}
	if name == "room" || name == "upturned" || name == "edge" {
		m, _, err := movie.ReadFile(testenv.Path("examples", "lexicons", name+".json"), movie.Overrides{})
		return must(m, err)
	}
	file, condition, _ := strings.Cut(name, "-")
	for _, variant := range must(storyboard.Read(file, must(os.ReadFile(testenv.Path("examples", "verbs", file+".json"))), nil)) {
		if variant.Condition == condition {
			played[name] = must(stage.Play(t.Context(), variant.Storyboard)).Movie
			return played[name]
		}
	}
	t.Fatalf("there is no clip %s", name)
	return nil
}

// redrawn returns a movie with each segment changed.
func redrawn(m *movie.Movie, change func(frame, index int, s movie.Segment) movie.Segment) *movie.Movie {
	out := *m
	out.Frames = make([]movie.Frame, len(m.Frames))
	for f, frame := range m.Frames {
		for i, s := range frame {
			out.Frames[f] = append(out.Frames[f], change(f, i, s))
		}
	}
	return &out
}

// mirrored returns a movie in other units, from behind, shifted, and with the ends of its segments swapped.
func mirrored(m *movie.Movie) *movie.Movie {
	const zoom = 128
	place := func(p movie.Point) movie.Point { return movie.Point{X: 640 - zoom*p.X, Y: zoom * p.Y} }
	out := redrawn(m, func(_, _ int, s movie.Segment) movie.Segment { return movie.Segment{A: place(s.B), B: place(s.A)} })
	out.Tolerance *= zoom
	return out
}

func observe(t *testing.T, m *movie.Movie) events.Source {
	return predicates.New(must(observation.Observe(t.Context(), m, observation.Options{})))
}

// ask returns the truth of a call such as `travels(box, "up")` or `speed(box) > 2`, in which _ stands for anything.
func ask(t *testing.T, source events.Source, call string) (truth timeline.Truth) {
	t.Helper()
	call, least, _ := strings.Cut(call, " > ")
	name, list, _ := strings.Cut(strings.TrimSuffix(call, ")"), "(")
	var pattern []events.Term
	for arg := range strings.SplitSeq(list, ", ") {
		term := events.Term{Entity: events.Free}
		for n, entity := range source.Entities() {
			if entity.Name == arg {
				term.Entity = n
			}
		}
		if arg[0] == '"' {
			term = events.Term{Word: strings.Trim(arg, `"`)}
		} else if term.Entity == events.Free && arg != "_" {
			t.Fatalf("%s: nothing is called %s", call, arg)
		}
		pattern = append(pattern, term)
	}
	for _, fact := range source.Facts(name, pattern) {
		if least != "" {
			fact.True = timeline.Where(timeline.Span{End: source.Frames() - 1}, func(f int) bool {
				return fact.True.Contains(f) && fact.Value(f) > must(strconv.ParseFloat(least, 64))
			})
		}
		truth.True, truth.Unknown = truth.True.Union(fact.True), truth.Unknown.Union(fact.Unknown)
	}
	return truth
}

// expect checks that each call holds at some time or, after "not", at no time.
func expect(t *testing.T, source events.Source, claims ...string) {
	t.Helper()
	for _, claim := range claims {
		call, denied := strings.CutPrefix(claim, "not ")
		if frames := ask(t, source, call).True; (len(frames) == 0) != denied {
			t.Errorf("want %s, but it holds in %v", claim, frames)
		}
	}
}

// rows returns the cells of those rows of a manual page's tables that begin with code.
func rows(page string) (table [][]string) {
	for line := range strings.Lines(string(must(os.ReadFile(testenv.Path("docs", "reference", page))))) {
		if strings.HasPrefix(line, "| `") {
			cells := strings.Split(strings.Trim(line, "|\r\n"), "|")
			for i := range cells {
				cells[i] = strings.Trim(cells[i], " `")
			}
			table = append(table, cells)
		}
	}
	return table
}
