package importer

import (
	"testing"
)

// Each target demands that its input is either refused or becomes a valid movie, which run checks.

func fuzzFile(f *testing.F, format string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		run(t, Mapping{Inputs: []Input{{Path: Stdin}}, Options: Options{Format: format}}, text)
	})
}

func FuzzTable(f *testing.F)      { fuzzFile(f, "table", tableForms...) }
func FuzzDeepLabCut(f *testing.F) { fuzzFile(f, "deeplabcut", twoMice) }
func FuzzSLEAP(f *testing.F) {
	fuzzFile(f, "sleap", twoPoints, twoPoints+",0,5,6,1,7,8,1\nt,1,5,6,1,7,8,1\n")
}
func FuzzCVAT(f *testing.F)      { fuzzFile(f, "cvat", cvatTracks, cvatSkeletons) }
func FuzzBVH(f *testing.F)       { fuzzFile(f, "bvh", arm) }
func FuzzAnyFormat(f *testing.F) { fuzzFile(f, "", arm, cvatTracks, twoMice, "PK\x03\x04", "\x1f\x8b") }

func FuzzOpenPose(f *testing.F) {
	f.Add(people(person(18, 5, 5, 5), person(18, 50, 5, 5)))
	f.Fuzz(func(t *testing.T, text string) {
		try(t, one("p", ""), files{"p/0.json": people(person(18, 5, 5, 5)), "p/1.json": text})
	})
}

func FuzzSVG(f *testing.F) {
	for _, c := range svgShapes {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		try(t, one("s", ""), svgFrames(body, `<path id="a" d="M0 0 1 1 2 0"/>`))
	})
}

func FuzzMapping(f *testing.F) {
	f.Add(`{"limbs": [["nose", "m1/tail base"]], "midpoints": {"mid": ["nose", "tail base"]}, "balls": {"toy": {"radius": 1}}, "people": {"a": [1]}}`)
	for fields := range badMappings {
		f.Add("{" + fields + "}")
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := parseMapping("map.json", []byte(text)); err == nil {
			m.Inputs = []Input{{Path: Stdin}} // never a path that the fuzzer made up
			run(t, m, twoMice)
		}
	})
}

func FuzzBoxes(f *testing.F) {
	fuzzFile(f, "mot", motRows, "frame,id,cx,cy,w,h,class\n0,-1,50,50,10,10,cup\n0,-1,80,50,10,10,cup\n")
}

func FuzzKeypoints(f *testing.F) {
	fuzzFile(f, "keypoints", longTable([]int{1, 90}, []int{90, 1}), "time,a_x,a_y,b_x,b_y\n0,10,20,30,40\n40\n80,10,20,30,40\n")
}

func FuzzYOLO(f *testing.F) {
	f.Add("0 0.5 0.5 0.2 0.4 0.9 3", "1 0.5 0.5 0.2 0.4 0.9")
	f.Add(yoloPose(" 0.9", " 1"), yoloPose(" 0.2", ""))
	f.Fuzz(func(t *testing.T, first, second string) {
		try(t, one("l", picture), files{"l/v_1.txt": first, "l/v_2.txt": second})
	})
}
