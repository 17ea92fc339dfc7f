package naming

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
)

func parsed(t *testing.T, text string) Table {
	t.Helper()
	table, _, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return table
}

func inUTF16(text string) string {
	data := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

const longTable = "clip_id,speaker,word\na,s1,lâcher\na,s2,jeter\nb,s1,jeter\nb,s2,jeter\n"

func TestEveryLayoutGivesTheSameAnswers(t *testing.T) {
	want := parsed(t, longTable)
	if len(want.Responses) != 4 || want.Usage(Word{Text: "jeter"})["a"] != (Usage{1, 2}) {
		t.Fatalf("%+v", want)
	}
	for name, text := range map[string]string{
		"a row for each clip":     "clip,s1,s2\na,lâcher,jeter\nb,jeter,jeter\n",
		"a row for each speaker":  "participant,a,b\ns1,lâcher,jeter\ns2,jeter,jeter\n",
		"Excel in Europe":         "Clip ID;Speaker;Verb;Notes\r\na.mp4;s1;l\xe2cher;\r\na.mp4;s2; Jeter ;late\r\nb.mp4;s1;jeter;\r\nb.mp4;s2;jeter;\r\n;;;\r\n",
		"as people type":          strings.NewReplacer("a,s2,jeter", "a,s2,jeter.", "b,s1,jeter", "b,s1,ｊｅｔｅｒ").Replace(longTable),
		"Unicode text":            inUTF16(strings.ReplaceAll(longTable, ",", "\t")),
		"R's row names":           "\"\",\"clip_id\",\"s1\",\"s2\",\"s3\"\n\"1\",\"a\",\"lâcher\",\"jeter\",NA\n\"2\",\"b\",\"jeter\",\"jeter\",NA\n",
		"two tables joined":       "word,speaker,clip_id\njeter,s2,b\njeter,s1,b\nword,speaker,clip_id\njeter,s2,a\nlâcher,s1,a\n",
		"paths for clips' names":  strings.NewReplacer("\na,", "\nclips\\a.json.gz,", "\nb,", "\nclips/b.json,").Replace(longTable),
		"a title over the header": "Naming task\n\n" + longTable,
	} {
		if got := parsed(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestLanguagesKeepWordsAndSpeakersApart(t *testing.T) {
	table := parsed(t, "clip_id,s1,s2,s1 \nlanguage,Dutch,,English\na,hangen,\"hangen, doen\",hang\n")
	if long := parsed(t, "clip_id,speaker,language,word\na,s1,Dutch,hangen\na,s2,Dutch,doen\na,s2,Dutch,hangen\na,s1,English,hang\n"); !reflect.DeepEqual(table, long) {
		t.Errorf("wide %+v, long %+v", table, long)
	}
	if usage := table.Usage(Word{"Dutch", "hangen"}); table.Speakers() != 3 || usage["a"] != (Usage{2, 2}) {
		t.Errorf("%d speakers, usage %v", table.Speakers(), usage)
	}
}

func TestFaultyTablesAreRefusedWithTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"a,s1,put\n":                                "no header",
		"clip_id,word\na,put\n":                     "needs a column speaker",
		"clip_id,speaker,word\n":                    "no answers",
		"clip_id,speaker,word\na,s1,put\n,s2,put":   "line 3",
		"clip_id,speaker,word\na,s1,put,set\n":      "4 cells",
		"clip_id,speaker,word,word\na,s1,put,x\n":   "two columns",
		"clip_id,speaker,language,word\na,s,,put\n": "no language",
	} {
		if _, _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(longTable)
	f.Add("clip;s1;s2\nlanguage;nl;en\na;x/y;NA\nb;y;z\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, _, err := Parse([]byte(text))
		if err != nil {
			return
		}
		for _, r := range table.Responses {
			if r.Speaker == "" || len(r.Words) == 0 {
				t.Fatalf("%+v", r)
			}
		}
		if space, err := table.Space(0.5); err == nil && len(space.Clips) != len(table.Clips()) {
			t.Fatalf("%+v", space)
		}
	})
}
