package process

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

// example reads a built-in domain, after replacing pairs of texts in it.
func example(t testing.TB, name string, edits ...string) *Domain {
	t.Helper()
	data, err := fs.ReadFile(Examples(), name+".json")
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	for ; len(edits) > 0; edits = edits[2:] {
		if !strings.Contains(text, edits[0]) {
			t.Fatalf("%s has no %s", name, edits[0])
		}
		text = strings.Replace(text, edits[0], edits[1], 1)
	}
	return domainOf(t, text)
}

func domainOf(t testing.TB, text string) *Domain {
	t.Helper()
	d, err := Read("domain.json", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// at writes a line of a stream.
func at(time float64, event string, objects ...string) string {
	line, _ := json.Marshal(input{Time: &time, Event: event, Objects: objects})
	return string(line)
}

// told drives a domain, and returns its changes, and the answers to its queries, as "TIME TEXT".
func told(t testing.TB, d *Domain, lines ...string) []string {
	t.Helper()
	var out bytes.Buffer
	if err := d.Stream(t.Context(), "test", strings.NewReader(strings.Join(lines, "\n")), &out, func(err error) { t.Error(err) }); err != nil {
		t.Fatal(err)
	}
	var story []string
	for line := range bytes.Lines(out.Bytes()) {
		var r reply
		var c Change
		if json.Unmarshal(line, &r) != nil || json.Unmarshal(line, &c) != nil {
			t.Fatalf("not JSON: %s", line)
		}
		for _, q := range r.Quantities {
			story = append(story, fmt.Sprintf("%.6g %s.%s = %s, %s", r.Time, q.Object, q.Quantity, q.Amount(), q.Direction))
		}
		if r.Kind != "ready" {
			story = append(story, fmt.Sprintf("%.6g %v", c.Time, c))
		}
	}
	return story
}

// expect checks that the story has the wanted lines in that order, and no line with a text that begins with "!".
func expect(t *testing.T, story []string, wanted ...string) {
	t.Helper()
	rest := story
	for _, want := range wanted {
		if barred, ok := strings.CutPrefix(want, "!"); ok {
			if slices.ContainsFunc(story, func(line string) bool { return strings.Contains(line, barred) }) {
				t.Fatalf("%q is in\n%s", barred, strings.Join(story, "\n"))
			}
		} else if i := slices.Index(rest, want); i >= 0 {
			rest = rest[i+1:]
		} else {
			t.Fatalf("%q is missing or out of order in\n%s", want, strings.Join(story, "\n"))
		}
	}
}

var interruptedFilling = []string{
	"0 filling(glass, tap) is active",
	"2 glass.amount reaches half (100 ml)",
	"3 filling(glass, tap) is interrupted", "3 glass.amount stays at 150 ml", "3 glass.mass stays at 300 g", "3 glass.level stays at 6 cm",
	"5 filling(glass, tap) is active",
	"6 glass.amount reaches full (200 ml)", "6 filling(glass, tap) is dormant", "6 glass.mass stays at 350 g", "6 glass.level stays at 8 cm",
}

func TestGlass(t *testing.T) {
	d := example(t, "glass", "inside(", "contacts(")
	story := told(t, d, at(0, "touch", "glass", "tap"), at(3, "untouch", "tap", "glass"), at(5, "touch", "glass", "tap"), at(9, "tick"))
	expect(t, story, interruptedFilling...)

	repeated := told(t, d, at(0, "untouch", "glass", "tap"), at(0, "touch", "glass", "tap"), at(1, "touch", "glass", "tap"),
		at(3, "untouch", "glass", "tap"), at(4, "untouch", "glass", "tap"), at(5, "attach", "glass", "tap"), at(9, "tick"))
	if !slices.Equal(repeated, story) {
		t.Errorf("repeated and unmatched events change the story:\n%s", strings.Join(repeated, "\n"))
	}
}

func TestADormantInstanceWakes(t *testing.T) {
	expect(t, told(t, example(t, "glass"), at(0, "enter", "glass", "tap"),
		`{"time": 1, "event": "set", "object": "tap", "values": {"flow": 0}}`,
		`{"time": 2, "event": "set", "object": "tap", "values": {"flow": 150}}`,
		`{"time": 5, "event": "set", "object": "glass", "values": {"amount": 50}}`, at(9, "query")),
		"1 filling(glass, tap) is dormant", "2 filling(glass, tap) is active", "3 glass.amount reaches full (200 ml)",
		"5 glass.amount reaches half (100 ml)", "5 glass.mass rises from 200 g", "6 glass.amount reaches full (200 ml)", "9 glass.level = 8 cm, steady")
}

func TestAmbiguity(t *testing.T) {
	leaking := func(inflow, leak string) []string {
		d := example(t, "glass", `, "times": "tap.flow"`, inflow, `"processes": [`, `"processes": [{"name": "leaking",
			"participants": [{"role": "vessel", "classes": ["container"]}], "conditions": ["vessel.amount > empty"],
			"influences": [{"decreases": "vessel.amount"`+leak+`}]},`)
		return told(t, d, at(0, "enter", "glass", "tap"), at(20, "leave", "glass", "tap"), at(50, "query"))
	}
	expect(t, leaking("", ""), "0 glass.amount is ambiguous, and is held at 0 ml", "0 glass.mass is ambiguous, and is held at 150 g", "!reaches")
	expect(t, leaking(`, "rate": 50`, ""), "0 glass.amount is ambiguous, and is held at 0 ml", "!reaches")
	expect(t, leaking("", `, "negligible": true`), "0 glass.amount rises from 0 ml", "50 glass.amount = an unknown value, steady", "!ambiguous")
	expect(t, leaking(`, "rate": 50`, `, "negligible": true`), "4 glass.amount reaches full (200 ml)", "4 glass.amount stays at 200 ml")
	expect(t, leaking(`, "rate": 50`, `, "rate": 10`),
		"5 glass.amount reaches full (200 ml)", "5 glass.amount stays at 200 ml", "!5 filling",
		"20 glass.amount falls from 200 ml", "40 glass.amount reaches empty (0 ml)", "40 leaking(glass) is dormant")
}

func TestHeat(t *testing.T) {
	d, on := example(t, "kettle"), at(0, "touch", "kettle", "hob")
	expect(t, told(t, d, on, at(400, "query")),
		"40 kettle.temperature reaches boiling (100 °C)", "40 boiling(kettle) is active", "311.2 kettle.water reaches dry (0 g)",
		"361.2 heat-flow(kettle, hob) is dormant", "400 hob.temperature = 200 °C, steady")
	expect(t, told(t, d, on, at(10, "untouch", "kettle", "hob"), at(100, "query")), "100 kettle.temperature = 40 °C, steady", "!reaches")
	expect(t, told(t, example(t, "kettle", `"heat": 200`, `"heat": 20`), on, at(100, "tick")), "!active", "!rises")
	expect(t, told(t, example(t, "kettle", `"heat": 200}, "held": ["heat"]`, `"heat": 60}`), on, at(100, "tick")),
		"10 heat-flow(kettle, hob) is dormant", "10 kettle.temperature stays at 40 °C", "10 hob.temperature stays at 40 °C", "!(hob, kettle) is active")
}

// pot has a temperature that is a ratio. Each of its processes is started by a predicate of the same name.
func pot(t *testing.T, edits ...string) *Domain {
	process := func(name, condition, influences string) string {
		return fmt.Sprintf(`{"name": %q, "participants": [{"role": "p", "classes": ["pot"]}], "preconditions": ["%s(p)"],
			"conditions": [%s], "influences": [%s]}`, name, name, condition, influences)
	}
	return domainOf(t, strings.NewReplacer(edits...).Replace(`{"classes": [{"name": "pot", "quantities": [{"name": "heat", "value": 800},
		{"name": "mass", "value": 10}, {"name": "T", "ratio": ["heat", "mass"], "landmarks": [{"name": "warm", "at": 50}]}]}],
		"objects": [{"name": "pot", "classes": ["pot"]}], "processes": [`+
		process("out", `"p.mass > 0"`, `{"decreases": "p.heat", "rate": 80}, {"decreases": "p.mass", "rate": 1}`)+","+
		process("in", "", `{"increases": "p.heat", "rate": 20}, {"increases": "p.mass", "rate": 1}`)+","+
		process("warming", "", `{"increases": "p.heat"}`)+"]}"))
}

func begin(time float64, predicate string) string {
	return fmt.Sprintf(`{"time": %g, "event": "begin", "predicate": %q, "objects": ["pot"]}`, time, predicate)
}

func TestRatio(t *testing.T) {
	expect(t, told(t, pot(t), begin(0, "out"), at(5, "query"), at(20, "query")),
		"5 pot.mass = 5, falling", "5 pot.T = 80, steady", "10 out(pot) is dormant", "20 pot.T = 80, steady", "!pot.T falls", "!pot.T rises")
	expect(t, told(t, pot(t), begin(0, "in"), at(20, "query")), "0 pot.T falls from 80", "10 pot.T reaches warm (50)", "20 pot.T = 40, falling")
	expect(t, told(t, pot(t), begin(0, "out"), begin(0, "warming")), "0 pot.heat is ambiguous, and is held at 800", "0 pot.T rises from 80")
	expect(t, told(t, pot(t, `"value": 800`, `"value": 0`, `"value": 10`, `"value": 0`), begin(1, "in"), at(3, "query")), "3 pot.T = 20, steady")
}

func TestARatioWithoutAValue(t *testing.T) {
	lines := strings.NewReader(begin(0, "out") + "\n" + at(20, "tick"))
	err := pot(t, `"rate": 80`, `"rate": 1`).Stream(t.Context(), "test", lines, new(bytes.Buffer), nil)
	if want := "test:2: at 10 s, the T of pot has no value"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestTwoRatiosMeet(t *testing.T) {
	// (800 + 20t) / (10 + t) = 60t / (5 + t) at t = 3.75 + √114.0625.
	if got := (course{800, 20, 10, 1}).meets(course{0, 60, 5, 1}, false); compare(got, 14.430004681646913, 0) != 0 {
		t.Errorf("they meet at %v", got)
	}
}

func TestBottle(t *testing.T) {
	state := func(time float64, event, predicate, object string) string {
		return fmt.Sprintf(`{"time": %g, "event": %q, "predicate": %q, "objects": [%q]}`, time, event, predicate, object)
	}
	story := told(t, example(t, "bottle"), `{"event": "begin", "predicate": "ahead", "objects": ["bottle", "hand"]}`, at(0, "touch", "bottle", "table"),
		at(1, "touch", "hand", "bottle"), state(2, "begin", "lying", "bottle"), state(3, "end", "lying", "bottle"), at(4, "untouch", "bottle", "table"))
	story = slices.DeleteFunc(story, func(line string) bool { return !strings.Contains(line, "(bottle, table, hand)") })
	if got, want := strings.ReplaceAll(strings.Join(story, "; "), "(bottle, table, hand) is", ""),
		"1 sliding active; 2 sliding interrupted; 2 rolling active; 3 rolling interrupted; 3 sliding active; 4 sliding interrupted"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestRefrigerator(t *testing.T) {
	d, put := example(t, "refrigerator"), at(0, "enter", "dish", "refrigerator")
	story := told(t, d, put, at(1000, "query"))
	for _, p := range d.processes {
		if !slices.ContainsFunc(story, func(line string) bool {
			return strings.HasPrefix(line, "0 "+p.name+"(") && strings.HasSuffix(line, "active")
		}) {
			t.Errorf("%s does not run in the background", p.name)
		}
	}
	if len(d.processes) != 6 {
		t.Errorf("there are %d processes", len(d.processes))
	}
	expect(t, story, "152 dish.temperature reaches cold (4 °C)", "152 heat-flow-inside(dish, refrigerator) is dormant",
		"1000 refrigerator.evaporator-liquid = 40 g, steady", "1000 refrigerator.liquid = 90 g, steady", "1000 refrigerator.refrigerant = 100 g, steady",
		"1000 kitchen.heat-received = 576 kJ, rising", "!liquid rises", "!liquid falls", "!refrigerant rises", "!refrigerant falls")
	expect(t, told(t, d, put, at(60, "leave", "dish", "refrigerator"), at(200, "query")), "200 dish.temperature = 50 °C, steady")
}

func TestTimeScales(t *testing.T) {
	expect(t, told(t, example(t, "sponge"), at(0, "enter", "sponge", "basin"), at(10, "leave", "sponge", "basin"), at(5000, "tick")),
		"1 sponge.wetness reaches damp (1)", "2 sponge.wetness reaches sodden (2)", "1810 sponge.wetness reaches damp (1)",
		"3610 sponge.wetness reaches dry (0)", "3610 drying(sponge) is dormant")
	perMinute := example(t, "kettle", `"name": "heat-flow",`, `"name": "heat-flow", "timescale": 60,`)
	expect(t, told(t, perMinute, at(0, "touch", "kettle", "hob"), at(5000, "tick")), "2400 kettle.temperature reaches boiling (100 °C)")
}

func TestABumpOpensAProcessThatRunsItsCourse(t *testing.T) {
	d := example(t, "glass", "inside(", "collides(")
	expect(t, told(t, d, at(1, "bump", "tap", "glass"), at(2, "bump", "tap", "glass"),
		`{"time": 7, "event": "set", "object": "glass", "values": {"amount": 0}}`, at(9, "query")),
		"1 filling(glass, tap) is active", "5 filling(glass, tap) ends", "9 glass.amount = 0 ml, steady", "!2 filling")
}

func TestAProcessCanBringItsOwnProportionality(t *testing.T) {
	d := example(t, "glass", `"value": 50}`, `"value": 50}, {"name": "meter"}`,
		`"influences"`, `"proportionalities": [{"quantity": "tap.meter", "falls_with": "vessel.amount", "factor": 0.1}], "influences"`)
	expect(t, told(t, d, at(0, "enter", "glass", "tap"), at(3, "leave", "glass", "tap"),
		`{"event": "set", "object": "glass", "values": {"amount": 0}}`, at(4, "query")), "4 tap.meter = -15, steady")
}

// kitchen returns the lines that add so many copies of an example's two objects, and bring each pair together and apart.
func kitchen(copies int, classes [2]string, values string) []string {
	var adding, moving []string
	for i := range copies {
		a, b := fmt.Sprint("a", i), fmt.Sprint("b", i)
		adding = append(adding, fmt.Sprintf(`{"event": "add", "object": %q, "classes": [%q], "values": {%s}}`, a, classes[0], values),
			fmt.Sprintf(`{"event": "add", "object": %q, "classes": [%q]}`, b, classes[1]), at(0, "enter", a, b))
		moving = append(moving, at(3+float64(i)/100, "leave", a, b))
	}
	return append(append(adding, moving...), at(200, "query"))
}

func TestAddedObjectsTakePart(t *testing.T) {
	expect(t, told(t, example(t, "glass"), kitchen(3, [2]string{"container", "tap"}, `"amount": 10`)...),
		"200 glass.amount = 0 ml, steady", "200 a0.mass = 310 g, steady", "200 a2.amount = 161 ml, steady")
}

func BenchmarkStream(b *testing.B) {
	for _, c := range []struct {
		name    string
		classes [2]string
		values  string
	}{{"glass", [2]string{"container", "tap"}, ""}, {"refrigerator", [2]string{"warm", "cooler"}, `"heat": 80`}} {
		for _, copies := range []int{1, 10, 100} {
			d, lines := example(b, c.name), strings.Join(kitchen(copies, c.classes, c.values), "\n")
			b.Run(fmt.Sprintf("%s-x%d", c.name, copies), func(b *testing.B) {
				for b.Loop() {
					if err := d.Stream(b.Context(), "", strings.NewReader(lines), io.Discard, func(err error) { b.Fatal(err) }); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
