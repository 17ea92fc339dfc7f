package importer

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func numbered(format string, from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// zipped returns a gzip file of many copies of a text, which is packed just once.
func zipped(text string, copies int) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Write([]byte(text))
	w.Close()
	return strings.Repeat(packed.String(), copies)
}

func TestSmallInputsTakeLittleMemory(t *testing.T) {
	const most = 128 << 20
	late := tableHeader + numbered("4900000,%d,0,0,1,1\n", 0, 20)
	for name, c := range map[string]struct{ text, fields, want string }{
		"late.csv":   {late, "", "start it there with --offset -4900000"},
		"gap.csv":    {late + "0,0,0,0,1,1\n", "", "more memory than their limit"},
		"offset.csv": {tableHeader + numbered("0,%d,0,0,1,1\n", 0, 20), `"offset": 4900000`, "with --offset 0"},
		"blank.gz":   {zipped(strings.Repeat("\n", 1<<20), 1000), "", "MiB unzipped"},
		"tags.gz":    {zipped("<annotations>", 1) + zipped(strings.Repeat("<a/>", 1<<20), 8), "", "more memory than their limit"},
		"long.bvh":   {arm + strings.Repeat("0 ", 3<<20), "", "line 20: longer than the limit"},
		"path.svg":   {`<svg><path d="M0 0` + strings.Repeat("h1", 1<<20) + `"/></svg>`, "", "limit of 500000 steps"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refused(t, one(name, c.fields), files{name: c.text}, c.want)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > most {
			t.Errorf("%s took %d MiB", name, taken>>20)
		}
	}
	imported(t, one("late.csv", `"offset": -4900000`), files{"late.csv": late}).expect(t, 0, "19", 0, 0, 1, 1)
}
