package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/importer/pose"
)

const motRows = "1,7,10,20,30,40,-1,-1,-1,-1\n2,7,12,20,30,40,-1,-1,-1,-1\n2,12,100,20,5,5,-1,-1,-1,-1\n"

func TestBoxesInEveryForm(t *testing.T) {
	for name, text := range map[string]string{
		"a tracker's rows":    motRows,
		"by track":            "2,12,100,20,5,5\n1,7,10,20,30,40\n2,7,12,20,30,40\n",
		"with spaces":         strings.ReplaceAll(motRows, ",", " "),
		"as numpy saves them": "1.0e+00,7.0e+00,10,20,30,40,0.9\n2.0,7.0,12,20,30,40,0.8\n2.0,12.0,100,20,5,5,0.2\n",
		"places in the world": "1,7,10,20,30,40,1,4.5,1,0\n2,7,12,20,30,40,1,5,1,0\n2,12,100,20,5,5,1,6,1,0\n",
		"decimal commas":      "1;7;10;20;30;40;0,9\n2;7;12,0;20;30;40;0,5\n2;12;100;20;5;5;1\n",
		"a title":             "Trial 3\n\n" + motRows,
		"the header":          "frame,id,bb_left,bb_top,bb_width,bb_height,conf,x,y,z\n" + motRows,
		"two corners":         "frame,track_id,x1,y1,x2,y2\n0,7,10,20,40,60\n1,7,12,20,42,60\n1,12,100,20,105,25\n",
		"corners and middles": "frame,person,x_min,x_max,y_min,y_max,centroid_x,centroid_y\n0,7,10,40,20,60,0,0\n1,7,12,42,20,60,0,0\n1,12,100,105,20,25,0,0\n",
		"a middle and a size": "frame;id;x_center;y_center;width;height\n0;7;25;40;30;40\n1;7;27;40;30;40\n1;12;102,5;22,5;5;5\n",
	} {
		t.Run(name, func(t *testing.T) {
			o := imported(t, one("a.txt", ""), files{"a.txt": text})
			o.expectObjects(t, "box-7", "box-12")
			o.expect(t, 0, "box-7.0", 10, 20, 40, 20)
			o.expect(t, 1, "box-7.1", 42, 20, 42, 60)
			o.expect(t, 0, "box-12.0")
		})
	}
}

func TestMOTGroundTruth(t *testing.T) {
	truth := files{"gt.txt": "1,1,0,0,9,9,1,1,1\n1,2,20,0,9,9,1,3,0.5\n1,3,40,0,9,9,0,8,1\n2,4,60,0,9,9,1,1,1\n"}
	o := imported(t, one("gt.txt", `"classes": {"1": "walker"}, "agents": ["walker"], "fixed": [3]`), truth)
	o.expectObjects(t, "walker-1", "class3-2", "walker-4")
	o.expectNotes(t, "left out 1 row", "its frame 1 is the movie's frame 0")
	if !slices.Equal(o.Agents, []string{"walker-1", "walker-4"}) || !slices.Equal(o.Fixed, []string{"class3-2"}) {
		t.Errorf("agents %q, fixed %q", o.Agents, o.Fixed)
	}
	imported(t, one("gt.txt", `"min_confidence": 0`), truth).expectObjects(t, "class1-1", "class3-2", "class8-3", "class1-4")
}

func TestDetectionsWithoutTracksAreLinked(t *testing.T) {
	o := imported(t, one("det.txt", ""), files{"det.txt": "1,-1,0,0,20,20,-0.3\n1,-1,100,0,10,10,2\n2,-1,101,0,10,10,2\n2,-1,2,0,20,20,1\n"})
	o.expect(t, 1, "box-1.0", 2, 0, 22, 0)
	o.expect(t, 1, "box-2.0", 101, 0, 111, 0)
	o.expectNotes(t, "linked by position")
}

