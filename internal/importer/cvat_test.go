package importer

import (
	"archive/zip"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
	"testing"
)

const cvatTracks = `<annotations><meta><job><stop_frame>9</stop_frame></job></meta>
<track id="0" label="box">
  <box frame="1" outside="0" xtl="0" ytl="0" xbr="4" ybr="2" rotation="350"/>
  <box frame="3" outside="0" occluded="1" xtl="2" ytl="0" xbr="6" ybr="2" rotation="10"/>
  <box frame="4" outside="1" xtl="2" ytl="0" xbr="6" ybr="2"/>
  <box frame="7" outside="0" xtl="0" ytl="0" xbr="4" ybr="2" rotation="90"/>
</track>
<track id="1" label="rope"><polyline frame="0" points="0,0;8,0"/><polyline frame="2" points="0,2;4,6;8,2"/></track>
<track id="2" label="ball"><points frame="0" points="0,0"/><points frame="2" points="4,4"/></track>
<track id="3" label="dog"><skeleton frame="0"><points label="a" points="1,1"/><points label="b" points="2,2"/></skeleton>
  <skeleton frame="5"><points label="a" points="6,1"/><points label="b" outside="1" points="2,2"/></skeleton></track>
<track id="4" label="fog"><mask frame="0" rle="1"/></track>
<track id="5" label="wedge"><polygon frame="0" points="0,0;4,0;0,3"/></track>
</annotations>`

func TestCVAT(t *testing.T) {
	var archive strings.Builder
	zipper := zip.NewWriter(&archive)
	entry, _ := zipper.Create("annotations.xml")
	io.WriteString(entry, cvatTracks)
	zipper.Close()
	o := imported(t, one("task.zip", `"balls": {"ball": {"radius": 1}}`), files{"task.zip": archive.String()})
	o.expect(t, 0, "box-0.0")
	o.expect(t, 2, "box-0.0", 1, 0, 5, 0)
	o.expect(t, 6, "box-0.0")
	o.expect(t, 9, "box-0.0", 3, -1, 3, 3)
	o.expect(t, 1, "rope-1.0", 0, 1, 4, 3)
	o.expect(t, 1, "ball.0", 3, 2)
	o.expect(t, 2, "dog-3.a-b", 3, 1, 2, 2)
	o.expect(t, 5, "dog-3.a-b")
	o.expect(t, 9, "wedge-5.2", 0, 3, 0, 0)
	o.expectNotes(t, "fog-4 (mask)", `points in "rope-1" changes`)
}

func TestCVATProject(t *testing.T) {
	contents := files{"a.xml": `<annotations><meta><project><tasks><task><id>7</id><name>one</name><stop_frame>2</stop_frame></task>
<task><id>8</id><name>two</name><stop_frame>4</stop_frame></task></tasks></project></meta>
<track id="0" label="a" task_id="7"><polyline frame="0" points="0,0;1,1"/></track>
<track id="1" label="b" task_id="8"><polyline frame="0" points="0,0;2,2"/></track></annotations>`}
	refused(t, one("a.xml", ""), contents, `--task: "7 one", "8 two"`)
	o := imported(t, one("a.xml", `"task": 8`), contents)
	o.expectObjects(t, "b-1")
	o.expect(t, 4, "b-1", 0, 0, 2, 2)
}

func TestCVATProjectNumbersFramesOn(t *testing.T) {
	task := func(id int, subset, frames string) string {
		return fmt.Sprintf(`<task><id>%d</id><subset>%s</subset>%s</task>`, id, subset, frames)
	}
	track := func(id, frame int) string {
		return fmt.Sprintf(`<track id="0" label="a" task_id="%d"><polyline frame="%d" points="0,0;1,1"/></track>`, id, frame)
	}
	const five = `<size>5</size><stop_frame>4</stop_frame>`
	contents := files{"a.xml": `<annotations><meta><project><tasks>` +
		task(1, "test", `<size>4</size><start_frame>10</start_frame><frame_filter>step=3</frame_filter>`) +
		task(2, "test", five) + task(3, "test", five) + task(4, "test", five) + task(5, "train", five) + task(6, "train", five) +
		`</tasks></project></meta>` + track(2, 22+2) + track(3, 27+2) + track(4, 2) + track(5, 2) + track(6, 5+2) + `</annotations>`}
	for id := 2; id <= 6; id++ {
		o := imported(t, one("a.xml", fmt.Sprint(`"task": `, id)), contents)
		o.expect(t, 1, "a-0")
		if o.expect(t, 2, "a-0", 0, 0, 1, 1); len(o.Frames) != 5 {
			t.Errorf("task %d has %d frames", id, len(o.Frames))
		}
	}
}

// cvatSkeletons has two labels over the same points: one joins a to both others, and one says nothing.
var cvatSkeletons = `<annotations><meta><project><labels><label><name>fork</name><svg>` +
	html.EscapeString(`<line data-node-from="1" data-node-to="2"/><line data-node-from="1" data-node-to="3"/>
	<circle data-node-id="3" data-label-name="c"/><circle data-node-id="2" data-label-name="b"/><circle data-node-id="1" data-label-name="a"/>`) +
	`</svg></label></labels></project></meta><track label="fork">` + threePoints + `</track><track label="plain">` + threePoints + `</track></annotations>`

const threePoints = `<skeleton frame="0"><points label="a" points="0,0"/><points label="b" points="0,9"/><points label="c" points="1,9"/></skeleton>`

func TestCVATSkeletonEdges(t *testing.T) {
	for fields, want := range map[string][]string{
		``:                          {"fork.a-b", "fork.a-c", "plain.a-b", "plain.b-c"},
		`"people": {"ann": "fork"}`: {"ann.a-b", "ann.a-c"},
		`"limbs": [["c", "b"]]`:     {"fork.c-b", "plain.c-b"},
	} {
		if got := imported(t, one("a.xml", fields), files{"a.xml": cvatSkeletons}).SegmentIDs; !slices.Equal(got, want) {
			t.Errorf("%s: drew %q, want %q", fields, got, want)
		}
	}
}

func TestBadCVAT(t *testing.T) {
	for text, want := range map[string]string{
		`<annotations><image id="0"/></annotations>`: "CVAT for images",
		cvatTracks[:200]: "line 4: the file ends too soon",
		strings.Replace(cvatTracks, `xbr="4"`, `xbr=""`, 1):  "line 3: the xbr of <box>",
		strings.Replace(cvatTracks, `"7"`, `"3"`, 1):         "two shapes in frame 3",
		strings.Replace(cvatTracks, ">9<", ">999999999<", 1): "limit",
		strings.Repeat("<a>", 300):                           "256 levels",
	} {
		refused(t, one("a.xml", ""), files{"a.xml": text}, want)
	}
}

func TestCVATSample(t *testing.T) {
	o := sample(t, "cvat/for_video.xml", "")
	o.expect(t, 10, "II-0.0", 3, 4, 10, 4)
	o.expect(t, 13, "II-0.0")
	o.expect(t, 15, "II-2.0", 7.85, 13.88, 3.5, 6.67)
	o.expect(t, 19, "II-2.0")
	o.expectNotes(t, "klhg")
}
