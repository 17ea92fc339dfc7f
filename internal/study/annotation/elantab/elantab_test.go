package elantab

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/study/annotation"
)

func describe(text string, columns *annotation.Columns) string {
	d, err := Decode([]byte(text), columns)
	if err != nil {
		return "error: " + err.Error()
	}
	var out strings.Builder
	for _, t := range d.Tiers {
		fmt.Fprintf(&out, "[%s]", strings.TrimSpace(t.File+" "+t.Name))
		for _, a := range t.Annotations {
			fmt.Fprintf(&out, " %d-%d %s;", a.Start, a.End, a.Label)
		}
	}
	return out.String() + " notes: " + strings.Join(d.Notes, "; ")
}

// line is a row of an export: its times, and the labels of the tiers event and gaze.
type line struct {
	begin, end  int
	event, gaze string
}

// arrangements are the rows that ELAN's options make of one document.
var arrangements = map[string][]line{
	"once":     {{240, 1520, "lift", ""}, {400, 600, "", "up"}, {1400, 2400, "", "down"}, {2000, 3000, "drop", ""}},
	"repeated": {{240, 1520, "lift", ""}, {2000, 3000, "drop", ""}, {400, 600, "lift", "up"}, {1400, 2400, "", "down"}},
	"sliced": {{240, 400, "lift", ""}, {400, 600, "lift", "up"}, {600, 1400, "lift", ""}, {1400, 1520, "lift", "down"},
		{1520, 2000, "", "down"}, {2000, 2400, "drop", "down"}, {2400, 3000, "drop", ""}},
}

// formats are ELAN's notations, in its order.
var formats = []struct {
	title string
	write func(ms int) string
}{
	{"hh:mm:ss.ms", func(ms int) string { return fmt.Sprintf("00:00:%02d.%03d", ms/1000, ms%1000) }},
	{"ss.msec", func(ms int) string { return strconv.FormatFloat(float64(ms)/1000, 'f', -1, 64) }},
	{"msec", strconv.Itoa},
	{"PAL", func(ms int) string { return fmt.Sprintf("00:00:%02d:%02d", ms/1000, ms%1000/40) }},
}

// timeCells writes the ticked times, of begin, end and duration, in the ticked formats. Each choice is a set of bits.
func timeCells(l line, times, ticked int) (titles, cells []string) {
	for i, ms := range []int{l.begin, l.end, l.end - l.begin} {
		for k, format := range formats {
			if times&(1<<i) != 0 && ticked&(1<<k) != 0 {
				titles = append(titles, []string{"Begin Time", "End Time", "Duration"}[i]+" - "+format.title)
				cells = append(cells, format.write(ms))
			}
		}
	}
	return titles, cells
}

const wantTiers = "[event] 240-1520 lift; 2000-3000 drop;[gaze] 400-600 up; 1400-2400 down; notes"

func TestEveryChoiceOfTimesInColumns(t *testing.T) {
	for name, lines := range arrangements {
		for ticked := 1; ticked < 1<<len(formats); ticked++ {
			for _, times := range []int{0b111, 0b011, 0b101, 0b110} {
				for _, front := range [][]string{nil, {"north", "7", "12", "3"}} {
					titles, _ := timeCells(line{}, times, ticked)
					text := strings.Join(slices.Concat([]string{"site", "a", "b", "c"}[:len(front)], titles, []string{"event", "gaze\n"}), "\t")
					for _, l := range lines {
						_, cells := timeCells(l, times, ticked)
						text += strings.Join(slices.Concat(front, cells, []string{l.event, l.gaze + "\n"}), "\t")
					}
					if got := describe(text, nil); !strings.HasPrefix(got, wantTiers) {
						t.Fatalf("%s:\n%s\ngives %s", name, text, got)
					}
				}
			}
		}
	}
}

func TestEveryChoiceOfTimesInRows(t *testing.T) {
	const onlyTimecode = 0b1000
	for ticked := 1; ticked < 1<<len(formats); ticked++ {
		for _, times := range []int{0b111, 0b011, 0b101} {
			for _, front := range [][]string{nil, {""}, {"07"}, {"Ann", "Bo"}, {"07", "2"}} {
				text := ""
				for _, l := range []line{{240, 1520, "event", "lift"}, {2000, 3000, "event", "drop"}, {400, 600, "gaze", "up"}, {1400, 2400, "gaze", "down"}} {
					_, cells := timeCells(l, times, ticked)
					text += strings.Join(slices.Concat([]string{l.event}, front, cells, []string{l.gaze, "a description\n"}), "\t")
				}
				var columns *annotation.Columns
				if ticked == onlyTimecode {
					columns = &annotation.Columns{Unit: "pal"}
				}
				if got := describe(text, columns); !strings.HasPrefix(got, wantTiers) {
					t.Fatalf("%s\ngives %s", text, got)
				}
			}
		}
	}
}

const titles = "Begin Time - msec|End Time - msec|"

