package process

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

func TestFaultsInADomain(t *testing.T) {
	good, err := fs.ReadFile(Examples(), "glass.json")
	if err != nil {
		t.Fatal(err)
	}
	const mass = `"follows": [{"rises_with": "amount", "factor": 1}]`
	for _, c := range [][3]string{
		{`abigail-domain/1`, `abigail-device/1`, `:2:\d+: the format is "abigail-device/1"`},
		{`"influences"`, `"influence"`, `:19:\d+: unknown key "influence"; did you mean`},
		{`"at": 100`, `"at": 300`, `:7:\d+: landmarks must ascend, but "full" is not above "half"`},
		{`, "at": 100`, ``, `the landmark "half" needs "at"`},
		{`"value": 150`, `"value": 1e300`, `:8:\d+: a number may be at most`},
		{`"name": "mass"`, `"name": "net mass"`, `"net mass" must begin with a letter`},
		{`"rises_with": "amount"`, `"rises_with": "amont"`, `:8:\d+: unknown container quantity "amont"; did you mean "amount"`},
		{`"rises_with": "amount"`, `"rises_with": "amount", "falls_with": "amount"`, `give either "rises_with" or "falls_with"`},
		{`"factor": 1`, `"factor": -1`, `"factor" must be above 0`},
		{`"rises_with": "amount"`, `"rises_with": "mass"`, `:8:\d+: .*cycle: mass follows mass`},
		{`"influences"`, `"proportionalities": [{"quantity": "tap.flow", "rises_with": "vessel.mass"}, {"quantity": "vessel.mass", "rises_with": "tap.flow"}], "influences"`,
			`cycle: mass follows flow follows mass`},
		{`"increases": "vessel.amount"`, `"increases": "vessel.mass"`, `:8:\d+: mass is influenced both directly and indirectly`},
		{mass, `"ratio": ["amount", "level"], ` + mass, `mass is a ratio, so it can follow nothing else`},
		{mass + `}`, `"ratio": ["amount", "level"]}, {"name": "weight", "follows": [{"rises_with": "mass"}]}`, `weight follows the ratio mass`},
		{`"times": "tap.flow"`, `"times": "vessel.mass"`, `:19:\d+: "times" needs a quantity that no process changes`},
		{`"times": "tap.flow"`, `"times": "flow"`, `"flow" must name a role and one of its quantities`},
		{`"role": "tap", "classes": ["tap"]`, `"role": "tap"`, `tap has no quantities`},
		{`["container"]}, {"role"`, `["containr"]}, {"role"`, `:16:\d+: unknown class "containr"`},
		{`inside(vessel, tap)`, `vessel in tap`, `:17:\d+: .* is not of the form`},
		{`inside(vessel, tap)`, `inside(vessel)`, `inside takes 2 objects, not 1`},
		{`inside(vessel, tap)`, `inside(glass, tap)`, `unknown role "glass"`},
		{`inside(vessel, tap)`, `not collides(vessel, tap)`, `cannot be negated`},
		{`amount < full`, `amount = full`, `:18:\d+: .* must compare with`},
		{`amount < full`, `amount < ful`, `unknown amount landmark "ful"; did you mean "full"`},
		{`amount < full`, `amount < 2 ml`, `"2 ml" is not a landmark, a number or a quantity`},
		{`"name": "filling",`, `"name": "filling", "replaces": ["filling"],`, `only one that comes before it`},
		{`"name": "filling",`, `"name": "filling", "timescale": 0,`, `"timescale" must be`},
		{`"name": "glass", "classes": ["container"]`, `"name": "glass", "classes": ["container"], "held": ["flow"]`, `:23:\d+: unknown glass quantity "flow"`},
		{`"name": "glass", "classes"`, `"name": "tap", "classes"`, `the object "tap" is declared twice`},
		{`"objects"`, `"given": ["inside(cup, tap)"], "objects"`, `unknown object "cup"`},
	} {
		_, err := Read("d.json", []byte(strings.Replace(string(good), c[0], c[1], 1)))
		if err == nil || !strings.HasPrefix(err.Error(), "d.json:") || !regexp.MustCompile(c[2]).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func FuzzRead(f *testing.F) {
	paths, _ := fs.Glob(Examples(), "*.json")
	for _, path := range paths {
		data, _ := fs.ReadFile(Examples(), path)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := Read("d.json", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "d.json") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		var lines []string
		if len(d.objects) > 1 {
			for _, event := range []string{"touch", "enter", "bump"} {
				lines = append(lines, at(1, event, d.objects[0].Name, d.objects[1].Name), at(1, event, d.objects[1].Name, d.objects[0].Name))
			}
		}
		drive(t, d, strings.Join(append(lines, at(1000, "query")), "\n"))
	})
}
