package batch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const laidOutByRows = `{"format": "abigail-manifest/1",
 "command": "perceive",
 "settings": {"fps":"25"},
 "shard": "1/2",
 "clips": [
  {"name":"a","input":"a.json","output":"a.json","output_sha256":"0a"},
  {"name":"bad","input":"bad.json","failure":"no"},
  {"name":"b","input":"b.json","output":"b.json","output_sha256":"0b"}],
 "tables": [
  {"output":"all.csv","output_sha256":"0c"}],
 "inputs": 3}
`

// sumsIn puts a log in a new folder, and returns the folder and the hashes of the outputs on record there.
func sumsIn(t *testing.T, name, text string) (dir, sums string) {
	dir = t.TempDir()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	put(t, path, text)
	eachRecord(dir, func(_ string, r Record) {
		if sums += r.OutputSHA256; r.OutputSHA256 == "" {
			t.Errorf("a record without an output: %+v", r)
		}
	})
	return dir, sums
}

func TestAManifestIsReadInAnyLayout(t *testing.T) {
	var compact, indented bytes.Buffer
	if err := cmp.Or(json.Compact(&compact, []byte(laidOutByRows)), json.Indent(&indented, []byte(laidOutByRows), "", "\t")); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ text, sums string }{
		"as written":    {laidOutByRows, "0a0b0c"},
		"on one line":   {compact.String(), "0a0b0c"},
		"indented":      {indented.String(), "0a0b0c"},
		"from Notepad":  {"\uFEFF" + strings.ReplaceAll(laidOutByRows, "\n", "\r\n"), "0a0b0c"},
		"in UTF-16":     {"\xff\xfe" + strings.Join(strings.Split(laidOutByRows, ""), "\x00") + "\x00", "0a0b0c"},
		"a wrong type":  {strings.Replace(laidOutByRows, `"no"`, "7", 1), "0a0b0c"},
		"cut short":     {laidOutByRows[:strings.Index(laidOutByRows, "0b")], "0a"},
		"a huge record": {strings.Replace(laidOutByRows, `"no"`, strconv.Quote(strings.Repeat("x", 2*maxValue)), 1), "0a"},
		"many records":  {strings.Replace(laidOutByRows, "[", "["+strings.Repeat(`{"name":"c"},`, maxValue/6), 1), "0a0b0c"},
	} {
		dir, sums := sumsIn(t, "manifest.json", c.text)
		if sums != c.sums {
			t.Errorf("%s: the outputs are %q, want %q", name, sums, c.sums)
		}
		if p := ReadOrigins(dir).Provenances; len(p) != 1 || p[0].Command != "perceive" || p[0].Settings["fps"] != "25" {
			t.Errorf("%s: the provenance is %+v", name, p)
		}
	}
}

func TestAJournalIsReadPastALineThatWasCutShort(t *testing.T) {
	const journal = "\n" + `{"output_sha256":"0a"}` + "\n" + `{"output_sha256":"0` + "\n" + `{"output_sha256":"0b"}`
	if dir, sums := sumsIn(t, filepath.Join(workPrefix+"1", journalName), journal); sums != "0a0b" || ReadOrigins(dir).Provenances != nil {
		t.Errorf("the outputs are %q, and the provenances %v", sums, ReadOrigins(dir).Provenances)
	}
}

func FuzzEachRecord(f *testing.F) {
	f.Add(laidOutByRows)
	f.Add("  {\"name\":\"a\",\"seal\":\"00\"}],\n{\"name\":\"b\",\"se")
	f.Fuzz(func(t *testing.T, text string) {
		sumsIn(t, "manifest.json", text)
		sumsIn(t, filepath.Join(workPrefix+"1", journalName), text)
	})
}