// exports have | for a tab.
var exports = map[string]string{
	titles + "a|b\n0|5|x [a1]|\n5|7|x [a1]|y [a3]\n7|9|x [a2]|\n":  "[a] 0-7 x; 7-9 x;[b] 5-7 y;",
	titles + "a|b\n0|5|x|\n5|9|x|\n":                               "[a] 0-5 x; 5-9 x;[b]",
	titles + "a|b\n0|5|x|y\n5|9|x|z\n":                             "taken for one annotation, as in sliced output (places: 1)",
	titles + "a|b|c\n0|5|x|y|\n2|7|||w\n5|9|x|z|\n":                "[a] 0-5 x; 5-9 x;[b]",
	titles + "1|2|Entry description\n0|5|x|3|raises\n":             "[1] 0-5 x;[2] 0-5 3; notes",
	titles + "a|File\n0|5|x||p.eaf\n0|6|y|q.eaf\n":                 "[p.eaf a] 0-5 x;[q.eaf a] 0-6 y; notes",
	titles + "a\n\np.eaf\n/d/p.eaf\n0|5|x\n\nq.eaf\n0|6|y\n":       "[/d/p.eaf a] 0-5 x;[q.eaf a] 0-6 y; notes",
	titles + "a\n0|5|x|y\n":                                        `line 2: the header names no tier for "y"`,
	"Who|Tier|" + titles + "Annotation\nAnn|t|0|5|x\n":             "[t] 0-5 x;",
	"t|0|5|x|raises|p.eaf\nt|5|9|y|p.eaf\nt|0|6|y|q.eaf\n":         "[p.eaf t] 0-5 x; 5-9 y;[q.eaf t] 0-6 y;",
	"\"#p.eaf\"\nt|0|5|x\n":                                        "[t] 0-5 x;",
	"\"#p.eaf\"\nt|0|5|x\n\"#q.eaf\"\n\"#r.eaf\"\n\"#m\"\nt|0|6|y": "[p.eaf t] 0-5 x;[r.eaf t] 0-6 y;[q.eaf default]",
	"t|0|5|x\n\"#q.eaf\"\nt|0|6|y\n":                               "belong to no file",

	"t|1|250|1500|x\nt|2|2000|3000|y\n":          "[t] 250-1500 x; 2000-3000 y;",
	"t|1|2|5|x\nt|2|3|7|y\n":                     "[t] 1-2 5; 2-3 7;",
	"t|500|500|x\nt|900|900|y\n":                 "[t] 500-500 x; 900-900 y;",
	"t|2.876|2.889|x\nt|6.83|1.828|y\n":          "[t] 2876-5765 x; 6830-8658 y;",
	"t|0|1|x\nt|1|1|y\nu|2|1|z\n":                "[t] 0-1 x; 1-2 y;[u] 2-3 z;",
	"t|5|6|x\nu|7|8|1\nu|9|11|2\n":               "[t] 5-6 x;[u] 7-8 1; 9-11 2;",
	"t|250.0|900.0|x\n":                          `"900.0" could be seconds or milliseconds`,
	"t|120.0|123.0|x\n":                          "120000-123000 x",
	"t|0.25|250.0|0.9|900.0|x\n":                 "[t] 250-900 x;",
	"t|1|1000|2|2000|x\n":                        "[t] 1000-2000 x;",
	"t|250|900|x\nt|1,550|2,000|y\n":             "250-900 x; 1550-2000 y;",
	"t;250;1.550;1.300;x\n":                      "250-1550 x;",
	"t|2|3|x\nt|4,125|5,375|y\n":                 "2000-3000 x; 4125-5375 y;",
	"t|0,250|1,550|x\n":                          "250-1550 x;",
	"t|0.25|1,550|x\n":                           "250-1550000 x;",
	"t|250|900|x\nu|1,550|2,000|y\n":             `the time "2,000" could be seconds, or milliseconds`,
	"t|1 550|1,002,000|x\n":                      "1550-1002000 x;",
	titles + "a\n250|1,550|x\n":                  "250-1550 x;",
	titles + "a\n250.125|1550.5|x\n":             "250-1551 x;",
	"Begin - ss.msec|End - ss.msec|a\n1|2|x\n":   "1000-2000 x;",
	"B - NTSC|E - NTSC|a\n0:0:1:0|0:1:0:2|x\n":   "1001-60060 x;",
	"B - PAL-50|B - PAL-50|a\n0:0:0:1|0:0:1:0|x": "20-1000 x;",
}

func TestExports(t *testing.T) {
	for text, want := range exports {
		if got := describe(strings.ReplaceAll(text, "|", "\t"), nil); !strings.Contains(got, want) {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTheUnitCanBeGivenAlone(t *testing.T) {
	if got := describe("t\t250.0\t900.0\tx\n", &annotation.Columns{Unit: "ms"}); !strings.HasPrefix(got, "[t] 250-900 x;") {
		t.Errorf("got %s", got)
	}
}

func TestAFractionBelowTheSampleIsNotRounded(t *testing.T) {
	got := describe(strings.Repeat("t\t1\t2\tx\n", sampleCells/4+1)+"t\t2\t2.5\tx\n", nil)
	if !strings.Contains(got, `"2.5" is not a time in milliseconds`) {
		t.Errorf("got %.100s", got)
	}
}

func FuzzDecode(f *testing.F) {
	for text := range exports {
		f.Add(strings.ReplaceAll(text, "|", "\t"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Decode([]byte(text), nil)
		for i := 0; err == nil && i < len(d.Tiers); i++ {
			for _, a := range d.Tiers[i].Annotations {
				if a.Start < 0 || a.End < a.Start || a.End > d.Duration {
					t.Errorf("%+v in a document of %d ms", a, d.Duration)
				}
			}
		}
	})
}
