package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/internal/viewer/browsertest"
)

// In dropMovie, agent-1 lifts object-4 from object-1, a table, and drops it at frame 83.
const (
	dropMovie = "drop-high-clean-1.json.gz"
	atTheDrop = "#clip=" + dropMovie
	listed    = `$$("#clips .title").map((e) => e.textContent)`
	things    = `$$("#things .chip").map((e) => e.textContent).sort()`
	statuses  = `$$("#events li").map((e) => e.classList[0][0]).join("")`
)

func (s *study) drop(paths ...string) {
	for _, step := range []input.DispatchDragEventParams{{Type: "dragEnter"}, {Type: "dragOver"}, {Type: "drop"}} {
		step.X, step.Y, step.Data = 400, 400, &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
		_, err := chromedp.Call(s.Ctx, input.DispatchDragEvent, step)
		s.check(err)
	}
}

func testWorkbenchClips(t *testing.T, b *browsertest.Browser) {
	s := newStudy(t, b).serve("")
	s.Until(`!$("#empty").hidden`)
	elsewhere := newStudy(t, b, dropMovie, "toss-clean-1.json.gz")
	const awkward = "공 #1 100% <img src=x>"
	if os.Rename(filepath.Join(elsewhere.dir, "toss-clean-1.json.gz"), filepath.Join(elsewhere.dir, awkward+".json.gz")) != nil {
		t.Skip("this file system does not take such a name")
	}
	elsewhere.write("cut.json", `{"frames": [[`)
	s.drop(filepath.Join(elsewhere.dir, dropMovie), filepath.Join(elsewhere.dir, "cut.json"), filepath.Join(elsewhere.dir, awkward+".json.gz"))
	s.Await(listed, "drop-high-clean-1,"+awkward)
	s.Await(`$$("#clips li:last-child .chip").map((e) => e.textContent)`, "lift,throw,catch,fall,put-down")
	s.Until(`$(".refusal").textContent.startsWith("Not added: cut.json:1:") && $$(".thumbnail").every((e) => e.naturalWidth)`)

	s.fill("#formula", "thro(a, x)")
	s.Click("#search button")
	s.Until(`$("#formula-fault").textContent.includes('did you mean "throw"')`)
	s.fill("#formula", "throw(a, x)")
	s.Click("#search button")
	s.Await(`$("#listed").textContent`, "1 match in 1 of 2 clips")
	s.reload()
	s.Await(listed, awkward)
	s.Click("#clips .chip")
	s.Await(`[$("#clip-name").textContent, $("#explanation h2").textContent.split("(")[0]]`, awkward+",throw")
	s.expectOutput(`"key": *`+s.Eval(`$("#frame").value`)+`\b`, "find", "throw(a, x)", ".", "--format", "json")

	elsewhere.run("render", testenv.Path("corpus", "data", "cartoon", "paper.json.gz"), "--plain", "--width", "320", "--out", "video.gif")
	s.drop(filepath.Join(elsewhere.dir, "video.gif"))
	s.Until(`$("#clip-name").textContent === "video" && $("#stage.on-source")`)
	s.serve("").Await(listed, "drop-high-clean-1,video,"+awkward)
	if s.read("video.gif") != elsewhere.read("video.gif") {
		t.Error("the video was changed on its way")
	}
}

