package workbench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/abigail/abigail/internal/testenv"
)

// bench is a running server on a folder that has the clip drop.json.gz.
type bench struct {
	*testing.T
	*Server
	dir string
}

const dropClip = "drop.json.gz"

func corpusFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(testenv.Path("corpus", "data", "clean", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func start(t *testing.T) bench {
	b := bench{T: t, dir: filepath.Join(t.TempDir(), "study")}
	b.write(dropClip, corpusFile(t, "drop-high-clean-1.json.gz"))
	var err error
	if b.Server, err = Listen(Options{Folder: b.dir, Jobs: 2, MaxUpload: 1 << 20}); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- b.Serve(ctx) }()
	t.Cleanup(func() {
		if stop(); <-ended != nil {
			t.Error("the server did not end cleanly")
		}
	})
	return b
}

func (b bench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) write(name, content string) {
	b.Helper()
	path := filepath.Join(b.dir, name)
	b.check(os.MkdirAll(filepath.Dir(path), 0o777))
	b.check(os.WriteFile(path, []byte(content), 0o666))
	if b.Server != nil {
		b.library.touch()
	}
}

func (b bench) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(b.dir, name))
	return string(data)
}

// tree words every file at or beside the folder, with its size.
func (b bench) tree() (files string) {
	b.check(fs.WalkDir(os.DirFS(filepath.Dir(b.dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); info != nil && !info.IsDir() {
			files += fmt.Sprintln(name, info.Size())
		}
		return err
	}))
	return files
}

// send makes a request of the server as its page would, after change has had its way with it.
func (b bench) send(method, path string, body io.Reader, change func(*http.Request)) (status int, answer string) {
	b.Helper()
	origin := "http://" + b.listener.Addr().String()
	request, err := http.NewRequest(method, origin+path, body)
	b.check(err)
	request.Header = http.Header{"Authorization": {"Bearer " + b.token}, "Origin": {origin}}
	if change != nil {
		change(request)
	}
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: time.Minute}}).Do(request)
	b.check(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	b.check(err)
	return response.StatusCode, string(data)
}

func (b bench) post(path, question string) (status int, answer string) {
	b.Helper()
	return b.send("POST", "/api/"+path, strings.NewReader(question), nil)
}

func askFor[A any](b bench, path, question string) (answer A) {
	b.Helper()
	status, text := b.post(path, question)
	if status != http.StatusOK {
		b.Fatalf("%s %s: %d %s", path, question, status, text)
	}
	b.check(json.Unmarshal([]byte(text), &answer))
	return answer
}

func (b bench) look(clip string) clipView {
	b.Helper()
	return askFor[clipView](b, "clip", fmt.Sprintf(`{"clip": %q}`, clip))
}

// act edits the clip as it is now.
func (b bench) act(edit string) (status int, answer string) {
	b.Helper()
	return b.post("clip/edit", fmt.Sprintf(`{"clip": %q, "version": %q, "what": "it", %s}`, dropClip, b.look(dropClip).Version, edit))
}

// settled waits for the workers.
func (b bench) settled() clipList {
	b.Helper()
	for ; ; time.Sleep(5 * time.Millisecond) {
		if list := askFor[clipList](b, "clips", "{}"); list.Stale == 0 {
			return list
		}
	}
}

// expecting returns a test of a status and of a part of an answer.
func (b bench) expecting(wantStatus int, want string) func(int, string) {
	return func(status int, answer string) {
		b.Helper()
		if status != wantStatus || !strings.Contains(answer, want) {
			b.Errorf("got %d %.300s, want %d %s", status, answer, wantStatus, want)
		}
	}
}

const (
	markAThrow = `"label": {"mark": {"verb": "throw", "roles": {}, "key": 83}}`
	fixTheBox  = `"correct": {"fixed": {"thing": "object-2", "holds": true}}`
)