func TestBadBoxes(t *testing.T) {
	for text, want := range map[string]string{
		motRows + "2,7,1,1,1,1,-1,-1,-1,-1\n":          "track 7 has two boxes",
		motRows + "3,7,1,1,-4,1,-1,-1,-1,-1\n":         "line 4: a box cannot be -4 wide",
		motRows + "3,7,1,1":                            "line 4: this row has only 4",
		"a,b,c,d,e,f\n1,2,3,4,5,6\n":                   "cannot tell the format",
		"frame,id,cx,cy,w,h\n0,1,0.5,0.5,0.1,0.1\n":    "--picture",
		"frame,id,left,top,width,height\n0,1,,,,\n":    "no boxes",
		"frame,id,left,top,w,h\n0,1,10,ten,10,10\n":    `line 2: column 4 (top): "ten" is not a number`,
		"frame,id,left,top,w,h\n0.5,1,10,10,100,100\n": "line 2: the frame number must be a whole number",
	} {
		refused(t, one("a.txt", ""), files{"a.txt": text}, want)
	}
}

const picture = `"picture": [200, 100]`

func TestYOLOBoxes(t *testing.T) {
	for name, c := range map[string]struct{ first, third, object string }{
		"plain":           {"0 0.1 0.2 0.1 0.2", "0 0.5 0.5 0.2 0.4", "class0-1"},
		"confidence":      {"0 0.1 0.2 0.1 0.2 1", "0 0.5 0.5 0.2 0.4 0.7", "class0-1"},
		"track":           {"0 0.1 0.2 0.1 0.2 4", "0 0.5 0.5 0.2 0.4 4", "class0-4"},
		"both":            {"0 0.1 0.2 0.1 0.2 0.9 1", "0 0.5 0.5 0.2 0.4 0.7 1\n", "class0-1"},
		"not yet a track": {"0 0.1 0.2 0.1 0.2 0.9", "0 0.5 0.5 0.2 0.4 0.7 1\n", "class0-1"},
		"turned":          {"0 0.1 0.2 0.2 0.1 0.3 0.2 0.2 0.3 0.9 2", "0 0.4 0.3 0.6 0.3 0.6 0.7 0.4 0.7 0.8 2", "class0-2"},
		"masks":           {"0 0.1 0.1 0.11 0.1 0.2 0.2 3", "0 0.5 0.3 0.51 0.3 0.6 0.5 0.5 0.7 0.4 0.5 3", "class0-3"},
	} {
		t.Run(name, func(t *testing.T) {
			o := imported(t, one("labels", picture), files{"labels/cam2_1.txt": c.first, "labels/cam2_2.txt": "", "labels/cam2_10.txt": c.third})
			o.expectObjects(t, c.object)
			o.expect(t, 9, c.object+".1", 120, 30, 120, 70)
			o.expect(t, 1, c.object+".1")
		})
	}
}

func TestYOLOTrackKeepsItsCommonestClass(t *testing.T) {
	row := func(class int) string { return fmt.Sprint(class, " 0.5 0.5 0.2 0.4 1\n41 0.1 0.1 0.1 0.1 2\n") }
	o := imported(t, one("l", picture+`, "classes": {"41": "cup"}, "agents": [0]`), files{"l/v_1.txt": row(16), "l/v_2.txt": row(0), "l/v_3.txt": row(0)})
	o.expectObjects(t, "class0-1", "cup-2")
	if !slices.Equal(o.Agents, []string{"class0-1"}) {
		t.Errorf("agents %q", o.Agents)
	}
}

// yoloPose has keypoint k at 0.4+k/100, 0.2+k/40, and the last one not seen.
func yoloPose(confidence, tail string) string {
	text := "0 0.48 0.4 0.2 0.45"
	for k := range 16 {
		text += fmt.Sprintf(" %g %g%s", 0.4+float64(k)/100, 0.2+float64(k)/40, confidence)
	}
	return text + " 0 0" + confidence + tail
}

func TestYOLOPoses(t *testing.T) {
	for _, confidence := range []string{"", " 0.93"} {
		for tail, who := range map[string]string{"": "person-1", " 0.8": "person-1", " 5": "person-5", " 0.8 5": "person-5"} {
			o := imported(t, one("l", picture+`, "agents": ["person"]`), files{"l/v_1.txt": yoloPose(confidence, tail)})
			o.expect(t, 0, who+".left_elbow-left_wrist", 94, 37.5, 98, 42.5)
			if slices.Contains(o.SegmentIDs, who+".right_knee-right_ankle") || !slices.Equal(o.Agents, []string{who}) {
				t.Errorf("segments %q, agents %q", o.SegmentIDs, o.Agents)
			}
		}
	}
}

