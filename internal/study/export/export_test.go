package export

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/eaf"
	"github.com/abigail/abigail/internal/study/annotation/textgrid"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/timeline"
	"pgregory.net/rapid"
)

var (
	awkwardNames = []string{`the "big" cup`, "<a&b> -->", "=SUM(A1)", "컵", "it's, a@b:c", "unknown"}
	lexicon      = []annotation.Verb{
		{Name: "lift", Roles: []string{"agent", "patient", "source"}},
		{Name: "끼다", Roles: []string{"figure", "ground"}},
		{Name: "rise", Roles: []string{"patient"}, Minor: true},
	}
)

// analyses draws analyses with awkward names, overlapping events, and stretches that cannot be known.
func analyses(least int) *rapid.Generator[*timeline.Analysis] {
	return rapid.Custom(func(t *rapid.T) *timeline.Analysis {
		a := &timeline.Analysis{FPS: rapid.SampledFrom([]float64{29.97, 24, 60, 12.5, 1000}).Draw(t, "fps"), Frames: 40, Verbs: []string{"lift", "끼다", "rise"}}
		for _, name := range awkwardNames {
			a.Objects = append(a.Objects, timeline.Object{Name: name})
		}
		draw := func() (timeline.Span, []string) {
			start := rapid.IntRange(0, a.Frames-1).Draw(t, "start")
			return timeline.Span{Start: start, End: rapid.IntRange(start, a.Frames-1).Draw(t, "end")}, rapid.Permutation(awkwardNames).Draw(t, "names")
		}
		for i := range rapid.IntRange(least, least+12).Draw(t, "count") {
			span, names := draw()
			verb := lexicon[i%len(lexicon)]
			event := timeline.Event{Verb: verb.Name, Span: span, Key: span.End}
			for r, role := range verb.Roles {
				event.Roles = append(event.Roles, timeline.Role{Name: role, Object: names[r]})
			}
			a.Events = append(a.Events, event)
			span, names = draw()
			relation := timeline.Relation{Relation: []string{"supports", "contacts", "attached"}[i%3], Args: names[:2], Span: span}
			if i%4 == 3 {
				a.Unknown = append(a.Unknown, relation)
			} else if a.Relations = append(a.Relations, relation); relation.Relation == "supports" {
				a.Relations = append(a.Relations, timeline.Relation{Relation: "supported", Args: names[1:2], Span: span})
			}
		}
		return a
	})
}

// samples returns a busy analysis, and one in which there is nothing at all.
func samples() []*timeline.Analysis {
	return []*timeline.Analysis{analyses(30).Example(1), {FPS: 30, Frames: 1}}
}

func encode(t rapid.TB, timelines Timelines, a *timeline.Analysis) (data []byte) {
	timelines.Lexicon, timelines.Date = lexicon, time.Unix(0, 0).UTC()
	_, _, err := batch.Use(clips.File{Name: "컵 1", Path: clips.Stdin}, strings.NewReader(""), func(in *batch.Input) (err error) {
		data, err = timelines.Encode(in, a)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestWhatIsExportedIsReadBackUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := analyses(0).Draw(t, "analysis")
		want := must(annotation.FromAnalysis(a, lexicon))
		for format, decode := range map[Format]func([]byte) (*annotation.Document, error){EAF: eaf.Decode, TextGrid: textgrid.Decode} {
			got, notes, err := (&annotation.Scheme{Lexicon: lexicon}).Interpret(must(decode(encode(t, Timelines{Format: format}, a))))
			if err != nil || len(notes) > 0 {
				t.Fatalf("%s: %v, %q", format, err, notes)
			}
			if !reflect.DeepEqual(got.Timelines, want.Timelines) || !slices.Equal(eventLines(got), eventLines(want)) {
				t.Fatalf("%s: read back\n%+v\nwant\n%+v", format, got, want)
			}
			labels, _ := got.Labels(a, false)
			if c := corpus.Compare(labels, a); len(c.Disagreements) > 0 || len(c.Pairs) != len(a.Events) {
				t.Fatalf("%s: as labels, the export disagrees with its analysis: %v", format, c.Disagreements)
			}
		}
	})
}

func eventLines(c *annotation.Coding) (lines []string) {
	for _, e := range c.Events {
		lines = append(lines, fmt.Sprint(e.Verb, e.Roles, e.Start, e.End))
	}
	slices.Sort(lines)
	return lines
}

func TestTemplateHasTiersAndVocabularyButNoAnswers(t *testing.T) {
	data := encode(t, Timelines{Format: EAF, Blank: true}, samples()[0])
	tiers := must(eaf.Decode(data)).Tiers
	const perObject = 3 + 3 + 3 // timelines, lift and its roles, 끼다 and its roles
	if len(tiers) != perObject*len(awkwardNames) || strings.Contains(string(data), "<ANNOTATION>") || !strings.Contains(string(data), ">끼다</CVE_VALUE>") {
		t.Errorf("%d tiers in\n%s", len(tiers), data)
	}
}