func TestAnEditOfAVersionThatHasPassedIsRefused(t *testing.T) {
	b := start(t)
	for name, theirs := range map[string]string{"drop.labels.json": `{"events": []}`, "drop.corrections.json": `{"note": "mine"}`} {
		seen := b.look(dropClip).Version
		b.write(name, theirs)
		for _, edit := range []string{markAThrow, fixTheBox, `"undo": true`} {
			b.expecting(http.StatusConflict, "changed elsewhere")(b.post("clip/edit", fmt.Sprintf(`{"clip": %q, "version": %q, %s}`, dropClip, seen, edit)))
		}
		if b.read(name) != theirs {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestFilesThatCannotBeReadAreNotReplaced(t *testing.T) {
	b := start(t)
	b.write("drop.labels.json", `{"events": [`)
	b.expecting(http.StatusUnprocessableEntity, "left as they are: drop.labels.json:1:")(b.act(markAThrow))
	b.write("drop.corrections.json", `{"fixed": ["object-1"`)
	b.expecting(http.StatusUnprocessableEntity, "left as they are: drop.corrections.json:1:")(b.act(fixTheBox))
	if row := b.settled().Rows[0]; !strings.HasPrefix(row.Failure, "drop.corrections.json:1:") || row.BadLabels == "" {
		t.Errorf("the list says %+v", row)
	}
	b.expecting(http.StatusOK, `"player"`)(b.act(`"correct": {"clear": true}`))
	b.expecting(http.StatusOK, `"failure"`)(b.act(`"undo": true`))
	if got := b.read("drop.labels.json") + b.read("drop.corrections.json"); got != `{"events": [{"fixed": ["object-1"` {
		t.Errorf("the files hold %s", got)
	}
}

func TestARefusedCorrectionLeavesNoTrace(t *testing.T) {
	b := start(t)
	before := b.tree()
	for correction, reason := range map[string]string{
		`"group": {"name": "object-1", "segments": [2]}`: "another object is called",
		`"group": {"name": "ground", "segments": [2]}`:   "reserved",
		`"group": {"name": "a", "segments": [999]}`:      "no segment 999",
		`"settings": {"ground": "low"}`:                  "a number, none or auto",
		`"settings": {"fps": -1}`:                        "fps",
		`"withdraw": 0`:                                  "no declaration",
		`"declare": {"relation": "attached", "args": ["object-1", "object-3"], "holds": true, "end": 900}`: "0 to 155",
	} {
		status, answer := b.act(`"correct": {` + correction + `}`)
		if b.expecting(http.StatusUnprocessableEntity, reason)(status, answer); strings.Contains(answer, ".corrections.json") {
			t.Errorf("the reason cites a file that is not there: %s", answer)
		}
	}
	if after := b.tree(); after != before {
		t.Errorf("the folder holds\n%s", after)
	}
}

func TestACorrectionKeepsNotesAndCostsOneObservation(t *testing.T) {
	b := start(t)
	b.write("drop.corrections.json", "\uFEFF{\"note\": \"by the lab\",\r\n\"x-room\": [1]}")
	before := b.settled().Observations
	b.expecting(http.StatusOK, `"fixed":true`)(b.act(fixTheBox))
	b.expecting(http.StatusOK, `"missed"`)(b.act(markAThrow))
	if more := b.settled().Observations - before; more != 1 {
		t.Errorf("the clip was observed %d more times", more)
	}
	if saved := b.read("drop.corrections.json"); !strings.Contains(saved, `"by the lab"`) || !strings.Contains(saved, `"x-room"`) {
		t.Errorf("the file holds %s", saved)
	}
}

func TestACodersFileIsScoredAndLeftAsItIs(t *testing.T) {
	b := start(t)
	_, coded := b.send("GET", "/api/download?form=eaf&clip="+dropClip, nil, nil)
	b.expecting(http.StatusOK, "false")(b.send("PUT", "/api/upload?name=drop.eaf", strings.NewReader(coded), nil))
	before := b.look(dropClip)
	b.expecting(http.StatusOK, `"labels":"drop.labels.json"`)(b.act(`"label": {"mark": {"verb": "hit", "roles": {}, "key": 3}}`))
	after := b.look(dropClip)
	if before.Labels != "drop.eaf" || before.Counts.Hit < 8 || after.Counts.Hit != before.Counts.Hit || after.Counts.Missed != 1 || b.read("drop.eaf") != coded {
		t.Errorf("%s scored %+v, and its copy with one more label %+v", before.Labels, before.Counts, after.Counts)
	}
}

func TestVerbsAreSavedWithTheirCommentsAndLineEnds(t *testing.T) {
	b := start(t)
	b.write(usualVerbsFile, "\xff\xfe#\x00 \x00\xe9\x00\r\x00\n\x00")
	saved := askFor[savedVerbs](b, "verbs", "{}")
	save := func(text string) (int, string) {
		return b.post("verbs/edit", fmt.Sprintf(`{"text": %q, "version": %q}`, saved.Text+text, saved.Version))
	}
	b.expecting(http.StatusUnprocessableEntity, "my-verbs.ev:2:13")(save("verb v(x) = muving(x)\n"))
	b.expecting(http.StatusOK, "")(save("verb v(x) = moving(x)\n"))
	b.expecting(http.StatusConflict, "changed elsewhere")(save("verb w(x) = moving(x)\n"))
	if got := b.read(usualVerbsFile); got != "# é\r\nverb v(x) = moving(x)\r\n" {
		t.Errorf("the file holds %q", got)
	}
	b.write(usualVerbsFile, "verb (")
	if list := b.settled(); len(list.Notices) != 1 || list.Rows[0].Found != 8 {
		t.Errorf("under a faulty lexicon, the list is %+v", list)
	}
}

func TestAChangeToAHelperIsAChangeToTheVerbsThatCallIt(t *testing.T) {
	got := askFor[checked](start(t), "verbs/check", `{"text": "define stands-on(x, s) = rests-on(x, s)", "against": "verb old(x) = moving(x)"}`)
	if text := fmt.Sprint(got.Verbs); !strings.Contains(text, "{put-down changed 0}") || !strings.Contains(text, "{old removed 0}") || strings.Contains(text, "throw") {
		t.Errorf("got %s", text)
	}
}

func TestClipsComeAndGoWithTheirFiles(t *testing.T) {
	b := start(t)
	first := b.settled()
	b.write("day 2/drop.json.gz", corpusFile(t, "toss-clean-1.json.gz"))
	if rows := b.settled().Rows; len(rows) != 2 || rows[0].Name != "day 2-drop" || rows[0].Events[1].Verb != "throw" {
		t.Errorf("the list is %+v", rows)
	}
	b.check(os.RemoveAll(filepath.Join(b.dir, "day 2")))
	b.write(dropClip, corpusFile(t, "give-clean-1.json.gz"))
	if rows := b.settled().Rows; len(rows) != 1 || rows[0].Seen == first.Rows[0].Seen || rows[0].Events[1].Verb != "give" {
		t.Errorf("the list is %+v", rows)
	}
}

func TestDownloadsAreRepeatableAndOutlastABrokenClip(t *testing.T) {
	b := start(t)
	b.write("cut.json", `{"frames": [[`)
	for _, form := range []string{"csv", "eaf", "svg", "pdf"} {
		status, first := b.send("GET", "/api/download?form="+form, nil, nil)
		_, second := b.send("GET", "/api/download?form="+form, nil, nil)
		if status != http.StatusOK || first != second || !strings.Contains(first, "warnings.txt") {
			t.Errorf("%s: status %d, %d and %d bytes", form, status, len(first), len(second))
		}
	}
	b.expecting(http.StatusUnprocessableEntity, "cut.json:1:")(b.send("GET", "/api/download?form=svg&clip=cut.json", nil, nil))
}

func TestPastTheBoundOnMemoryClipsAreObservedAgain(t *testing.T) {
	b := start(t)
	b.settled()
	b.library.mutex.Lock()
	b.library.mostKept = b.library.kept
	b.library.mutex.Unlock()
	b.write("b.json.gz", b.read(dropClip))
	b.write("c.json.gz", b.read(dropClip))
	for before := b.settled().Observations; b.library.observations.Load() == before; { // one of the two is let go in the background
		for _, o := range askFor[[]outcome](b, "search", `{"formula": "drop", "clips": ["b.json.gz", "c.json.gz", "drop.json.gz"]}`) {
			if len(o.Now) != 1 {
				t.Fatalf("got %+v", o)
			}
		}
	}
}

func TestAScenesLabelsAreRead(t *testing.T) {
	b := start(t)
	b.write("a.json", `{"objects": {"post": [0, 1]}, "frames": [[[0, 0, 0, 1], [-1, 0, 1, 0]]]}`)
	b.write("a.labels.json", `{"stable": false, "unsupported": ["post"]}`)
	if row := b.settled().Rows[0]; row.BadLabels != "" || row.Disagreements != 1 {
		t.Errorf("the list says %+v", row)
	}
}