func TestBadYOLO(t *testing.T) {
	const good = "0 0.5 0.5 0.2 0.4 0.9 3\n"
	refused(t, one("l", ""), files{"l/v_1.txt": good}, "--picture 1920x1080")
	for text, want := range map[string]string{
		good + good:                 "track 3 has two boxes",
		good + "0 0.5 0.5":          "v_2.txt: line 2: a row of YOLO's has",
		good + "0 0.5 0.5 0.2 0.4":  "v_2.txt: line 2: this row has 4 numbers",
		"cup 0.5 0.5 0.2 0.4":       `v_2.txt: line 1: "cup" is not a number`,
		"0 320 240 20 40.5 0.9 3\n": "320 is no share of the picture",
	} {
		refused(t, one("l", picture), files{"l/v_1.txt": good, "l/v_2.txt": text}, want)
	}
}

// wideTable has keypoint k of each row at 0.01*(k+1), 0.5. The heading's verbs take the keypoint's name and its number.
func wideTable(skeleton, first, heading string, moments ...string) string {
	names, _ := pose.Skeleton(skeleton)
	header, cells := first, ""
	for k, name := range names {
		header += "," + strings.NewReplacer("NAME", strings.ToUpper(name), "name", name, "#", fmt.Sprint(k), "+", fmt.Sprint(k+1)).Replace(heading)
		cells += fmt.Sprintf(",%g,0.5,-0.1,0.9", 0.01*float64(k+1))
	}
	return header + "\n" + strings.Join(moments, cells+"\n") + cells + "\n"
}

func TestWideKeypoints(t *testing.T) {
	for heading, limb := range map[string]string{
		"X_NAME,Y_NAME,Z_NAME,visibility_NAME":                                       "LEFT_ELBOW-LEFT_WRIST",
		"name_x,name_y,name_z,name_vis":                                              "left_elbow-left_wrist",
		"PoseLandmark.NAME.x,PoseLandmark.NAME.y,PoseLandmark.NAME.z,NAME.elsewhere": "LEFT_ELBOW-LEFT_WRIST",
		"x+,y+,z+,v+": "left_elbow-left_wrist",
		"landmark_#_x,landmark_#_y,landmark_#_z,landmark_#_visibility": "left_elbow-left_wrist",
	} {
		o := imported(t, one("a.csv", picture), files{"a.csv": wideTable("mediapipe33", "frame", heading, "0", "2")})
		o.expectObjects(t, "person")
		o.expect(t, 2, "person."+limb, 28, 50, 32, 50)
		o.expect(t, 1, "person."+limb)
	}
}

func TestTimesGiveFramesAndTheirRate(t *testing.T) {
	for _, c := range []struct {
		heading     string
		times       []string
		fps         float64
		first, last int
	}{
		{"time", []string{"0", "16.683333", "33.366667", "66.733333"}, 59.94, 0, 4},
		{"timestamp_ms", []string{"100", "133", "167", "200"}, 30, 3, 6},
		{"Time (s)", []string{"0", "2", "4"}, 0.5, 0, 2},
		{"time", []string{"1700000000.0", "1700000000.04", "1700000000.08"}, 25, 0, 2},
		{"frame,time", []string{"5,0.5", "6,0.6", "9,0.9"}, 10, 5, 9},
		{"label", []string{"1st", "2nd"}, 30, 0, 1},
	} {
		o := imported(t, one("a.csv", picture), files{"a.csv": wideTable("coco17", c.heading, "x#,y#,z#,v#", c.times...)})
		if o.FPS != c.fps || len(o.Frames) != c.last+1 || !o.Frames[c.first][0].Seen() || c.first > 0 && o.Frames[c.first-1][0].Seen() {
			t.Errorf("%s %q: %d frames at %g fps", c.heading, c.times, len(o.Frames), o.FPS)
		}
	}
}

