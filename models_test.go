package abigail_test

import (
	"testing"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/ontology"
)

// TestModelsFitThePictureAndTheirVerdicts puts each hypothesised model to the tests that a given one must pass.
func TestModelsFitThePictureAndTheirVerdicts(t *testing.T) {
	var engine ontology.Engine
	// Under noise a verdict can flicker between two solves, so only exact movies are held to theirs.
	for folder, exact := range map[string]bool{"clean": true, "balance": true, "cartoon": true, "pixel": false, "noisy": false, "rough": false} {
		for _, clip := range clipsIn(t, testenv.Path("corpus", "data", folder)) {
			m := read(t, clip.Movie)
			observed, err := abigail.Observe(t.Context(), m, abigail.Options{})
			if err != nil {
				t.Fatal(err)
			}
			o, next := (*observation.Observation)(observed), 0
			for _, stretch := range o.Models() {
				if stretch.Start != next {
					t.Errorf("%s: a stretch starts at %d, want %d", clip.Name, stretch.Start, next)
				}
				next = stretch.End + 1
				frame := (stretch.Start + stretch.End) / 2
				scene := o.SceneAt(frame)
				if err := scene.Check(); err != nil {
					t.Errorf("%s, frame %d: %v", clip.Name, frame, err)
				}
				if verdict, err := engine.Verdict(scene); err != nil || exact && verdict.Stable != stretch.Stable {
					t.Errorf("%s, frame %d: stable is %v, but the program says %v (%v)", clip.Name, frame, stretch.Stable, verdict.Stable, err)
				}
			}
			if next != len(m.Frames) {
				t.Errorf("%s: the stretches end at %d of %d frames", clip.Name, next, len(m.Frames))
			}
		}
	}
}
