package coded

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/boris"
	"github.com/abigail/abigail/internal/study/annotation/eaf"
	"github.com/abigail/abigail/internal/study/annotation/elantab"
	"github.com/abigail/abigail/internal/study/annotation/textgrid"
	"github.com/abigail/abigail/internal/testenv"
	"golang.org/x/text/encoding/unicode"
)

// describe spells out a reading, with ~ for estimated times.
func describe(d *annotation.Document, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var out strings.Builder
	for _, t := range d.Tiers {
		fmt.Fprintf(&out, "[%s%s]", t.File, t.Name)
		if t.Err != nil {
			fmt.Fprintf(&out, " fault: %v;", t.Err)
			continue
		}
		for _, a := range t.Annotations {
			fmt.Fprintf(&out, " %d%s%d %s;", a.Start, map[bool]string{false: "-", true: "~"}[a.Estimated], a.End, a.Label)
		}
	}
	return out.String() + " notes: " + strings.Join(d.Notes, "; ")
}

func eafWith(header, slots, tiers string) string {
	return `<?xml version="1.0"?><ANNOTATION_DOCUMENT VERSION="2.7"><HEADER>` + header + "</HEADER><TIME_ORDER>" + slots + "</TIME_ORDER><NEW/>" + tiers + "</ANNOTATION_DOCUMENT>"
}

func tierOf(name, parent string, annotations ...string) string {
	return fmt.Sprintf(`<TIER PARENT_REF=%q TIER_ID=%q>%s</TIER>`, parent, name, strings.Join(annotations, ""))
}

func aligned(id, from, to string) string {
	return fmt.Sprintf(`<ANNOTATION><ALIGNABLE_ANNOTATION TIME_SLOT_REF2=%q TIME_SLOT_REF1=%q ANNOTATION_ID=%q><ANNOTATION_VALUE> %s </ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>`, to, from, id, id)
}

func referring(id, parent, previous string) string {
	return fmt.Sprintf(`<ANNOTATION><REF_ANNOTATION ANNOTATION_ID=%q ANNOTATION_REF=%q PREVIOUS_ANNOTATION=%q><ANNOTATION_VALUE>%s</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>`, id, parent, previous, id)
}

const (
	slots = `<TIME_SLOT TIME_SLOT_ID="z" TIME_VALUE="900"/><TIME_SLOT TIME_SLOT_ID="u"/><TIME_SLOT TIME_SLOT_ID="v"/><TIME_SLOT TIME_SLOT_ID="s" TIME_VALUE="300"/>`
	grid  = "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n"
	short = grid + `1 9 <exists> 1 "IntervalTier" "t" 1 5 `

	aggregated = "Observation id,Source,Subject,Behavior,Modifiers,Behavior type,Start (s),Stop (s)\n"
	tabular    = "Observation id\to\n\nTime offset (s)\t0.0\nTime\tSubject\tBehavior\tStatus\n"
)

