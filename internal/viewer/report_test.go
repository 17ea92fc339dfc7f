package viewer

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/viewer/browsertest"
)

// testReport follows a link from the scores to a mistake, and back. The clip has a hit labelled at frame 20 that is not found.
func testReport(t *testing.T, b *browsertest.Browser, clip Clip) {
	const awkward = "공 #1 100% <b>"
	folder := t.TempDir()
	site := NewSite(t.Context(), folder, 2)
	tally, err := score.NewTally()
	if err != nil {
		t.Fatal(err)
	}
	defer tally.Close()
	for i, failure := range []error{nil, errors.New("the movie is gone")} {
		name := []string{awkward, "gone"}[i]
		site.Add(name, func(context.Context) (Clip, error) { return clip, failure })
		scored := score.Scored{File: clips.File{Name: name}, Labels: clip.Labels, Comparison: corpus.Compare(clip.Labels, clip.Analysis)}
		scored.Result = &perceiver.Result{Analysis: clip.Analysis}
		if err := tally.Add(scored, "", nil); err != nil {
			t.Fatal(err)
		}
	}
	report, err := tally.Report(batch.Provenance{}, score.Bootstrap{Resamples: 10, Level: 0.95})
	if err != nil {
		t.Fatal(err)
	}
	if err := site.WriteIndex(report); err != nil {
		t.Fatal(err)
	}

	p := b.Open(t, filepath.Join(folder, indexPage), 360)
	p.Expect(`$$("h3").map((e) => e.textContent)`, awkward+",gone")
	p.Expect(`[$$("#disagreements li").length, $$("#disagreements li a").length]`, "4,2")
	p.Expect(`$("#disagreements p").textContent`, "No player: the movie is gone")
	p.Expect(`document.documentElement.scrollWidth <= 360`, "true")
	listed := p.Eval(`$$("a").find((a) => a.textContent.startsWith("missed hit")).textContent.replace(/patient=(.*), agent=(.*)\)/, "$2, $1)")`)
	p.Do(chromedp.Navigate(p.Eval(`$$("a").find((a) => a.textContent.startsWith("missed hit")).href`)))
	p.Ready().Expect(shownFrame, "20")
	p.Expect(`$("#explanation h2").textContent`, listed)
	p.Do(chromedp.Navigate(p.Eval(`$("header a").href`)))
	p.Expect(`$("h1").textContent`, "Scores")
}
