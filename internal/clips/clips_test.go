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

func TestAKindIsFoundInAnyOrderOfTheKeys(t *testing.T) {
	if kind := KindOfData([]byte(`{"settings":{"format":"json"},"format":"abigail-manifest/1"}`)); kind != Manifest {
		t.Errorf("the kind is %q", kind)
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

func TestFootageIsFound(t *testing.T) {
	const rendered = `GIF89a"""333DDDUUU`
	tree(t, map[string]string{
		"videos/a.MP4": "", "videos/a.json": `{"format": "abigail-analysis/1"}`, "videos/own.gif": rendered, "videos/poster.png": "",
		"videos/walk/f1.png": "", "videos/walk/f2.png": "", "videos/icons/play.png": "", "videos/walk.labels.json": "",
		"scenes/tower.png": "", "scenes/bridge.jpg": "",
		"towers/t1.png": "", "towers/t1.labels.json": "", "towers/t2.png": "", "towers/t2.labels.json": "",
		"study/a.json": "", "study/a.mp4": "", "study/a.labels.json": "", "study/coder/a.mp4": "", "study/own.gif": rendered,
		"study/fig1.png": "", "study/fig2.png": "", "study/other.webm": "", "study/coded.gif": rendered, "study/coded.labels.json": "",
	})
	for folder, want := range map[string]string{
		"videos":      "a=videos/a.MP4 own=videos/own.gif walk=videos/walk",
		"videos/walk": "walk=videos/walk",
		"scenes":      "bridge=scenes/bridge.jpg tower=scenes/tower.png",
		"towers":      "t1=towers/t1.png t2=towers/t2.png",
		"study":       "a=study/a.json coded=study/coded.gif other=study/other.webm",
	} {
		if got := found([]string{folder}, Options{Orphans: true}); got != want {
			t.Errorf("%s: got %s, want %s", folder, got, want)
		}
	}
	for _, file := range Find([]string{"study", "videos/walk"}, Options{}) {
		if file.Stray != (file.Name == "other") {
			t.Errorf("%+v", file)
		}
	}
}
