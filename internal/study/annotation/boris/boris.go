// Package boris reads the tables that BORIS exports: aggregated events, with a row for each
// event, and tabular events, with a row for each start, stop or point. Each subject gets a tier.
package boris

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/study/annotation"
)

// ErrOtherTable is for a file that has no header of BORIS's.
var ErrOtherTable = errors.New("this is not a table of events from BORIS")

// noSubject is BORIS's name for the subject of events that have none, which tabular events leave empty.
const noSubject = "No focal subject"

// Decode reads either table.
func Decode(data []byte) (*annotation.Document, error) {
	d := &annotation.Document{}
	text, err := d.Decode(data)
	if err != nil {
		return nil, err
	}
	r := reader{Builder: annotation.NewBuilder(d), started: map[state]start{}, media: map[string]string{}}
	table, err := delimited.Open(text, delimited.Options{IsHeader: r.readHeading})
	if err != nil {
		return nil, err
	}
	if !table.HasHeader {
		return nil, ErrOtherTable
	}
	for row, err := range table.Rows() {
		if err != nil {
			return nil, err
		}
		if row.Line == table.FirstLine || strings.EqualFold(row.Cell(r.behavior), "Behavior") && isHeader(row.Cells) { // joined exports repeat it
			r.columns = findColumns(row.Cells)
		} else if err := r.read(row); err != nil {
			return nil, row.Errorf("%w", err)
		}
	}
	return r.finish()
}

// state is what a STOP must share with its START.
type state struct{ observation, subject, behavior, modifiers string }

type start struct {
	state
	line int
	time int64
}

type reader struct {
	*annotation.Builder
	columns
	started map[state]start
	// media holds the first media file of each observation.
	media                   map[string]string
	hasModifiers, hasOffset bool
	// headingOffset is the time offset that stands above the header, if one does.
	headingOffset string
}

// readHeading looks at a line from the top of the file, and reports whether it is the header.
func (r *reader) readHeading(cells []string) bool {
	if isHeader(cells) {
		return true
	}
	if len(cells) > 1 && isTitle(cells[0], offsetTitle) {
		r.headingOffset = cells[1]
	}
	return false
}

func (r *reader) read(row delimited.Row) error {
	s := state{observation: row.Cell(r.observation), subject: cmp.Or(row.Cell(r.subject), noSubject), behavior: row.Cell(r.behavior)}
	var modifiers []string
	for _, column := range r.modifiers {
		if column >= len(row.Cells) {
			break
		}
		if cell := row.Cells[column]; cell != "" && cell != "None" {
			modifiers = append(modifiers, cell)
		}
	}
	s.modifiers, r.hasModifiers = strings.Join(modifiers, "|"), r.hasModifiers || modifiers != nil
	r.media[s.observation] = cmp.Or(r.media[s.observation], row.Cell(r.columns.media))
	if r.isAggregated() {
		return r.readEvent(row, s)
	}
	return r.readMark(row, s)
}

func (r *reader) readEvent(row delimited.Row, s state) error {
	begin, err := r.mediaTime(row, r.start)
	end := begin
	if err == nil && !strings.EqualFold(row.Cell(r.kind), "POINT") { // whose stop may be NA
		end, err = r.mediaTime(row, r.stop)
	}
	if err != nil {
		return err
	}
	return r.add(s, begin, end)
}

func (r *reader) readMark(row delimited.Row, s state) error {
	time, err := r.mediaTime(row, r.time)
	if err != nil {
		return err
	}
	open, isOpen := r.started[s]
	switch kind := strings.ToUpper(row.Cell(r.kind)); {
	case kind == "POINT":
		return r.add(s, time, time)
	case kind == "START" && isOpen:
		return fmt.Errorf("%q starts again, with no STOP since line %d", s.behavior, open.line)
	case kind == "START":
		r.started[s] = start{s, row.Line, time}
		return annotation.CheckSize(len(r.media), len(r.started))
	case kind == "STOP" && isOpen:
		delete(r.started, s)
		return r.add(s, open.time, time)
	case kind == "STOP":
		return fmt.Errorf("%q stops, but has no START above", s.behavior)
	}
	return fmt.Errorf("column %d: %q is not START, STOP or POINT", r.kind+1, row.Cell(r.kind))
}

func (r *reader) add(s state, begin, end int64) error {
	if end < begin {
		return fmt.Errorf("%q stops before it starts", s.behavior)
	}
	_, err := r.Add(s.observation, s.subject, annotation.Annotation{Start: begin, End: end, Label: s.behavior})
	return err
}

// mediaTime reads a time, and takes off the observation's offset.
func (r *reader) mediaTime(row delimited.Row, column int) (int64, error) {
	time, err := millis(row.Cell(column))
	if err != nil {
		return 0, fmt.Errorf("column %d: %w", column+1, err)
	}
	offset, err := millis(cmp.Or(row.Cell(r.offset), r.headingOffset, "0"))
	if err != nil {
		return 0, fmt.Errorf("the time offset: %w", err)
	}
	r.hasOffset = r.hasOffset || offset != 0
	if math.Abs(time-offset) > annotation.MaxMillis {
		return 0, fmt.Errorf("column %d: %q is more than 49 days from the start of the media", column+1, row.Cell(column))
	}
	return int64(math.Round(time - offset)), nil
}

// millis reads seconds. BORIS writes three decimals, so the mark in 1,550 is a decimal one.
func millis(cell string) (float64, error) {
	plain := delimited.Plain(cell, strings.Contains(cell, ","))
	seconds, _ := strconv.ParseFloat(plain, 64)
	if !delimited.IsNumber(plain) || math.IsInf(1000*seconds, 0) {
		return 0, fmt.Errorf("%q is not a time in seconds", cell)
	}
	return 1000 * seconds, nil
}

func (r *reader) finish() (*annotation.Document, error) {
	if len(r.started) > 0 {
		first := slices.MinFunc(slices.Collect(maps.Values(r.started)), func(a, b start) int { return a.line - b.line })
		return nil, fmt.Errorf(`line %d: %q starts and never stops; in BORIS, use "Fix unpaired events"`, first.line, first.behavior)
	}
	if len(r.Tiers) == 0 {
		r.Tiers = []annotation.Tier{{Name: noSubject}} // the coder saw nothing happen
	}
	if r.hasModifiers {
		r.Notes = append(r.Notes, "the modifiers of behaviors were left out")
	}
	if r.hasOffset {
		r.Notes = append(r.Notes, "the observation's time offset was taken off its times")
	}
	files := r.files()
	for i := range r.Tiers {
		t := &r.Tiers[i]
		t.File, t.Use = files[t.File], annotation.ForEvents
	}
	return r.Finish(), nil
}

// files names the clip of each observation, if there are several: by its media file, or, unless each has its own, by its id.
func (r *reader) files() map[string]string {
	if len(r.media) < 2 {
		return nil
	}
	byMedia, byID, clips := map[string]string{}, map[string]string{}, map[string]bool{}
	for id, path := range r.media {
		byMedia[id], byID[id] = path[strings.LastIndexAny(path, `/\:`)+1:], id+".boris" // a source starts with "player #1:"
		if strings.Contains(byMedia[id], ".") {
			clips[byMedia[id]] = true
		}
	}
	if len(clips) == len(r.media) {
		return byMedia
	}
	return byID
}
