package importer

import (
	"math"
	"strings"
	"testing"
)

const arm = `hierarchy
ROOT upper arm{
	OFFSET 9 9 9
	CHANNELS 5 Xposition Yposition Zposition Zrotation Yrotation
	Joint elbow
	{
		OFFSET 2 0 0
		CHANNELS 2 Yrotation zRotation
		End Site hand
		{ OFFSET 1 0 0 }
		JOINT same { OFFSET 0 0 0 }
	}
}
MOTION
Frames:	3
Frame Time: 0.008333
0 5 0  0  0  0  0
4 5 0 90  0  0 90
8 5 0 90 90  0  0
`

func TestBVH(t *testing.T) {
	o := imported(t, one("a.bvh", ""), files{"a.bvh": strings.ReplaceAll(arm, "\n", "\r")})
	o.expect(t, 0, "upper arm-elbow", 0, 5, 2, 5)
	o.expect(t, 1, "elbow-elbow_tip", 4, 7, 3, 7)
	o.expect(t, 2, "upper arm-elbow") // seen end on
	if len(o.SegmentIDs) != 2 || o.YDown || o.FPS != 120 {
		t.Errorf("got %+v", o.Movie)
	}
	imported(t, one("a.bvh", `"up": "z"`), files{"a.bvh": arm}).expect(t, 2, "upper arm-elbow", 8, 0, 8, -2)
	imported(t, one("a.bvh", `"plane": "yz"`), files{"a.bvh": arm}).expect(t, 2, "upper arm-elbow", 0, 5, -2, 5)
}

func TestBVHFrameRates(t *testing.T) {
	for time, want := range map[string]float64{".0083333": 120, "0.033": 30, "0.017": 60, "0.04": 25, "0.041667": 24, "0.033367": 30000.0 / 1001, "0.3": 1 / 0.3, "2": 0.5,
		"0.030000": 1 / 0.03, "0.03": 1 / 0.03, "3.00000e-2": 1 / 0.03, "0.033000": 1 / 0.033, "0.0333300": 30, "0.0139": 72} {
		if got := imported(t, one("a.bvh", ""), files{"a.bvh": strings.Replace(arm, "0.008333", time, 1)}).FPS; math.Abs(got-want) > 1e-9 {
			t.Errorf("a frame time of %s gives %v fps, want %v", time, got, want)
		}
	}
	timeless := files{"a.bvh": strings.Replace(arm, "0.008333", "0", 1)}
	refused(t, one("a.bvh", ""), timeless, "give --fps")
	imported(t, one("a.bvh", `"fps": 50`), timeless).expect(t, 0, "upper arm-elbow", 0, 5, 2, 5)
}

func TestBVHKeepsEveryRow(t *testing.T) {
	for _, stated := range []string{"0", "2", "4"} {
		o := imported(t, one("a.bvh", ""), files{"a.bvh": strings.Replace(arm, "\t3\n", stated+"\n", 1)})
		o.expect(t, 2, "elbow-elbow_tip")
		o.expectNotes(t, "states "+stated+", but the file has 3 rows")
	}
}

func TestBVHWarnsOfAnAddedPose(t *testing.T) {
	text := strings.Replace(arm, "8 5 0 90 90  0  0", "4 5 0 91 0 0 90", 1)
	imported(t, one("a.bvh", ""), files{"a.bvh": text}).expectNotes(t, "T-pose")
}

func TestBadBVH(t *testing.T) {
	for text, want := range map[string]string{
		arm[:100]:                               "line 4",
		arm[:len(arm)-4]:                        "line 19: frame 2 has 6 values",
		strings.Replace(arm, "	3\n", " 5\n", 1): `has 3 rows, but "Frames:" states 5`,
		strings.Replace(arm, "	3\n", " 99999999\n", 1): "limit",
		strings.Replace(arm, "zRotation", "Wobble", 1): `line 8: found "Wobble"`,
		strings.Replace(arm, "8 5 0", "8 1e99 0", 1):   "line 19: 1e+99 is beyond",
	} {
		refused(t, one("a.bvh", ""), files{"a.bvh": text}, want)
	}
}

func TestBVHSample(t *testing.T) {
	o := sample(t, "bvh/walk.bvh", "")
	o.expect(t, 0, "LeftHand-LeftHand_End", -157.21, 36.07)
	o.expect(t, 0, "LeftFoot-LeftToeBase", -168.79, 3.88)
	sample(t, "bvh/walk.bvh", `"plane": "xy"`).expect(t, 0, "LeftHand-LeftHand_End", 4.34, 36.07)
	if len(o.Frames) != 1064 || o.FPS != 120 || o.Ground.Level != 0 || strings.Contains(o.notes, "T-pose") {
		t.Errorf("%d frames at %v fps, floor %v\n%s", len(o.Frames), o.FPS, o.Ground, o.notes)
	}
}