// files lists file names, their content, and a piece of what reading them gives.
var files = [][3]string{
	{"a.eaf", eafWith("", slots, tierOf("c", "b", referring("z", "y", ""))+tierOf("b", "a", referring("y", "p", "x"), referring("x", "p", ""))+tierOf("a", "", aligned("p", "s", "z"))),
		"[c] 600~900 z;[b] 300~600 x; 600~900 y;[a] 300-900 p;"},
	{"a.eaf", eafWith("", slots, tierOf("a", "", aligned("r", "v", "z"), aligned("p", "s", "u"), aligned("q", "u", "v"))), "[a] 300~500 p; 500~700 q; 700~900 r;"},
	{"a.eaf", eafWith("", slots, tierOf("a", "", aligned("p", "u", "z"))+tierOf("b", "", aligned("q", "s", "z"))), `align it in ELAN;[b] 300-900 q;`},
	{"a.eaf", eafWith(`<MEDIA_DESCRIPTOR TIME_ORIGIN="50"/>`, slots, tierOf("a", "", aligned("p", "s", "z"))), "[a] 350-950 p; notes: the media offset of 50 ms"},
	{"a.eaf", eafWith("", slots, tierOf("a", "", referring("p", "q", ""), referring("q", "p", ""))), "part of a cycle"},
	{"a.eaf", eafWith("", slots, tierOf("a", "", referring("p", "gone", ""))), `refers to "gone", which is not in the file`},
	{"a.eaf", eafWith("", slots, tierOf("a", "", aligned("p", "z", "s"))), "before its start"},
	{"a.eaf", eafWith("", slots, tierOf("a", "", aligned("p", "s", "w"))), `time slot "w"`},
	{"a.eaf", `<ANNOTATION_DOCUMENT><HEADER TIME_UNITS="PAL-frames"/></ANNOTATION_DOCUMENT>`, `the times are in "PAL-frames"`},
	{"a.eaf", "<ANNOTATION_DOCUMENT>\n<TIER>", "line 2: this is not well-formed"},
	{"a.eaf", "<html/>", "not an ELAN file"},
	{"a.eaf", " \n", "the file is empty"},

	{"a.TextGrid", short + "2 ! 7 \"no\"\n-0 4e-1 \" \" 0.4 5 \"a \"\"1\"\" ! =\nb\"", "[t] 400-5000 a \"1\" ! =\nb;"},
	{"a.txt", grid + "xmin=0 xmax=2 tiers? <exists> size=1 item[1]: class=\"TextTier\" name=\"\" xmin=0 xmax=2 points: size=1 points [1] number=1.5 mark=\"go\"", "[] 1500-1500 go;"},
	{"a.TextGrid", short + `1 1 2 "\u""ber"`, "backslash codes"},
	{"a.TextGrid", short + `2 1 3 "a" 2 4 "b"`, "overlap at 2.000 s"},
	{"a.TextGrid", short + `1 1 2,5 "a"`, `line 3: a time of tier 1 is "2,5"`},
	{"a.TextGrid", short + `999999999999 1 2 "a"`, "cut short"},
	{"a.TextGrid", short + `1 1 2 "a" 2 3 "b"`, "left over"},
	{"a.TextGrid", short + `1 1 2 "a`, "never closed"},
	{"a.textGrid", short + `2 1 2 "null" 2 5 "a" "TextTier" "t" 1 5 1 1.5 "b"`, "[t] 1500-1500 b; 2000-5000 a; notes: tier \"t\": the intervals called null"},
	{"a.TextGrid", short + `2 1 2 "null" 2 5 ""`, "[t] 1000-2000 null;"},
	{"a.TextGrid", grid + `1 9 <exists> 2 "IntervalTier" "t" 1 5 2 1 2 "null" 2 5 "a"`, "[t] 2000-5000 a;"},
	{"a.TextGrid", grid + `1 9 <exists> 2 "IntervalTier" "t" 1 5 1 1 5 "a"`, "cut short"},
	{"a.TextGrid", grid + "0 1 <absent>", " notes: "},
	{"a.TextGrid", "ooBinaryFile\x08TextGrid", "Save as text file"},

	{"a.txt", "\"#file:///a.mp4 -- offset: 0\"\n\nverbs\tAnn\t400\t1200\t800\tsay \"hi\nverbs\tAnn\t0\t100\t100\t\n", "[verbs] 0-100 ; 400-1200 say \"hi;"},
	{"a.txt", "t\t\t00:00:00.920\t0.92\t920\t00:00:00:23\t01:00:02.000\t3602.0\t3602000\t01:00:02:00\tlift\tdescription\n", "[t] 920-3602000 lift;"},
	{"a.txt", "t\t07\t100\t300\t1\nt\t07\t400\t900\t2\n", "[t] 100-300 1; 400-900 2;"},
	{"a.txt", "t\t1.5\t0.5\tlift\nt\t2\t0.25\tdrop\n", "[t] 1500-2000 lift; 2000-2250 drop;"},
	{"a.txt", "1.5\t2.0\tlift\n", "[default] 1500-2000 lift;"},
	{"a.txt", "시작 시간 - ss.msec\t끝 시간 - ss.msec\ta\tb\n0.4\t1.2\t끼다\t\n", "[a] 400-1200 끼다;[b] notes"},
	{"a.txt", "t\t\t1\t2\t1\tlift\tone.eaf\tC:\\x\\one.eaf\nt\t\t1\t2\t1\tdrop\ttwo.eaf\tC:\\x\\two.eaf\n", `[C:\x\one.eaft] 1-2 lift;[C:\x\two.eaft] 1-2 drop;`},
	{"a.txt", "Begin - msec\tEnd - msec\ta\n250.0\t900.0\tlift\n", "[a] 250-900 lift;"},
	{"a.txt", `"t"	""	"1"	"2"	"a ""b"""` + "\n", `[t] 1-2 a "b";`},
	{"a.csv", "t,99000,1e+05,a\tb\nt,1e+05,100500,c\nt,2e+05,200001,d\n", "[t] 99000-100000 a\tb; 100000-100500 c;"},
	{"a.txt", "lift\t100\t300\n", "no line reaches column 4"},
	{"a.csv", `"t","",0.4,1.2,"a, ""b"""` + "\n", `[t] 400-1200 a, "b";`},
	{"a.csv", "t;;0,4;1,2;lift\nt;;2;3,5;drop\n", "[t] 400-1200 lift; 2000-3500 drop;"},
	{"a.txt", "t\t0\t9\t9\ta\nt\t10\t19\t9\tb\nt\t20\t29\t5\tc\n", "line 3: end minus begin is 9 ms"},
	{"a.txt", "t\t0\t9\ta\nt\t10\t19\tb\nt\t2o\t29\tc\n", `line 3: column 2: "2o" is not a time`},
	{"a.txt", "t\t00:00:01:05\t00:00:02:00\tlift\n", "needs a frame rate"},
	{"a.txt", "just some words\n", "no line holds a time"},

	{"a.csv", aggregated + "o,,ann,lift,,STATE,0.250,1.500\no,,ann,hit,cup,POINT,2,NA\n", "[ann] 250-1500 lift; 2000-2000 hit; notes: the modifiers"},
	{"a.csv", aggregated + "o,player #1:/v/x.mp4,a,lift,,STATE,1,2\np,y.mp4,a,lift,,STATE,1,3\n", "[x.mp4a] 1000-2000 lift;[y.mp4a] 1000-3000 lift;"},
	{"a.csv", aggregated + "o,x.mp4,a,lift,,STATE,1,2\np,x.mp4,a,lift,,STATE,1,3\n", "[o.borisa] 1000-2000 lift;[p.borisa] 1000-3000 lift;"},
	{"a.csv", aggregated + "o,,a,lift,,STATE,NA,NA\n", `line 2: column 7: "NA" is not a time`},
	{"a.csv", "subject,behavior,Start..s.,stop_s\na,lift,1,2\n", "[a] 1000-2000 lift;"},
	{"a.csv", "Time offset (s),Subject,Behavior,Start (s),Stop (s)\n-1.5,a,lift,-1,2\n", "[a] 500-3500 lift; notes: the observation's time offset"},
	{"a.tsv", strings.Replace(tabular, "0.0", "1700000000", 1) + "1700000004.25\tbo\thit\tPOINT\n", "[bo] 4250-4250 hit;"},
	{"a.tsv", tabular + "1700000004\tbo\thit\tPOINT\n", "more than 49 days"},
	{"a.csv", aggregated, "[No focal subject] notes"},
	{"a.tsv", tabular + "1,550\t\tlift\tSTART\n1,6\tbo\tlift\tSTART\n2\t\tlift\tSTOP\n3\tbo\tlift\tSTOP\n4\tbo\thit\tPOINT\n", "[No focal subject] 1550-2000 lift;[bo] 1600-3000 lift; 4000-4000 hit;"},
	{"a.tsv", tabular + "1\t\tlift\tSTART\n", `line 5: "lift" starts and never stops`},
	{"a.tsv", tabular + "1\t\tlift\tSTOP\n", `line 5: "lift" stops, but has no START`},
	{"a.tsv", tabular + "1\t\tlift\tSTART\n2\t\tlift\tSTART\n", "no STOP since line 5"},
}

