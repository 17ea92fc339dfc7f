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
)

// testReport follows a link from the scores to a mistake, and back. The clip has a hit labelled at frame 20 that is not found.
func testReport(t *testing.T, b *browser, clip Clip) {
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

	p := b.open(t, filepath.Join(folder, indexPage), 360)
	p.expect(`$$("h3").map((e) => e.textContent)`, awkward+",gone")
	p.expect(`[$$("#disagreements li").length, $$("#disagreements li a").length]`, "4,2")
	p.expect(`$("#disagreements p").textContent`, "No player: the movie is gone")
	p.expect(`document.documentElement.scrollWidth <= 360`, "true")
	p.do(chromedp.Navigate(p.eval(`$$("a").find((a) => a.textContent.startsWith("missed hit")).href`)))
	p.ready().expect(shownFrame, "20")
	p.expect(`$("#explanation h2").textContent.startsWith("missed hit(")`, "true")
	p.do(chromedp.Navigate(p.eval(`$("header a").href`)))
	p.expect(`$("h1").textContent`, "Scores")
}
