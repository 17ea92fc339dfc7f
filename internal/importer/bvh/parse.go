// Package bvh reads Biovision motion capture files, and projects their bones on a vertical plane.
package bvh

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
)

const (
	// maxJoints bounds the joints of a file. A body with fingers and a face has a few hundred.
	maxJoints = 10_000
	// maxChannels is the most that a joint can have: a position, a rotation and a scale for each axis.
	maxChannels = 9
	// maxLine bounds a line, in bytes, and so the memory that its words take.
	maxLine = 4 << 20
)

// channel is one of a joint's values in a frame.
type channel struct {
	axis int
	kind string
}

// joint is a joint or an end site. Its parent comes before it, and is -1 for a root.
type joint struct {
	name     string
	parent   int
	offset   vector
	channels []channel
}

// capture is a whole file.
type capture struct {
	joints []joint
	// frameTime is as written, since its digits tell how exact it is.
	frameTime string
	// stated is the number after "Frames:", which some programs count in their own way.
	stated int
	// rows has the values of all channels, for each frame.
	rows [][]float64
}

// parser reads a file word by word.
type parser struct {
	rest  string
	line  int
	words []string
	// allowance is charged for the rows, and for the places that will be worked out from them.
	allowance *drawing.Allowance
}

// peek returns the next word in lower case, or "" at the end.
func (p *parser) peek() string {
	for len(p.words) == 0 && p.rest != "" {
		var line string
		line, p.rest, _ = strings.Cut(p.rest, "\n")
		p.line++
		if strings.ContainsAny(line, "{}") {
			line = strings.NewReplacer("{", " { ", "}", " } ").Replace(line)
		}
		p.words = strings.Fields(line)
	}
	if len(p.words) == 0 {
		return ""
	}
	return strings.ToLower(p.words[0])
}

func (p *parser) next() string {
	if p.peek() == "" {
		return ""
	}
	word := p.words[0]
	p.words = p.words[1:]
	return word
}

func (p *parser) unexpected(wanted string) error {
	if p.peek() == "" {
		return source.LineError(p.line, "the file ends where %s should be: it is truncated", wanted)
	}
	return source.LineError(p.line, "found %.40q where %s should be", p.words[0], wanted)
}

func (p *parser) expect(word string) error {
	if p.peek() != strings.ToLower(word) {
		return p.unexpected(word)
	}
	p.next()
	return nil
}

func (p *parser) number() (float64, error) {
	if p.peek() == "" {
		return 0, p.unexpected("a number")
	}
	n, err := drawing.Number(strings.Replace(p.next(), ",", ".", 1))
	if err != nil {
		return 0, source.LineError(p.line, "%w", err)
	}
	return n, nil
}

// name reads the rest of the line, up to a brace.
func (p *parser) name() string {
	var words []string
	for len(p.words) > 0 && p.words[0] != "{" {
		words = append(words, p.next())
	}
	return strings.Join(words, " ")
}

func parse(text string, allowance *drawing.Allowance) (*capture, error) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) > maxLine {
			return nil, source.LineError(number, "longer than the limit of %d MiB", maxLine>>20)
		}
	}
	p, c := &parser{rest: text, allowance: allowance}, &capture{}
	if err := p.expect("HIERARCHY"); err != nil {
		return nil, err
	}
	for first := true; first || p.peek() == "root"; first = false {
		if err := p.expect("ROOT"); err != nil {
			return nil, err
		}
		if err := p.joint(c, p.name(), -1, 1); err != nil {
			return nil, err
		}
	}
	if err := p.expect("MOTION"); err != nil {
		return nil, err
	}
	return c, p.motion(c)
}