func read(t *testing.T, name string, data []byte, columns *annotation.Columns) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return describe(Read(path, columns))
}

func TestFilesAreReadInEveryEncoding(t *testing.T) {
	for _, file := range files {
		name, text, want := file[0], file[1], file[2]
		wide, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r"))
		if err != nil {
			t.Fatal(err)
		}
		forms := []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), wide}
		if strings.HasPrefix(text, "ooBinary") {
			forms = forms[:1]
		}
		for _, form := range forms {
			if got := read(t, name, []byte(form), nil); !strings.Contains(got, want) {
				t.Errorf("%q\n got %s\nwant %s", form, got, want)
			}
		}
	}
	if got := read(t, "a.TextGrid", []byte(short+"1 1 2 \"\xfcber\""), nil); !strings.Contains(got, "über; notes: the file is not UTF-8") {
		t.Errorf("Latin-1: %s", got)
	}
}

func TestColumnsCanBeGiven(t *testing.T) {
	got := read(t, "a.txt", []byte("lift\t1\t3\tt\n"), &annotation.Columns{Label: 1, Begin: 2, Duration: 3, Tier: 4, Unit: "s"})
	if want := "[t] 1000-4000 lift; notes: "; got != want {
		t.Errorf("got %s", got)
	}
}

func TestASubjectMayBeCalledAgent(t *testing.T) {
	d, _ := boris.Decode([]byte(aggregated + "o,,agent,lift,,STATE,1,2\n"))
	scheme := annotation.Scheme{Lexicon: []annotation.Verb{{Name: "lift", Roles: []string{"agent", "patient"}}}}
	if coding, _, err := scheme.Interpret(d); err != nil || len(coding.Events) != 1 {
		t.Errorf("got %+v, %v", coding, err)
	}
}

func TestFilesOfOneNameAreNotMerged(t *testing.T) {
	d, _ := elantab.Decode([]byte("t\t1\t2\tx\t/a/c.eaf\nt\t1\t2\tx\t/b/c.eaf\n"), nil)
	if _, _, err := new(annotation.Scheme).Interpret(ByClip(d, "")["c"]); err == nil || !strings.Contains(err.Error(), "/a/c.eaf and /b/c.eaf") {
		t.Errorf("got %v", err)
	}
}

