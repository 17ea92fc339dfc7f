package importer

import (
	"strings"
	"testing"
)

const tableHeader = "frame,segment,x1,y1,x2,y2\n"

var tableForms = []string{
	tableHeader + "2,tête,1200.5,-3.25,4,5\n",
	"Trial 3\n\nFrame;Segment;X1;Y1;X2;Y2\r\n;;;;;\r\n2;tête;1200,5;-3,25;4;5\r\n\r\n",
	"sep=;\nframe;segment;x1;y1;x2;y2\n2;t\xeate;1.200,5;\"-3,250\";4;5",
	"\ufeffy2\tx2\ty1 (px)\tx_1\tnote\tsegment\tframe\r5\t4\t−3.25\t1,200.5\t\tte\u0302te\t2.0\r",
	tableHeader + ",,px,px,px,px\n# a remark\n2, tête, \"1200,5\", \"-3,25\", 4, 5,\n" + tableHeader + "1,tête,NA,,nan,-nan\n",
	"frame segment  x1 y1 x2 y2\n2  tête 1200.5   -3.25 4 5\n",
}

func TestTableForms(t *testing.T) {
	for _, text := range tableForms {
		o := imported(t, one("a.csv", ""), files{"a.csv": text})
		o.expect(t, 1, "tête")
		o.expect(t, 2, "tête", 1200.5, -3.25, 4, 5)
	}
}

const deepLabCutHeader = "scorer,s,s,s\nbodyparts,a,a,a\ncoords,x,y,likelihood\n"

var badTables = map[string]string{
	tableHeader:                                                                    "no rows",
	tableHeader + "0,a,1,2,3":                                                      "line 2: this row has only 5",
	tableHeader + "0,a,1,5,2,5,3,4\n":                                              "separate the cells with semicolons",
	tableHeader + "0,a,\"1,234\",2,3,4\n":                                          "a fraction or over a thousand",
	tableHeader + "0,a,1,2,3,inf\n":                                                "line 2: column 6 (y2): the number is infinite",
	tableHeader + "0,a,1_0,2,3,4\n":                                                "not a number",
	tableHeader + "0.5,a,1,2,3,4\n":                                                "whole number",
	tableHeader + "9999999999,a,1,2,3,4\n":                                         "limit of 5000000 frames",
	tableHeader + "0,a,1,2,3,4\n\n0,a,1,2,3,5\n":                                   "line 4: segment \"a\" has a second row for frame 0",
	tableHeader + "0,a,1,2,3,4\nTotal,,1,2,3,4\n":                                  "is a total",
	"frame,segmnt,x1,y1,x2,y2\n":                                                   `is "segmnt" a misspelling`,
	"frame;segment;x1;y1;x2;y2\n0;a;1.234;2,5;3.5;4":                               "a fraction or over a thousand",
	"bodyparts,a,a\ncoords,x,y\n,,,,,scorer\n0,1\n":                                "only 2",
	"a,b,c\n1,2,3\n":                                                               "cannot tell the format",
	"\x89HDF\r\n":                                                                  "save_as_csv",
	deepLabCutHeader + "0,1,2,1\n0,1,2,1\n":                                        "on line 4 too",
	strings.Replace(deepLabCutHeader, "likelihood", "z", 1) + "0,1,2,3\n":          "3D file",
	"scorer,,,me,me\nbodyparts,,,a,a\ncoords,,,x,y\nlabeled-data,v,img1.png,1,2\n": "CollectedData",
	"track,frame_idx,a.x,a.y\nt,0,1,2\nt,0,3,4\n":                                  "in frame 0 on line 2 too",
}

func TestBadTables(t *testing.T) {
	for text, want := range badTables {
		refused(t, one("a.csv", ""), files{"a.csv": text}, want)
	}
}

const twoMice = `scorer,s,s,s,s,s,s,s,s,s,s,s,s,s,s,s
individuals,m1,m1,m1,m1,m1,m1,m2,m2,m2,m2,m2,m2,single,single,single
bodyparts,nose,nose,nose,tail base,tail base,tail base,nose,nose,nose,tail base,tail base,tail base,toy,toy,toy
coords,x,y,likelihood,x,y,likelihood,x,y,likelihood,x,y,likelihood,x,y,likelihood
3,-5,2,0.9,3,4,0.9,11,12,0.9,13,14,0.9,50,60,1
5,1,2,0.5,3,4,0.9,,,1.0,13,14,0.9,-1,-1,-1
`