func testWorkbenchGrouping(t *testing.T, b *browsertest.Browser) {
	const cup = "<b>잔</b>"
	s := newStudy(t, b, dropMovie).serve(atTheDrop)
	movie := s.read(dropMovie)
	s.act(`#events [data-verb=drop] .accept`, "Accepted drop(agent-1, object-4)")
	s.clickThing("object-4")
	s.fill("#thing-name", "object-1")
	s.act("#naming button", `Not done: another object is called "object-1"`)
	s.fill("#thing-name", cup)
	s.Click("#naming button")
	s.Until(`$$("#rows .name").some((e) => e.textContent === "drop(agent-1, ` + cup + `)")`)

	s.clickThing("object-1")
	s.choose("#join-with", "object-3")
	s.act("#joining button", "Joined object-3 to object-1.")
	s.Expect(things, cup+",agent-1,object-1,object-2")

	// The box is drawn around the ball that lies on the table.
	s.Click("#split")
	var left, top, right, bottom float64
	_, err := fmt.Sscan(s.Eval(`((r) => [r.left - 2, r.top - 2, r.right + 2, r.bottom + 2].join(" "))(
		$$("#stage g g").find((e) => e.textContent === "object-1").querySelector(".tint").getBoundingClientRect())`), &left, &top, &right, &bottom)
	s.check(err)
	s.Drag(left, top, right, bottom)
	s.Await(`$("#split-save").textContent`, "Split off 16 of its 19 lines")
	s.fill("#split-name", "spare")
	s.act("#split-save", "Split spare from object-1.")
	s.Expect(things, cup+",agent-1,object-1,object-2,spare")

	s.clickThing("agent-1")
	s.act("#thing-agent", "Said that agent-1 is not an agent.")
	s.Expect(`$(".news").textContent.includes("No longer found: lift, drop") && !$('#rows [title^="lift"]')`, "true")

	s.serve(atTheDrop).act("#undo", "Undid the step that said that agent-1 is not an agent")
	s.Expect(statuses, "uauuuuuu")
	s.act("#undo", "Undid the step that split")
	s.act("#redo", "Split spare from object-1 again")
	s.expectOutput(`83 +drop +agent-1 +`+cup, "perceive", dropMovie)
	s.expectOutput(`"name":"spare","segments":\[1,4,5,7,8,9,10,12,13,15,18,21,25,32,34,36\]`, "perceive", dropMovie, "--format", "json")
	s.expectOutput(`drop +1 +0 +0 `, "eval", ".")
	if s.read(dropMovie) != movie {
		t.Error("the movie was changed")
	}
}

func testWorkbenchDeclaring(t *testing.T, b *browsertest.Browser) {
	const frame = `[[0, 2, 2, 2], [1, 2, 1, 1.4], [0.8, 1.4, 1.2, 1.4], [3, 0, 3, 0.5], [2.8, 0, 3.2, 0]]`
	s := newStudy(t, b)
	s.write("room.json", `{"objects": {"beam": [0], "lamp": [1, 2], "post": [3, 4]}, "frames": [`+strings.Repeat(frame+",", 19)+frame+`]}`)
	s.serve("#clip=room.json").clickThing("beam")
	s.act("#thing-fixed", "Said that beam is fixed in place.")
	s.clickThing("lamp")
	s.choose("#relation", "hangs from")
	s.choose("#partner", "post")
	s.act("#declaring button", "Not done: ")
	s.choose("#partner", "beam")
	s.act("#declaring button", "Said that lamp hangs from beam in frames 0")
	s.Click("#holds")
	s.Until(`$("#explanation").textContent.includes("beam (hanging, from above)")`)
	s.fill("#thing-mass", "3")
	s.act("#weighing button", "Set the mass of lamp.")
	s.Click("#tab-settings")
	s.fill("#set-fps", "10")
	s.fill("#set-friction", "0")
	s.act("#panel-settings button", "Changed the settings.")

	s.serve("#clip=room.json").Await(`$("#clip-summary").textContent.split(",")[0]`, "20 frames at 10 a second")
	hanging := `"supports","args":\["beam","lamp"\],"start":0,"end":19,"kind":"hanging".*"corrected":true`
	s.expectOutput(`"fps": 10,(?s:.*)"friction":0\b[^.](?s:.*)"fixed": \["beam"\](?s:.*)`+hanging, "perceive", "room.json", "--format", "json")
	s.Click("#tab-things")
	s.act("#declared button", "Took back that lamp hangs from beam")
	if saved := s.read("room.corrections.json"); strings.Contains(saved, "supports") || !strings.Contains(saved, `"lamp": 3`) {
		t.Errorf("the corrections are %s", saved)
	}
}

