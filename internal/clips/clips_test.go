package clips

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func tree(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func found(paths []string, o Options) string {
	var list []string
	for _, file := range Find(paths, o) {
		list = append(list, file.Name+"="+filepath.ToSlash(file.Path))
	}
	return strings.Join(list, " ")
}

func TestOnlyMoviesAreFound(t *testing.T) {
	tree(t, map[string]string{
		"c/a.json": `{"frames":[]}`, "c/a.labels.json": "{}", "c/._a.json": "", "c/.git/x.json": "", "c/notes.txt": "",
		"c/deep/B.JSON.GZ": "", "c/lost.labels.json": "{}", "c/out/cut.json": "",
		"c/manifest.json": `{"format": "abigail-manifest/1"}`, "c/saved.json": "{\n \"format\" : \"abigail-analysis/1\"}",
	})
	cases := []struct {
		paths []string
		o     Options
		want  string
	}{
		{[]string{"c"}, Options{Skip: "c/out"}, "a=c/a.json B=c/deep/B.JSON.GZ"},
		{[]string{"c"}, Options{Skip: "c/out", Analyses: true, Orphans: true}, "a=c/a.json B=c/deep/B.JSON.GZ lost=c/lost.json saved=c/saved.json"},
		{[]string{"c/a.json", "c/a.labels.json", "c/manifest.json", "./c/a.json", "-"}, Options{}, "a=c/a.json stdin=-"},
	}
	for _, c := range cases {
		if got := found(c.paths, c.o); got != c.want {
			t.Errorf("%v %+v: got %s, want %s", c.paths, c.o, got, c.want)
		}
	}
	if files := Find([]string{"c/.git/..", "c/out"}, Options{}); slices.ContainsFunc(files, func(f File) bool { return f.Err != nil }) {
		t.Errorf("a folder whose movies were already listed is an error: %v", files)
	}
}

func TestClashingNamesAreToldApartWhateverTheOrder(t *testing.T) {
	tree(t, map[string]string{"x/a/clip.json": "", "x/b/Clip.json": "", "x/b/clip.json.gz": "", "x/a-clip.json": ""})
	want := []string{"a-clip-2=x/a/clip.json", "a-clip=x/a-clip.json", "b-Clip=x/b/Clip.json", "b-clip-2=x/b/clip.json.gz"}
	for _, paths := range [][]string{{"x"}, {"x/b", "x/a-clip.json", "x/a"}} {
		if got := slices.Sorted(strings.FieldsSeq(found(paths, Options{}))); !slices.Equal(got, want) {
			t.Errorf("%v: got %v", paths, got)
		}
	}
}

func FuzzKindOfData(f *testing.F) {
	f.Add([]byte(`{"format": "abigail-movie/1"}`))
	f.Add([]byte("\xff\xfe{\x00\"\x00f\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if kind := KindOfData(data); kind != Unstated && !strings.Contains(strings.ReplaceAll(string(data), "\x00", ""), "abigail-") {
			t.Errorf("%q came from nowhere", kind)
		}
	})
}
