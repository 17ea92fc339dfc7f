package envision

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/fields"
)

// Format is the value of a device file's "format" field.
const Format = "abigail-device/1"

// Limits on a device file.
const (
	maxBodies    = 500
	maxLandmarks = 200  // of one body
	maxItems     = 2000 // of each other list
)

type deviceFile struct {
	fields.Header
	Name      string         `json:"name"`
	About     string         `json:"about"`
	Bodies    []bodyFile     `json:"bodies"`
	Curves    []curveFile    `json:"curves"`
	Stops     []stopFile     `json:"stops"`
	Springs   []springFile   `json:"springs"`
	Actuators []actuatorFile `json:"actuators"`
	Forces    []forceFile    `json:"forces"`
	Scenarios []scenarioFile `json:"scenarios"`
}

// entry is what every item of a device file has.
type entry struct {
	Name  string `json:"name"`
	About string `json:"about"`
}

// onBody is an item that belongs to one body.
type onBody struct {
	entry
	Body string `json:"body"`
}

type bodyFile struct {
	entry
	Landmarks []string `json:"landmarks"`
}

type curveFile struct {
	entry
	Bodies  [2]string   `json:"bodies"`
	Through [][2]string `json:"through"`
	Pushes  [2]string   `json:"pushes"`
}

type stopFile struct {
	onBody
	At     string `json:"at"`
	Pushes string `json:"pushes"`
}

type springFile struct {
	onBody
	Neutral string `json:"neutral"`
}

type actuatorFile struct {
	onBody
	Limit string `json:"limit"`
}

type forceFile struct {
	onBody
	Pushes string `json:"pushes"`
}

type scenarioFile struct {
	entry
	At       map[string]string `json:"at"`
	Touching []string          `json:"touching"`
	Drives   []string          `json:"drives"`
	Then     [][]string        `json:"then"`
}

// reader turns a device file into a device, one kind of item after another.
type reader struct {
	*fields.Checker
	device                 *Device
	bodies, curves, drives fields.Names
	landmarks              []fields.Names
}

// Read checks the content of the device file called name.
func Read(name string, data []byte) (*Device, error) {
	var file deviceFile
	checker, err := fields.Decode(name, data, Format, &file)
	if err != nil {
		return nil, err
	}
	r := &reader{
		Checker: checker, device: &Device{name: cmp.Or(file.Name, strings.TrimSuffix(filepath.Base(name), ".json"))},
		bodies: fields.Names{Kind: "body"}, curves: fields.Names{Kind: "curve or stop"}, drives: fields.Names{Kind: "drive"},
	}
	r.Text(fields.Path{"name"}, file.Name)
	fields.Each(checker, fields.Path{"bodies"}, file.Bodies, 1, maxBodies, r.body)
	r.device.bodies = append(r.device.bodies, body{})
	fields.Each(checker, fields.Path{"curves"}, file.Curves, 0, maxItems, r.curve)
	fields.Each(checker, fields.Path{"stops"}, file.Stops, 0, maxItems, r.stop)
	fields.Each(checker, fields.Path{"springs"}, file.Springs, 0, maxItems, r.spring)
	fields.Each(checker, fields.Path{"actuators"}, file.Actuators, 0, maxItems, r.actuator)
	fields.Each(checker, fields.Path{"forces"}, file.Forces, 0, maxItems, r.force)
	scenarios := fields.Names{Kind: "scenario"}
	fields.Each(checker, fields.Path{"scenarios"}, file.Scenarios, 1, maxItems, func(at fields.Path, s scenarioFile) {
		r.Declare(at.Key("name"), &scenarios, s.Name)
		r.scenario(at, s)
	})
	if r.Failed() {
		return nil, r.Err()
	}
	r.device.findPlanes()
	return r.device, nil
}

func (r *reader) body(at fields.Path, b bodyFile) {
	r.Declare(at.Key("name"), &r.bodies, b.Name)
	r.Count(at.Key("landmarks"), len(b.Landmarks), 1, maxLandmarks)
	landmarks := fields.Names{Kind: b.Name + " landmark"}
	for i, name := range b.Landmarks {
		r.Declare(at.Key("landmarks").Item(i), &landmarks, name)
	}
	r.landmarks = append(r.landmarks, landmarks)
	r.device.bodies = append(r.device.bodies, body{b.Name, b.Landmarks})
}

func (r *reader) place(at fields.Path, body int, landmark string) int {
	return 2*r.Find(at, &r.landmarks[body], landmark) + 1
}

func (r *reader) direction(at fields.Path, text string, mayBeZero bool) sign {
	switch {
	case text == "+":
		return +1
	case text == "-" || text == "−":
		return -1
	case !mayBeZero:
		r.Failf(at, `"pushes" must be "+" or "-"`)
	case text != "0":
		r.Failf(at, `"pushes" needs "+", "-" or "0" for each body`)
	}
	return 0
}