func TestKeypointsAsScriptsLeaveThem(t *testing.T) {
	body := wideTable("mediapipe33", "time", "X_NAME,Y_NAME,Z_NAME,visibility_NAME", "0", "40")
	o := imported(t, one("a.csv", picture), files{"a.csv": strings.ReplaceAll(body, "RIGHT_EYE_INNER", "RIGHT_EYE_OUTER") + "80\n"})
	o.expectNotes(t, `"X_RIGHT_EYE_OUTER" twice`)
	o.expect(t, 2, "person.LEFT_ELBOW-LEFT_WRIST")
	refused(t, one("a.csv", picture), files{"a.csv": body + "80,0.1,0.2,0"}, "line 4: this row has only 4")
	refused(t, one("a.csv", ""), files{"a.csv": body}, "--picture 1920x1080")
	world := strings.ReplaceAll(body, ",0.5,", ",-0.5,")
	imported(t, one("a.csv", ""), files{"a.csv": world}).expectNotes(t, "world landmarks")
}

func TestALoneHandInTheFirstColumnsKeepsItsIdentity(t *testing.T) {
	names, _ := pose.Skeleton("hand21")
	header := "time"
	for _, side := range []string{"LEFT_", "RIGHT_"} {
		for _, name := range names {
			header += fmt.Sprintf(",X_%[1]s,Y_%[1]s", side+strings.ToUpper(name))
		}
	}
	hand := func(x int) (cells string) {
		for k := range names {
			cells += fmt.Sprintf(",%d,%d", x+k, 50+k)
		}
		return cells
	}
	o := imported(t, one("a.csv", ""), files{"a.csv": header + "\n0" + hand(10) + hand(300) + "\n40" + hand(301) + "\n"})
	o.expectObjects(t, "hand-1", "hand-2")
	o.expect(t, 0, "hand-1.wrist-thumb_cmc", 300, 50, 301, 51)
	o.expect(t, 1, "hand-1.wrist-thumb_cmc", 301, 50, 302, 51)
}

// longTable has rows for 17 keypoints, last first, of a person at each x in each frame. Keypoint 16 is at 0, 0.
func longTable(frames ...[]int) string {
	text := "frame,person,keypoint,x,y\n"
	for frame, places := range frames {
		for who, x := range places {
			text += fmt.Sprintf("%d,%d,16,0.0,0.0\n", frame, who)
			for k := 15; k >= 0; k-- {
				text += fmt.Sprintf("%d,%d,%d,%d,%d\n", frame, who, k, x+k, 20+5*k)
			}
		}
	}
	return text
}

func TestLongKeypoints(t *testing.T) {
	o := imported(t, one("a.csv", ""), files{"a.csv": longTable([]int{100, 400}, []int{102, 400})})
	o.expectObjects(t, "person-0", "person-1")
	o.expect(t, 1, "person-0.left_elbow-left_wrist", 109, 55, 111, 65)

	o = imported(t, one("a.csv", ""), files{"a.csv": longTable([]int{100, 400}, []int{400, 102})})
	o.expectNotes(t, "trade places")
	o.expect(t, 1, "person-1.left_elbow-left_wrist", 109, 55, 111, 65)

	o = imported(t, one("a.csv", `"balls": {"ball": {"radius": 2}}`), files{"a.csv": "time_ms;landmark;x;y;visibility\n0;ball;50;60,5;1\n50;ball;50;70;0,1\n"})
	o.expect(t, 0, "ball.0", 52, 60.5, 51.85, 61.27)
	o.expect(t, 1, "ball.0")
	refused(t, one("a.csv", ""), files{"a.csv": "frame,joint,x,y\n0,a,20,20\n0,a,30,30\n"}, `line 3: the keypoint "a" has a second row`)
}

func TestACVATLabelCanBeTheAgent(t *testing.T) {
	const box = `<track id="%d" label="%s"><box frame="0" xtl="%[1]d0" ytl="0" xbr="%[1]d5" ybr="5" outside="0"/></track>`
	text := "<annotations>" + fmt.Sprintf(box, 1, "hand") + fmt.Sprintf(box, 2, "cup") + fmt.Sprintf(box, 3, "hand") + "</annotations>"
	if o := imported(t, one("a.xml", `"agents": ["hand"]`), files{"a.xml": text}); !slices.Equal(o.Agents, []string{"hand-1", "hand-3"}) {
		t.Errorf("agents %q", o.Agents)
	}
}