func TestRatesThatMillisecondsCannotHoldAreRefused(t *testing.T) {
	for _, a := range []*timeline.Analysis{{FPS: 1001, Frames: 5}, {FPS: 1e-5, Frames: 500}} {
		if _, err := annotation.FromAnalysis(a, nil); err == nil {
			t.Errorf("%d frames at %g were accepted", a.Frames, a.FPS)
		}
	}
}

// runOn writes data to a file and returns the output of a program that is given its path last.
func runOn(t *testing.T, name string, data []byte, program string, args ...string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(testenv.Program(t, program), append(args, path)...)
	command.Env = append(os.Environ(), "HOME="+t.TempDir())
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

func TestPraatReadsEveryTierTimeAndLabel(t *testing.T) {
	for _, a := range samples() {
		out := runOn(t, "a.TextGrid", encode(t, Timelines{Format: TextGrid}, a), "praat", "--run", "--no-pref-files", "--no-plugins", "--utf8", "testdata/list.praat")
		coding := must(annotation.FromAnalysis(a, lexicon))
		var want, got []string
		for _, tier := range append(coding.Layout().Tiers, coding.KeyTier()) {
			want = append(want, "tier|"+tier.Name)
			for _, entry := range tier.Annotations {
				want = append(want, fmt.Sprintf("%d|%d|%s", entry.Start, entry.End, entry.Label))
			}
		}
		reached := strconv.FormatInt(coding.Duration, 10)
		for line := range strings.Lines(out) {
			switch fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "|", 3); {
			case fields[0] == "tier" && reached != fmt.Sprint(coding.Duration):
				t.Fatalf("the tier before %s stops at %s ms", line, reached)
			case fields[0] == "tier":
				reached = "0"
			case fields[0] != reached && fields[0] != fields[1]:
				t.Fatalf("a gap before %s", line)
			default:
				reached = fields[1]
			}
			if !strings.HasSuffix(line, "|\n") {
				got = append(got, strings.TrimSuffix(line, "\n"))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("Praat read\n%q\nwant\n%q", got, want)
		}
	}
}

func TestWebVTTIsWellFormedAndRunsToTheEnd(t *testing.T) {
	cue := regexp.MustCompile(`^[a-z]+-\d+\n(\d\d:[0-5]\d:[0-5]\d\.\d{3}) --> (\d\d:[0-5]\d:[0-5]\d\.\d{3})\n((?:[^<>&\n]|&amp;|&lt;|&gt;)+)\n?$`)
	for _, a := range samples() {
		text := string(encode(t, Timelines{Format: VTT}, a))
		blocks := strings.Split(text, "\n\n")
		if blocks[0] != "WEBVTT" || !strings.HasPrefix(blocks[1], "NOTE ") || strings.Contains(blocks[1], "-->") {
			t.Fatalf("the file starts %q", blocks[:2])
		}
		var start, end string
		for _, block := range blocks[2:] {
			parts := cue.FindStringSubmatch(block)
			if parts == nil || parts[1] < start || parts[2] <= parts[1] {
				t.Fatalf("bad cue %q after one at %s", block, start)
			}
			start, end = parts[1], max(end, parts[2])
		}
		duration := must(annotation.FromAnalysis(a, nil)).Duration
		if end != fmt.Sprintf("00:00:%02d.%03d", duration/1000, duration%1000) || strings.Count(text, "\nevent-") != len(a.Events) {
			t.Errorf("the cues end at %s in\n%s", end, text)
		}
		if len(a.Objects) > 0 && !strings.Contains(text, "&lt;a&amp;b&gt; --&gt;") {
			t.Errorf("a name is lost in\n%s", text)
		}
	}
}

func TestACompactExportIsReadBackWithNoEmptyTier(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := analyses(1).Draw(t, "analysis")
		want := must(annotation.FromAnalysis(a, lexicon))
		want.Timelines = slices.DeleteFunc(want.Timelines, func(line annotation.Timeline) bool {
			return len(line.States) == 0 || slices.Contains(want.Agents, line.Figure)
		})
		for format, decode := range map[Format]func([]byte) (*annotation.Document, error){EAF: eaf.Decode, TextGrid: textgrid.Decode} {
			document := must(decode(encode(t, Timelines{Format: format, Compact: true}, a)))
			if slices.ContainsFunc(document.Tiers[1:], func(tier annotation.Tier) bool { return len(tier.Annotations) == 0 && !tier.Points }) {
				t.Fatalf("%s has an empty tier: %+v", format, document.Tiers)
			}
			got, notes, err := (&annotation.Scheme{Lexicon: lexicon}).Interpret(document)
			if err != nil || len(notes) > 0 {
				t.Fatalf("%s: %v, %q", format, err, notes)
			}
			if fmt.Sprint(got.Timelines) != fmt.Sprint(want.Timelines) || !slices.Equal(eventLines(got), eventLines(want)) {
				t.Fatalf("%s: read back\n%+v\nwant\n%+v", format, got, want)
			}
		}
	})
}