func (r *reader) curve(at fields.Path, file curveFile) {
	r.Declare(at.Key("name"), &r.curves, file.Name)
	c := curve{name: file.Name, points: make([]cell, len(file.Through))}
	for axis := range c.bodies {
		c.bodies[axis] = r.Find(at.Key("bodies").Item(axis), &r.bodies, file.Bodies[axis])
		c.normal[axis] = r.direction(at.Key("pushes").Item(axis), file.Pushes[axis], true)
		for i, point := range file.Through {
			c.points[i][axis] = r.place(at.Key("through").Item(i).Item(axis), c.bodies[axis], point[axis])
		}
	}
	if c.bodies[0] == c.bodies[1] {
		r.Failf(at.Key("bodies"), `a curve is between two different bodies; for a fixed surface, use "stops"`)
	}
	if r.Count(at.Key("through"), len(c.points), 2, maxLandmarks); r.Failed() {
		return
	}
	r.checkShape(at, &c)
	if c.bodies[0] > c.bodies[1] {
		slices.Reverse(c.bodies[:])
		slices.Reverse(c.normal[:])
		for i := range c.points {
			slices.Reverse(c.points[i][:])
		}
	}
	r.device.curves = append(r.device.curves, c)
}

// checkShape checks that a curve is monotonic, and that its forces are at right angles to it.
func (r *reader) checkShape(at fields.Path, c *curve) {
	along := toward(c.points[0], c.points[1])
	for i := 1; i < len(c.points); i++ {
		if step := toward(c.points[i-1], c.points[i]); step != along || step == [2]sign{} {
			r.Failf(at.Key("through").Item(i), "%s must go on the same way from each point to the next; split a curve where it bends", c.name)
		}
	}
	if left, right := [2]sign{-along[1], along[0]}, [2]sign{along[1], -along[0]}; c.normal != left && c.normal != right {
		r.Failf(at.Key("pushes"), `%s pushes at right angles to itself, so "pushes" must be [%q, %q] or [%q, %q]`,
			c.name, left[0], left[1], right[0], right[1])
	}
}

func (r *reader) stop(at fields.Path, s stopFile) {
	r.Declare(at.Key("name"), &r.curves, s.Name)
	body := r.Find(at.Key("body"), &r.bodies, s.Body)
	r.device.curves = append(r.device.curves, curve{
		name: s.Name, bodies: [2]int{body, r.device.frame()},
		points: []cell{{r.place(at.Key("at"), body, s.At), 0}},
		normal: [2]sign{r.direction(at.Key("pushes"), s.Pushes, false), 0},
	})
}

// drive adds a drive that has neither a boundary nor a direction yet.
func (r *reader) drive(at fields.Path, file onBody, kind driveKind) *drive {
	r.Declare(at.Key("name"), &r.drives, file.Name)
	body := r.Find(at.Key("body"), &r.bodies, file.Body)
	r.device.drives = append(r.device.drives, drive{name: file.Name, kind: kind, body: body, boundary: noBoundary})
	return &r.device.drives[len(r.device.drives)-1]
}

func (r *reader) spring(at fields.Path, file springFile) {
	d := r.drive(at, file.onBody, spring)
	d.boundary = r.place(at.Key("neutral"), d.body, file.Neutral)
}

func (r *reader) actuator(at fields.Path, file actuatorFile) {
	if d := r.drive(at, file.onBody, actuator); file.Limit != "" {
		d.boundary = r.place(at.Key("limit"), d.body, file.Limit)
	}
}

func (r *reader) force(at fields.Path, file forceFile) {
	r.drive(at, file.onBody, externalForce).direction = r.direction(at.Key("pushes"), file.Pushes, false)
}

// findPlanes makes a plane for each pair of bodies with a curve, and one for each body in no such pair.
func (d *Device) findPlanes() {
	add := func(bodies [2]int) {
		p := plane{bodies: bodies}
		for i, c := range d.curves {
			if c.bodies == bodies || c.isStop() && slices.Contains(bodies[:], c.bodies[0]) {
				p.curves = append(p.curves, i)
			}
		}
		d.planes = append(d.planes, p)
	}
	for _, c := range d.curves {
		if !c.isStop() && !slices.ContainsFunc(d.planes, func(p plane) bool { return p.bodies == c.bodies }) {
			add(c.bodies)
		}
	}
	for body := range d.frame() {
		if !slices.ContainsFunc(d.planes, func(p plane) bool { return slices.Contains(p.bodies[:], body) }) {
			add([2]int{body, d.frame()})
		}
	}
}