func TestLimits(t *testing.T) {
	const over = annotation.MaxTiers + 1
	var numbered strings.Builder
	for i := range over {
		fmt.Fprintf(&numbered, "o,,s%d,x,,STATE,1,2\n", i)
	}
	for name, text := range map[string]string{
		"tags.eaf":       strings.Repeat("<a>", 3_000_000),
		"tiers.eaf":      eafWith("", "", strings.Repeat("<TIER/>", over)),
		"tiers.TextGrid": grid + "0 1 <exists> 999999 " + strings.Repeat(`"TextTier" "" 0 1 0 `, over),
		"marks.TextGrid": grid + `0 1 <exists> 1 "TextTier" "" 0 1 9999999 ` + strings.Repeat(`0"" `, annotation.MaxAnnotations+1),
		"subjects.csv":   aggregated + numbered.String(),
		"cells.csv":      "Begin,End" + strings.Repeat(",t", 1000) + strings.Repeat("\n1,2"+strings.Repeat(",x", 1000), 1001),
	} {
		if got := read(t, name, []byte(text), nil); !strings.Contains(got, "more than the limit") {
			t.Errorf("%s: %.200s", name, got)
		}
	}
}

func TestRealFiles(t *testing.T) {
	const cup = `[cup] 400-1200 끼다 "tight"; 1200-2000 zetten;[ev] 1200-1200 release;`
	const bobby = "[\"word\"] 65-412 \"\"\"BOBBY\"\"\"\nNoun; 412-658 RIPPED\nVerb;"
	const events = "[event@cup] 400-1200 lift; 1200-2000 끼다;"
	want := map[string]struct {
		tiers, annotations int
		piece              string
	}{
		"minimal.eaf":                                              {2, 3, events + "[goal@cup] 1200-2000 holder;"},
		"elan_tab_columns_nl.txt":                                  {2, 3, events + "[goal@cup] 1200-2000 holder;"},
		"elan_tab_rows.txt":                                        {1, 2, events},
		"speach_blank.eaf":                                         {1, 0, "[default]"},
		"speach_test.eaf":                                          {5, 43, "[Person1 (Language)] 1040-2330 "},
		"speach_fables.eaf":                                        {5, 97, "[StoryChunkLanguage] 610-2710 "},
		"minimal.TextGrid":                                         {2, 3, cup},
		"praat_long_utf16.TextGrid":                                {2, 3, cup},
		"praat_short_utf16.TextGrid":                               {2, 3, cup},
		"praat_chronological.TextGrid":                             {0, 0, `chronological TextGrid; open it in Praat and use "Save as text file"`},
		"praatio_all_tiers_have_the_same_name.TextGrid":            {3, 3, "[Mary] 412-519 Bob;"},
		"praatio_mary_with_negative_zero.TextGrid":                 {3, 22, "[phone] 315-385 m;"},
		"praatio_bobby_words_with_newlines.TextGrid":               {3, 9, bobby},
		"praatio_bobby_words_with_newlines_longfile_elan.TextGrid": {3, 9, bobby},
	}
	for _, folder := range []string{"elan", "praat"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "real", "formats", folder), "*"))
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return !Is(path) }) {
			d, err := Read(path, nil)
			tiers, annotations, got := 0, 0, describe(d, err)
			for ; err == nil && tiers < len(d.Tiers); tiers++ {
				annotations += len(d.Tiers[tiers].Annotations)
			}
			if w := want[filepath.Base(path)]; tiers != w.tiers || annotations != w.annotations || !strings.Contains(got, w.piece) || strings.Contains(got, "fault:") {
				t.Errorf("%s: %d tiers, %d annotations: %s", path, tiers, annotations, got)
			}
		}
	}
}

func fuzzDecoder(f *testing.F, decode func([]byte) (*annotation.Document, error)) {
	for _, file := range files {
		f.Add([]byte(file[1]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := decode(data)
		if err != nil {
			return
		}
		coding, _, err := (&annotation.Scheme{AnyLabel: true}).Interpret(d)
		for i := 0; err == nil && i < len(coding.Events); i++ {
			if e := coding.Events[i]; e.End < e.Start {
				t.Errorf("%+v runs backward", e)
			}
		}
	})
}

func FuzzBORIS(f *testing.F)    { fuzzDecoder(f, boris.Decode) }
func FuzzEAF(f *testing.F)      { fuzzDecoder(f, eaf.Decode) }
func FuzzTextGrid(f *testing.F) { fuzzDecoder(f, textgrid.Decode) }

func FuzzTabs(f *testing.F) {
	fuzzDecoder(f, func(data []byte) (*annotation.Document, error) { return elantab.Decode(data, nil) })
}
