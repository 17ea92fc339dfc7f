package plots

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/sim/stage"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/movie"
)

func TestEveryRoundOfPlotsShowsEveryVerb(t *testing.T) {
	perRound := map[string]int{}
	for _, p := range repertoire {
		for verb := range strings.FieldsSeq(p.shows) {
			perRound[verb]++
		}
	}
	for i, verb := range truth.Verbs() {
		if main := i < 4; perRound[verb] == 0 || main && 60/len(repertoire)*perRound[verb] < 5 {
			t.Errorf("only %d plots show %s", perRound[verb], verb)
		}
	}
}

// Drawing a layout again must stay the exception, or it would hide faults and narrow the corpus.
func TestMostLayoutsWorkAtOnce(t *testing.T) {
	const tries = 8
	for _, p := range repertoire {
		var faults []error
		for seed := range uint64(tries) {
			clip, err := stage.Play(t.Context(), p.draw(rand.New(rand.NewPCG(seed, 1))))
			if err == nil {
				err = p.check(clip)
			}
			if err != nil {
				faults = append(faults, err)
			} else if p.nearMiss && strings.Contains(string(encode(t, clip)), `"verb":"put-down","roles"`) {
				t.Errorf("the near miss %s has a put-down", p.name)
			}
		}
		if len(faults) > tries/4 {
			t.Errorf("%s: %q", p.name, faults)
		}
	}
}

func encode(t *testing.T, clip *stage.Clip) []byte {
	var out bytes.Buffer
	if err := movie.Write(&out, clip.Movie); err != nil {
		t.Fatal(err)
	}
	if err := clip.Labels.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestSavedStoryboardGivesTheSameBytes(t *testing.T) {
	for index := range repertoire {
		clip, board, err := Make(t.Context(), Options{Seed: 7, FPS: 25, Jitter: 0.001, Missing: 0.01}, index)
		if err != nil {
			t.Fatal(err)
		}
		saved, _ := json.Marshal(board)
		variants, err := storyboard.Read(board.Name, saved, nil)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := stage.Play(t.Context(), variants[0].Storyboard); err != nil || !bytes.Equal(encode(t, clip), encode(t, again)) {
			t.Errorf("%s differs when played from its file (%v)", board.Name, err)
		}
	}
}