// joint reads the braces of a joint, and all the joints in them.
func (p *parser) joint(c *capture, name string, parent, depth int) error {
	if len(c.joints) == maxJoints || depth > source.MaxDepth {
		return source.LineError(p.line, "over the limit of %d joints, or of %d levels of nesting", maxJoints, source.MaxDepth)
	}
	self := len(c.joints)
	c.joints = append(c.joints, joint{name: name, parent: parent})
	err := p.expect("{")
	for err == nil {
		switch p.peek() {
		case "offset":
			p.next()
			for axis := 0; axis < 3 && err == nil; axis++ {
				c.joints[self].offset[axis], err = p.number()
			}
		case "channels":
			p.next()
			c.joints[self].channels, err = p.channels()
		case "joint":
			p.next()
			err = p.joint(c, p.name(), self, depth+1)
		case "end":
			p.name()
			err = p.joint(c, name+"_tip", self, depth+1)
		case "}":
			p.next()
			return nil
		default:
			err = p.unexpected("OFFSET, CHANNELS, JOINT, End Site or }")
		}
	}
	return err
}

func (p *parser) channels() ([]channel, error) {
	count, err := strconv.Atoi(p.peek())
	if err != nil || count < 0 || count > maxChannels {
		return nil, p.unexpected("the number of channels")
	}
	p.next()
	channels := make([]channel, count)
	for i := range channels {
		word := p.peek() + " "
		channels[i] = channel{strings.IndexByte(axisNames, word[0]), strings.TrimSpace(word[1:])}
		if c := channels[i]; c.axis < 0 || !slices.Contains([]string{"position", "rotation", "scale"}, c.kind) {
			return nil, p.unexpected("a channel, such as Xposition or Zrotation,")
		}
		p.next()
	}
	return channels, nil
}

// labelled reads a line such as "Frame Time: 0.01", and returns what follows the colon.
func (p *parser) labelled(label string) (string, error) {
	p.peek()
	found, value, _ := strings.Cut(strings.Join(p.words, ""), ":")
	if !strings.EqualFold(found, strings.ReplaceAll(label, " ", "")) {
		return "", p.unexpected(`"` + label + `:"`)
	}
	p.words = nil
	return strings.Replace(value, ",", ".", 1), nil
}

func (p *parser) motion(c *capture) error {
	stated, err := p.labelled("Frames")
	if err != nil {
		return err
	}
	if c.stated, err = strconv.Atoi(stated); err != nil || c.stated < 0 {
		return source.LineError(p.line, "the number of frames must be a whole number, not %.40q", stated)
	}
	if err := drawing.CheckSize(c.stated, len(c.joints)); err != nil {
		return source.LineError(p.line, "%w", err)
	}
	if c.frameTime, err = p.labelled("Frame Time"); err != nil {
		return err
	}
	if time, err := drawing.Number(c.frameTime); err != nil || time < 0 {
		return source.LineError(p.line, "the frame time must be a number of seconds, not %.40q", c.frameTime)
	}
	return p.rows(c)
}

func (p *parser) rows(c *capture) error {
	const valuesPerCell = 4
	width := 0
	for _, j := range c.joints {
		width += len(j.channels)
	}
	if width == 0 {
		return errors.New("no joint has any channels")
	}
	for p.peek() != "" {
		if err := cmp.Or(drawing.CheckSize(len(c.rows)+1, len(c.joints)), p.allowance.ReservePose(len(c.joints)+width/valuesPerCell)); err != nil {
			return source.LineError(p.line, "%w", err)
		}
		if len(p.words) != width {
			return source.LineError(p.line, "frame %d has %d values, but the joints have %d channels; the file may be truncated", len(c.rows), len(p.words), width)
		}
		row := make([]float64, width)
		for i := range row {
			var err error
			if strings.HasSuffix(p.peek(), "nan") {
				row[i], p.words = math.NaN(), p.words[1:]
			} else if row[i], err = p.number(); err != nil {
				return err
			}
		}
		c.rows = append(c.rows, row)
	}
	// A count that is one too high is a matter of counting from 0 or from 1.
	if len(c.rows) < max(c.stated-1, 1) {
		return source.LineError(p.line, `the file has %d rows, but "Frames:" states %d: it is truncated`, len(c.rows), c.stated)
	}
	return nil
}
