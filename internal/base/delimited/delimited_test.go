package delimited

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var named = Options{Spaces: true, IsHeader: func(cells []string) bool { return slices.Contains(cells, "id") }}

func read(text string, o Options) string {
	table, err := Open([]byte(text), o)
	if err != nil {
		return err.Error()
	}
	var rows []string
	for row, err := range table.Rows() {
		if err != nil {
			return err.Error()
		}
		rows = append(rows, fmt.Sprintf("%d:%s", row.Line, strings.Join(row.Cells, "/")))
	}
	return strings.Join(rows, " ")
}

var tables = []struct {
	text    string
	options Options
	want    string
}{
	{"a,b\n\n , \n1, e\u0301 ", Options{}, "1:a/b 4:1/é"},
	{"a;b\n1,5;2,5\n", Options{}, "1:a/b 2:1,5/2,5"},
	{"a\tb,c,d\ne\tf\tg,h,i\n", Options{}, "1:a/b,c,d 2:e/f/g,h,i"},
	{"a,b\tc\nd,e\nf,g\n", Options{}, "1:a/b\tc 2:d/e 3:f/g"},
	{"sep=;\n1,5,6;2\n", Options{}, "2:1,5,6/2"},
	{"a,\"b\n\"\"c\"\"\"\n5\" nail,d\n", Options{}, "1:a/b\n\"c\" 3:5\" nail/d"},
	{"a,b\nc,\"d\ne,f\n", Options{}, "line 2: a quotation mark opens a cell"},
	{"a,b\nc,\"d", Options{}, "line 2: a quotation mark opens a cell"},
	{"1  2 3\n4 5 6\n", Options{Spaces: true}, "1:1/2/3 2:4/5/6"},
	{"1,a b c\n2,d e f\n", Options{Spaces: true}, "1:1/a b c 2:2/d e f"},
	{"\"Study, 1; a\n\nid|x\n1|2,5\n", named, "3:id/x 4:1/2,5"},
	{"a\t\"b\n\"c\"\td\n", Options{BareTabs: true}, "1:a/\"b 2:\"c\"/d"},
	{"\"a\"\t\"b\"\"\"\n", Options{BareTabs: true}, "1:a/b\""},
}

func TestTables(t *testing.T) {
	for _, table := range tables {
		if got := read(table.text, table.options); !strings.HasPrefix(got, table.want) {
			t.Errorf("%q\n got %q\nwant %q", table.text, got, table.want)
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	const size = 2 * maxRowBytes
	for text, want := range map[string]string{
		"id,x" + strings.Repeat("\n", size) + "1,2": fmt.Sprintf("1:id/x %d:1/2", size+1),
		"id,x\n" + strings.Repeat(",", size):        "line 2: longer than the limit of 4 MiB",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := read(text, named)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; got != want || taken > 2*size {
			t.Errorf("got %q for %d bytes, want %q", got, taken, want)
		}
	}
}

func FuzzRows(f *testing.F) {
	for _, table := range tables {
		f.Add(table.text, table.options.BareTabs)
	}
	f.Fuzz(func(t *testing.T, text string, bare bool) {
		o := named
		o.BareTabs = bare
		table, err := Open([]byte(text), o)
		if err != nil {
			return
		}
		last := 0
		for row, err := range table.Rows() {
			if row.Line <= last || row.Line > 1+strings.Count(text, "\n") || err == nil && isEmpty(row.Cells) {
				t.Errorf("%+v after line %d", row, last)
			}
			last = row.Line
		}
	})
}