func testWorkbenchLabels(t *testing.T, b *browsertest.Browser) {
	s := newStudy(t, b, dropMovie, "toss-clean-1.json.gz", "toss-clean-1.labels.json").serve(atTheDrop)
	s.Await(statuses, "uuuuuuuu")
	s.act(`#events [data-verb=fall] .accept`, "Accepted fall(object-4) at frame 97.")
	s.Click(`#events [data-verb=drop] .what`)
	s.Do(chromedp.KeyEvent("x"))
	s.Await(`[`+statuses+`, $("#frame").value, $("#bench").disabled]`, "urauuuuu,97,false")

	s.ClickAt(".strip", 83.5/156)
	s.choose("#mark-verb", "throw")
	s.act("#mark-save", "Marked throw(agent-1, object-4) at frame 83.")
	s.Click(`#events .missed .what`)
	s.Until(`$("#explanation").textContent.includes("the label says throw, not drop") && $$("#explanation .failed").length === 1`)

	x, y := s.Place(".strip", 10.5/156)
	to, _ := s.Place(".strip", 20.5/156)
	s.Drag(x, y, to, y)
	s.choose("#mark-verb", "lift")
	s.act("#mark-save", "Marked lift(agent-1, object-4) in frames 10")
	s.Click(`#events .missed[data-verb=lift] .change`)
	s.fill("#mark-start", "38")
	s.fill("#mark-end", "58")
	s.act("#mark-save", "Changed a label to lift")
	s.Expect(`[`+statuses+`, $("#clip-score").textContent]`, "armauuuuu,F1 0.67: 2 right, 1 missed, 1 false; 5 to review")

	s.serve("#page=score")
	row := func(verb string) string {
		return fmt.Sprintf(`[...$$("#score-tables tr").find((e) => e.cells[0].textContent === %q).cells].slice(1, 4).map((e) => e.textContent).join(" ")`, verb)
	}
	for verb, counts := range map[string]string{"lift": "2 0 0", "throw": "1 1 0", "drop": "0 0 1", "fall": "2 0 0"} {
		s.Await(row(verb), counts)
		s.expectOutput(`(?m)^`+verb+` +`+strings.ReplaceAll(counts, " ", " +")+` `, "eval", ".")
	}
	s.Await(`$("#score-state").textContent`, "Labelled: 2 of 2 clips. Not scored until reviewed: 5 events in those.")
	s.Click("#score-clips li a")
	s.Await(`$("#explanation h2").textContent`, "missed throw(agent-1, object-4)")
	s.reload()
	s.Await(`$("#explanation h2").textContent`, "missed throw(agent-1, object-4)")
	s.act(`#events .missed .remove`, "Removed the label throw")
	s.act("#accept-rest", "Accepted 5 events.")
	s.expectOutput(`(?m)^bounce +3 +0 +0 `, "eval", dropMovie)

	// An answer that breaks off, as when the server is killed while it writes, counts as no answer.
	s.Await(`(window.fetch = async () => new Response(new ReadableStream({ start: (body) => body.error(new TypeError("cut off")) })), "stubbed")`, "stubbed")
	s.Await(`String($("#offline").hidden)`, "false")
}

// tried returns the clips in one of the groups of a verb's trial.
func tried(group string) string {
	return `$$("#trial .` + group + ` > ul > li").map((e) => e.dataset.clip.split("-clean")[0])`
}

