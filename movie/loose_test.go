package movie

import (
	"strings"
	"testing"
)

func TestFramesWithoutCorrespondence(t *testing.T) {
	const frames = `"frames": [[[0,1,2,3]], [], null, [null, [0,1,2,3], [4,5,6,7]]]`
	var counts []int
	follow := Follower(func(m *Movie) ([]string, error) {
		counts = nil
		for _, frame := range m.Frames {
			counts = append(counts, len(frame))
		}
		m.Frames, m.Objects = m.Frames[:1], []Object{{Name: "bar", Segments: []int{0}}}
		return []string{"a doubt"}, nil
	})
	text := `{` + frames + `, "y_axis": "down", "ground": 3, "correspondence": false, "tags": {"bar": ["wood"]}, "fixed": ["bar"]}`
	m, warnings, err := follow.Read(strings.NewReader(text), "m", Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	if [4]int(counts) != [4]int{1, 0, 0, 2} || m.Frames[0][0].A.Y != -1 || m.Objects[0].Tags[0] != "wood" || m.Fixed[0] != "bar" {
		t.Errorf("the follower saw %v, and the movie is %+v", counts, m)
	}
	if len(warnings) != 1 || warnings[0].Message != "a doubt" {
		t.Errorf("warnings: %v", warnings)
	}
	for keys, want := range map[string]string{
		``:                         `or set "correspondence": false`,
		`, "correspondence": true`: `frame 1 has 0 segments, but frame 0 has 1`,
		`, "correspondence": false, "objects": {"a": [0]}`: `"objects" needs the segments in the same order`,
	} {
		if _, _, err := follow.Read(strings.NewReader(`{`+frames+keys+`}`), "m", Overrides{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", keys, err)
		}
	}
	if _, _, err := Read(strings.NewReader(text), "m", Overrides{}); err == nil || !strings.Contains(err.Error(), "abigail.Load") {
		t.Errorf("without a follower: %v", err)
	}
}
