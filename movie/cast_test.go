package movie_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/abigail/abigail/movie"
)

func readCast(keys string, given *movie.Cast) (*movie.Movie, []movie.Warning, error) {
	text := `{"objects": {"hand": [0], "wall, left": [1], "café": [2], "7": [3]},` + "\n" + keys +
		`"frames": [[[0,0,1,0], [2,0,2,3], [3,0,4,0], [5,0,6,0]]]}`
	return movie.Read(strings.NewReader(text), "m.json", movie.Overrides{Cast: given})
}

func TestCastIsReadAndWritten(t *testing.T) {
	type names = []string
	for _, c := range []struct {
		keys  string
		given *movie.Cast
		want  movie.Cast
	}{
		{``, nil, movie.Cast{}},
		{`"agents": null,`, nil, movie.Cast{}},
		{`"agents": [],`, nil, movie.Cast{Agents: names{}}},
		{`"Agents": ["hand", "hand"], "fixed": "wall, left",`, nil, movie.Cast{Agents: names{"hand"}, Fixed: names{"wall, left"}}},
		{`"agents": ["cafe\u0301", 7, "object-2"],`, nil, movie.Cast{Agents: names{"café", "7", "object-2"}}},
		{`"agents": ["nobody"], "fixed": ["7"],`, &movie.Cast{Agents: names{"cafe\u0301"}}, movie.Cast{Agents: names{"café"}, Fixed: names{"7"}}},
		{`"agents": ["hand"],`, &movie.Cast{Agents: names{}, Fixed: names{"hand"}}, movie.Cast{Agents: names{}, Fixed: names{"hand"}}},
	} {
		m, warnings, err := readCast(c.keys, c.given)
		if err != nil || len(warnings) > 0 {
			t.Fatalf("%s: %v %v", c.keys, err, warnings)
		}
		again, _, err := movie.Read(bytes.NewReader(written(t, m)), "again.json", movie.Overrides{})
		if err != nil {
			t.Fatalf("%s: %v", c.keys, err)
		}
		for _, m := range []*movie.Movie{m, again} {
			if got := (movie.Cast{Agents: m.Agents, Fixed: m.Fixed}); !reflect.DeepEqual(got, c.want) {
				t.Errorf("%s: got %#v, want %#v", c.keys, got, c.want)
			}
		}
	}
}

func TestARemarkUnderACastKeyOnlyWarns(t *testing.T) {
	for _, keys := range []string{`"agents": 2,`, `"agents": "two people",`, `"agents": {"ann": 31},`, `"agents": [{"name": "hand"}],`, `"fixed": true,`, `"fixed": [0, 1],`} {
		m, warnings, err := readCast(keys, nil)
		if err != nil {
			t.Fatalf("%s: %v", keys, err)
		}
		if m.Agents != nil || m.Fixed != nil || len(warnings) != 1 || !strings.Contains(warnings[0].Message, "line 2") {
			t.Errorf("%s: agents %q, fixed %q, warnings %v", keys, m.Agents, m.Fixed, warnings)
		}
	}
}

func TestBadCast(t *testing.T) {
	for _, c := range []struct {
		keys  string
		given *movie.Cast
		want  string
	}{
		{`"agents": ["hnad"],`, nil, `"hnad" is named as an agent, but this movie has no such object; did you mean "hand"?`},
		{`"fixed": ["ground"],`, nil, `m.json:2:11: "ground"`},
		{`"fixed": ["object-0"],`, nil, `"object-0" is named as fixed`},
		{`"agents": ["hand"], "fixed": ["hand"],`, nil, `both as an agent and as fixed`},
		{`"fixed": ["hand"],`, &movie.Cast{Agents: []string{"hand"}}, `both as an agent and as fixed`},
		{``, &movie.Cast{Fixed: []string{"ceiling"}}, `m.json: "ceiling" is named as fixed, but this movie has no such object; its objects are "hand", "wall, left", "café", "7"`},
	} {
		if _, _, err := readCast(c.keys, c.given); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.keys, err, c.want)
		}
	}
}