func testWorkbenchVerbs(t *testing.T, b *browsertest.Browser) {
	s := newStudy(t, b, "dribble-clean-1.json.gz", "drop-high-clean-2.json.gz", "pass-clean-1.json.gz").serve("#page=verbs")
	s.Until(`$("#terms li") && !$("#text").readOnly`)
	s.Click("#example")
	s.Await(tried("gained"), "dribble,drop-high")
	s.act("#verbs-save", "Saved my-verbs.ev.")
	first := s.Eval(`$("#text").value`)

	s.fill("#text", strings.Replace(first, "not supported", "not suported", 1))
	s.Await(`[$("#mirror .faulty mark").textContent, $("#verbs-save").disabled]`, "suported,true")
	s.Expect(`/^Line 4: .*did you mean "supported"/.test($("#text-fault").textContent)`, "true")

	second := strings.Replace(first, "attached(agent, patient)", "attached(agent, patient) and descending(patient)", 1)
	s.fill("#text", second)
	s.Await(`[`+tried("lost")+`, `+tried("kept")+`, $(".lost .reason").textContent]`, "drop-high,dribble,fails: descending(patient)")
	s.Click("#trial .lost li summary")
	s.Await(`$(".lost .why .condition").textContent`, "descending(patient)  (my-verbs.ev:3:51)")

	// What is not saved outlasts a reload, and the server too.
	s.Await(`$("#verbs-state").dataset.kept`, "true")
	s.reload()
	s.Await(`$("#text").value`, second)
	s.serve("#page=verbs").Await(`$("#text").value`, first)
	// A button that was made again between the press and the release would lose the click.
	s.Until(`window.resume = $("#drafts .resume")`)
	s.Eval(`$("#text").dispatchEvent(new Event("input"))`)
	s.Expect(`resume.isConnected`, "true")
	s.Click("#drafts .resume")
	s.Await(tried("lost"), "drop-high")
	s.act("#verbs-save", "Saved my-verbs.ev.")
	s.Click("#to-clips")
	s.Await(`$$("#clips li").map((e) => e.textContent.includes("slam"))`, "true,false,false")
	s.expectOutput(`83 +slam(?s:.*)drop-high-clean-2\nno events`, "perceive", "--lexicon", "my-verbs.ev", "--verbs", "slam", ".")
	if s.read("my-verbs.ev") != second {
		t.Errorf("the file holds %s", s.read("my-verbs.ev"))
	}
}

func testWorkbenchDownloads(t *testing.T, b *browsertest.Browser) {
	s := newStudy(t, b, dropMovie, "toss-clean-1.json.gz")
	s.write("drop-high-clean-1.corrections.json", `{"objects": {"ball": ["object-4"]}}`)
	s.serve(atTheDrop).Until(`$("#events li")`)
	saved, made := t.TempDir(), t.TempDir()
	_, err := chromedp.Call(s.Ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: saved})
	s.check(err)
	download := func(choice, name string) string {
		s.Click("#downloads summary")
		s.act(choice, name+" is among")
		return awaitFile(t, filepath.Join(saved, name))
	}
	for name, command := range map[string][]string{
		"eaf .eaf":            {"export", dropMovie, "--format", "eaf", "--out", made},
		"textgrid .TextGrid":  {"export", dropMovie, "--format", "textgrid", "--out", made},
		"svg .svg":            {"render", dropMovie, "--width", "672", "--out", filepath.Join(made, "drop-high-clean-1.svg")},
		"html .html":          {"view", dropMovie, "--out", filepath.Join(made, "drop-high-clean-1.html")},
		"json .analysis.json": {"perceive", dropMovie, "--format", "json"},
	} {
		form, extension, _ := strings.Cut(name, " ")
		want := s.run(command...)
		if form != "json" {
			want = readText(t, filepath.Join(made, "drop-high-clean-1"+extension))
		}
		if got := download("#of-clip [data-form="+form+"]", "drop-high-clean-1"+extension); got != want {
			t.Errorf("the download differs from what abigail %s writes", command)
		}
	}
	data := download("#of-all [data-form=csv]", filepath.Base(s.dir)+"-tables.zip")
	tables, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	s.check(err)
	s.run("export", ".", "--format", "csv", "--out", made)
	for _, name := range []string{"clips.csv", "events.csv", "intervals.csv", "verdicts.csv", "features.csv"} {
		if got, err := fs.ReadFile(tables, name); string(got) != readText(t, filepath.Join(made, name)) {
			t.Errorf("%s differs from what export writes (%v):\n%.500s", name, err, got)
		}
	}
}

