package movie

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/jsonrows"
)

// WriteFile writes a movie to path, whole or not at all, and gzipped if the path ends in .gz.
func WriteFile(path string, m *Movie) error {
	return atomicfile.Overwrite(path, atomicfile.Zipped(path, func(w io.Writer) error { return Write(w, m) }))
}

// Write writes a movie as JSON, a frame to a line, so that [Read] gives the same movie back.
// An estimated floor is written as if it had been given, and corrections as if they were the movie's own, all but a friction.
func Write(w io.Writer, m *Movie) error {
	if err := m.checkWritable(); err != nil {
		return fmt.Errorf("cannot write the movie: %w", err)
	}
	out := bufio.NewWriterSize(w, 64<<10)
	out.WriteString("{\n " + strings.Join(m.headerLines(), ",\n ") + ",\n \"frames\": [")
	var line []byte
	for i, frame := range m.Frames {
		line = line[:0]
		if i > 0 {
			line = append(line, ',')
		}
		line = m.appendFrame(append(line, "\n  "...), frame)
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	out.WriteString("\n ]\n}\n")
	return out.Flush()
}

// checkWritable finds, before a byte is written, the numbers and shapes that no reader would take.
func (m *Movie) checkWritable() error {
	if len(m.Frames) == 0 || len(m.Frames[0]) == 0 {
		return errors.New("it has no segments")
	}
	for i, frame := range m.Frames {
		if len(frame) != len(m.Frames[0]) {
			return fmt.Errorf("frame %d has %d segments, but frame 0 has %d", i, len(frame), len(m.Frames[0]))
		}
		for j, s := range frame {
			if s.Seen() && !(max(math.Abs(s.A.X), math.Abs(s.A.Y), math.Abs(s.B.X), math.Abs(s.B.Y)) <= MaxCoordinate) {
				return fmt.Errorf("frame %d, segment %d: a coordinate is beyond the limit of ±%g", i, j, MaxCoordinate)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Mass)) {
		if err := checkMass(name, m.Mass[name]); err != nil {
			return err
		}
	}
	return Overrides{FPS: m.FPS, Ground: &m.Ground, Tolerance: m.Tolerance}.Check()
}

func (m *Movie) appendFrame(line []byte, frame Frame) []byte {
	line = append(line, '[')
	for i, s := range frame {
		if i > 0 {
			line = append(line, ',')
		}
		if !s.Seen() {
			line = append(line, "null"...)
			continue
		}
		a, b := m.FilePoint(s.A), m.FilePoint(s.B)
		for k, v := range [4]float64{a.X, a.Y, b.X, b.Y} {
			line = appendNumber(append(line, "[,,,"[k]), v)
		}
		line = append(line, ']')
	}
	return append(line, ']')
}

// appendNumber writes the fewest digits that read back as v.
func appendNumber(text []byte, v float64) []byte {
	const smallestPlain = 1e-6
	switch {
	case v == 0:
		return append(text, '0')
	case math.Abs(v) < smallestPlain:
		return strconv.AppendFloat(text, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}

func formatNumber(v float64) string { return string(appendNumber(nil, v)) }

func (m *Movie) headerLines() []string {
	var lines jsonrows.Members
	objects := m.named()
	tagged := slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return len(o.Tags) == 0 })
	lines.Add(true, "format", jsonrows.Quote(Format))
	lines.Add(m.Name != "", "name", jsonrows.Quote(m.Name))
	lines.Add(m.FPS != 0, "fps", formatNumber(m.FPS))
	lines.Add(!m.YDown, "y_axis", `"up"`)
	lines.Add(m.YDown, "y_axis", `"down"`)
	lines.Add(m.Ground.Absent, "ground", "null")
	lines.Add(!m.Ground.Absent, "ground", formatNumber(m.FilePoint(Point{Y: m.Ground.Level}).Y))
	lines.Add(m.Tolerance != 0, "tolerance", formatNumber(m.Tolerance))
	lines.Add(len(m.SegmentIDs) > 0, "segments", jsonrows.Inline("[]", m.SegmentIDs, jsonrows.Quote))
	lines.Add(len(objects) > 0, "objects", jsonrows.Inline("{}", objects, func(o Object) string {
		return jsonrows.Member(o.Name, jsonrows.Inline("[]", o.Segments, m.segmentName))
	}))
	lines.Add(len(tagged) > 0, "tags", jsonrows.Inline("{}", tagged, func(o Object) string {
		return jsonrows.Member(o.Name, jsonrows.Inline("[]", o.Tags, jsonrows.Quote))
	}))
	lines.Add(m.Agents != nil, "agents", jsonrows.Inline("[]", m.Agents, jsonrows.Quote))
	lines.Add(len(m.Fixed) > 0, "fixed", jsonrows.Inline("[]", m.Fixed, jsonrows.Quote))
	lines.Add(len(m.Mass) > 0, "mass", jsonrows.Inline("{}", slices.Sorted(maps.Keys(m.Mass)), func(name string) string {
		return jsonrows.Member(name, formatNumber(m.Mass[name]))
	}))
	if m.Model != nil {
		lines.Add(true, "model", m.modelText())
	}
	lines.Add(len(m.Declared) > 0, "declared", jsonrows.Inline("[]", m.Declared, func(d Declaration) string {
		kind := ""
		if d.Kind != "" {
			kind = `, "kind": ` + jsonrows.Quote(d.Kind)
		}
		return fmt.Sprintf(`{"relation": %s, "args": %s%s, "holds": %t, "start": %d, "end": %d}`,
			jsonrows.Quote(string(d.Assumption)), jsonrows.Inline("[]", d.Objects[:], jsonrows.Quote), kind, d.Holds, d.Start, d.End)
	}))
	return lines
}

// modelText writes the model with objects' names wherever whole objects are meant, and indices elsewhere.
func (m *Movie) modelText() string {
	startsWith := map[int]Object{}
	for _, o := range m.Objects {
		if len(o.Segments) > 0 {
			startsWith[o.Segments[0]] = o
		}
	}
	names := func(group []int) string {
		var texts []string
		for len(group) > 0 {
			text, n := strconv.Itoa(group[0]), 1
			if o, ok := startsWith[group[0]]; ok && len(o.Segments) <= len(group) && slices.Equal(group[:len(o.Segments)], o.Segments) {
				text, n = jsonrows.Quote(o.Name), len(o.Segments)
			}
			texts, group = append(texts, text), group[n:]
		}
		return "[" + strings.Join(texts, ", ") + "]"
	}
	body := func(group []int) string {
		if len(group) > 0 && slices.Equal(startsWith[group[0]].Segments, group) {
			return jsonrows.Quote(startsWith[group[0]].Name)
		}
		return names(group)
	}
	model := m.Model
	return fmt.Sprintf(`{"rigid": %s, "layers": %s, "joints": %s, "grounded": %s, "friction": %s}`, jsonrows.Inline("[]", model.Rigid, body),
		jsonrows.Inline("[]", model.Layers, names), jsonrows.Inline("[]", model.Joints, m.jointText), names(model.Grounded), formatNumber(model.Friction))
}

func (m *Movie) jointText(j Joint) string {
	var slides []int
	if j.SlidesA {
		slides = append(slides, j.A)
	}
	if j.SlidesB {
		slides = append(slides, j.B)
	}
	return fmt.Sprintf(`{"between": %s, "turns": %t, "slides": %s}`, jsonrows.Inline("[]", []int{j.A, j.B}, m.segmentName), j.Turns, jsonrows.Inline("[]", slides, m.segmentName))
}