func TestDeepLabCut(t *testing.T) {
	contents := files{"a.csv": twoMice}
	o := imported(t, one("a.csv", `"limbs": [["nose", "tail base"]], "balls": {"ball": {"at": "toy", "radius": 2}}`), contents)
	o.expectObjects(t, "m1", "m2", "ball")
	o.expect(t, 3, "m1.nose-tail base", -5, 2, 3, 4)
	o.expect(t, 3, "ball.0", 52, 60)
	o.expect(t, 4, "m1.nose-tail base")
	o.expect(t, 5, "m1.nose-tail base")
	o.expect(t, 5, "m2.nose-tail base")
	o.expectNotes(t, "1 of 8 points")

	o = imported(t, one("a.csv", `"min_confidence": 0, "people": {"max": "m1"}, "boxes": {"box": {"at": "single/toy", "size": [2, 4]}}`), contents)
	o.expectObjects(t, "max", "box")
	o.expect(t, 5, "max.nose-tail base", 1, 2, 3, 4)
	o.expect(t, 3, "box.1", 51, 58, 51, 62)
	o.expect(t, 5, "box.1")
	o.expectNotes(t, `{"limbs": [["nose","tail base"]]}`)

	imported(t, one("a.csv", ""), contents).expectNotes(t, `skipped the points "toy"`)
}

func TestDeepLabCutSample(t *testing.T) {
	o := sample(t, "deeplabcut/mouse14_body.csv", `"limbs": [["Nose", "Ear base"]], "scenery": {"beam": [[0, 610, 800, 610]]}`)
	o.expect(t, 0, "animal.Nose-Ear base")
	o.expect(t, 429, "beam", 0, 610, 800, 610)
}

func TestSLEAP(t *testing.T) {
	const header = "frame_idx,track,instance.score,a.1.score,a.1.x,a.1.y,b.score,b.x,b.y\n"
	o := imported(t, one("a.csv", `"people": {"fly": ["t0", "t1"]}`), files{"a.csv": header + "7,t1,0,1.2,5,6,,7,8\n2,t0,0,,1,2,nan,3,4\n"})
	o.expect(t, 2, "fly.a.1-b", 1, 2, 3, 4)
	o.expect(t, 7, "fly.a.1-b", 5, 6, 7, 8)

	o = imported(t, one("a.csv", ""), files{"a.csv": header + "0,,,,0,0,,0,20\n0,,,,50,0,,50,10\n1,,,,51,0,,51,10\n1,,,,2,0,,2,20\n"})
	o.expect(t, 1, "animal-1.a.1-b", 2, 0, 2, 20)
	o.expect(t, 1, "animal-2.a.1-b", 51, 0, 51, 10)
}

func TestSLEAPCorrectionsReplaceTheirPredictions(t *testing.T) {
	const header = "track,frame_idx,instance.score,a.score,a.x,a.y,b.score,b.x,b.y\n"
	const first, second = ",0,1,1,0,0,1,50,0\n", ",0,1,1,0,20,1,50,20\n"
	for name, c := range map[string]struct {
		rows, id string
		objects  []string
	}{
		"untracked":          {first + ",1,,,2,1,,52,1\n,1,1,1,5,8,1,55,2\n", "animal", nil},
		"head for tail":      {first + ",1,1,1,53,0,1,3,0\n,1,,,2,1,,52,1\n", "animal", nil},
		"one track":          {"t,1,1,1,300,0,1,350,0\nt,1,nan,nan,2,1,nan,52,1\n", "t", nil},
		"the track is kept":  {"t,1,1,1,3,0,1,53,0\n,1,,,2,1,,52,1\n", "t", nil},
		"one of two":         {first + second + ",1,,,2,1,,52,1\n,1,1,1,0,20,1,50,20\n,1,1,1,4,4,1,50,3\n", "animal-1", []string{"animal-1", "animal-2"}},
		"one that is missed": {first + second + ",1,,,2,1,,52,1\n,1,1,1,0,20,1,50,20\n", "animal-1", []string{"animal-1", "animal-2"}},
	} {
		t.Run(name, func(t *testing.T) {
			o := imported(t, one("a.csv", ""), files{"a.csv": header + c.rows})
			o.expect(t, 1, c.id+".a-b", 2, 1, 52, 1)
			if c.objects == nil {
				o.expectObjects(t, c.id)
				o.expectNotes(t, "left out 1 prediction in favour")
			} else {
				o.expectObjects(t, c.objects...)
				o.expect(t, 1, "animal-2.a-b", 0, 20, 50, 20)
			}
		})
	}
}

func TestSLEAPSample(t *testing.T) {
	sample(t, "sleap/minimal_instance.analysis.csv", "").expect(t, 0, "animal.A-B", 205.93, 187.89, 278.64, 203.37)
}

func TestNamedKeypointsMakeAPerson(t *testing.T) {
	text := "frame_idx,LShoulder.x,LShoulder.y,RShoulder.x,RShoulder.y,LElbow.x,LElbow.y,RElbow.x,RElbow.y,wrist_l.x,wrist_l.y,Right wrist.x,Right wrist.y\n0,2,0,6,0,2,5,6,5,2,9,6,9\n"
	o := imported(t, one("a.csv", ""), files{"a.csv": text})
	o.expect(t, 0, "animal.neck-LShoulder", 4, 0, 2, 0)
	o.expect(t, 0, "animal.RElbow-Right wrist", 6, 5, 6, 9)
}