func testWorkbenchConflicts(t *testing.T, b *browsertest.Browser) {
	s := newStudy(t, b, dropMovie).serve(atTheDrop)
	s.Await(statuses, "uuuuuuuu")
	second := *s
	second.Tab = b.Another(t).Visit(t, s.address+atTheDrop, 1300).Ready()
	second.act(`#events [data-verb=lift] .accept`, "Accepted lift")
	s.Raise()
	s.Await(statuses, "auuuuuuu")

	// An edit is made outside in the moment before this tab next looks at the folder.
	s.Eval(`((real) => { window.fetch = (path, ...rest) => path === "/api/clips" ? new Promise(() => { window.deaf = true; }) : real(path, ...rest); })(fetch)`)
	s.Until(`window.deaf`)
	const labels = "drop-high-clean-1.labels.json"
	theirs := strings.Replace(s.read(labels), `"events"`, `"note": "by hand", "events"`, 1)
	s.write(labels, theirs)
	s.act(`#events [data-verb=drop] .reject`, "Not done: drop-high-clean-1 has been changed elsewhere")
	if s.read(labels) != theirs {
		t.Error("the edit that was made outside was overwritten")
	}
	s.act(`#events [data-verb=drop] .reject`, "Rejected drop")
	if !strings.Contains(s.read(labels), `"note": "by hand"`) {
		t.Error("the note was lost")
	}

	s.Click("#to-verbs")
	s.Until(`$("#terms li") && !$("#text").readOnly`)
	s.fill("#text", "# mine\n")
	s.write("my-verbs.ev", "# theirs\n")
	s.act("#verbs-save", "Not saved: my-verbs.ev has been changed elsewhere")
	s.Expect(`[$("#text").value, $("#verbs-conflict:not([hidden]) pre").textContent]`, "# mine\n,# theirs\n")
	for _, step := range [][3]string{{"#keep-mine", "Saved", "# mine\n"}, {"#verbs-undo", "Undid", "# theirs\n"}} {
		if s.act(step[0], step[1]); s.read("my-verbs.ev") != step[2] {
			t.Errorf("after %s the file holds %q", step[0], s.read("my-verbs.ev"))
		}
	}
}

func testWorkbenchAtScale(t *testing.T, b *browsertest.Browser) {
	s, paper := newStudy(t, b), readText(t, testenv.Path("corpus", "data", "cartoon", "paper.json.gz"))
	for i := range 1000 {
		s.write(fmt.Sprintf("clip-%03d.json.gz", i), paper)
	}
	s.start("--no-open")
	response, err := http.Post(strings.Replace(s.address, "/?", "/api/clips?", 1), "application/json", strings.NewReader("{}"))
	s.check(err)
	defer response.Body.Close()
	var first struct {
		Rows  []struct{}
		Stale int
	}
	if s.check(json.NewDecoder(response.Body).Decode(&first)); len(first.Rows) != 1000 || first.Stale == 0 {
		t.Errorf("the first answer lists %d clips, of which %d are yet to be perceived", len(first.Rows), first.Stale)
	}
	s.Visit(t, s.address, 1300).Ready()
	s.Expect(`$("#listed").textContent`, "1,000 clips")
	s.Until(`$("#clips .chip") && $("#progress").textContent === ""`)

	observations := `fetch("/api/clips" + location.search, {method: "POST", body: "{}"}).then((r) => r.json()).then((list) => list.observations)`
	s.Expect(observations, "1000")
	s.Click("#to-verbs")
	s.Until(`$("#terms li") && !$("#text").readOnly`)
	s.fill("#text", "verb fly(patient) = not supported(patient)")
	s.Await(`$("#trial .gained summary").textContent`, "Now matches 1,000 clips")
	s.act("#verbs-save", "Saved")
	s.Click("#to-clips")
	s.fill("#filter", "999")
	s.Until(`$("#clips").textContent.includes("fly") && $("#progress").textContent === ""`)
	s.Expect(observations, "1000")
}
