// Package tidy writes the results of many clips as CSV tables, each with one kind of observation a row.
package tidy

import (
	"slices"

	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/features"
	"github.com/abigail/abigail/movie"
)

// Table describes one file.
type Table struct {
	Name    string   `json:"name"`
	File    string   `json:"file"`
	Row     string   `json:"one_row_per"`
	Columns []Column `json:"columns"`
}

// Column describes one column.
type Column struct {
	Name       string `json:"name"`
	Type       Type   `json:"type"`
	Definition string `json:"definition"`
}

// Type is a column's type, by its name in R.
type Type string

// The types of columns.
const (
	Text    Type = "character"
	Integer Type = "integer"
	Number  Type = "numeric"
	Logical Type = "logical"
)

// The names of the tables.
const (
	clipsTable       = "clips"
	intervalsTable   = "intervals"
	eventsTable      = "events"
	verdictsTable    = "verdicts"
	featuresTable    = "features"
	framesTable      = "frames"
	sensitivityTable = "sensitivity"
)

func clipID() Column {
	return Column{"clip_id", Text, "the clip: its file's name without the extension"}
}

func timeColumns() []Column {
	return []Column{
		{"start_frame", Integer, "first frame, counting from 0"},
		{"end_frame", Integer, "last frame, included"},
		{"start_s", Number, "when the first frame begins, in seconds"},
		{"end_s", Number, "when the last frame ends, in seconds"},
		{"duration_s", Number, "end_s minus start_s"},
		{"cut_at_start", Logical, "it includes the clip's first frame, so may have begun earlier"},
		{"cut_at_end", Logical, "it includes the clip's last frame, so may have gone on"},
	}
}

func pairColumns() []Column {
	return []Column{
		{"figure", Text, "the thing that is supported, in contact or attached"},
		{"reference", Text, `the thing by which or to which it is so; "ground" is the floor`},
	}
}

func clipColumns() []Column {
	return []Column{
		clipID(),
		{"fps", Number, "frames a second"},
		{"n_frames", Integer, "number of frames"},
		{"status", Text, "ok, or failed: a failed clip has no rows in the other tables"},
		{"input_sha256", Text, "hash of the input file"},
		{"failure", Text, "why the clip failed"},
	}
}

func usualRoles() []string { return []string{"agent", "patient", "source", "goal", "recipient"} }

// furtherRoles returns the lexicon's roles beyond the usual ones, by name. The role container goes last,
// so that the built-in lexicon's other columns have the places that they were released with.
func furtherRoles(lexicon []annotation.Verb) []string {
	var roles []string
	for _, verb := range lexicon {
		roles = append(roles, verb.Roles...)
	}
	slices.Sort(roles)
	if slices.Contains(roles, "container") {
		roles = append(slices.DeleteFunc(roles, func(role string) bool { return role == "container" }), "container")
	}
	return slices.DeleteFunc(slices.Compact(roles), func(role string) bool { return slices.Contains(usualRoles(), role) })
}

func eventColumns(further []string) []Column {
	columns := []Column{clipID(), {"event_id", Text, "the event, within its clip"}, {"verb", Text, "the verb"}}
	addRoles := func(roles []string) {
		for _, role := range roles {
			name := role
			for name == movie.GroundName || hasColumn(columns, name) {
				name = "role_" + name
			}
			columns = append(columns, Column{name, Text, "the object in the role " + role + ", if the verb has it"})
		}
	}
	addRoles(usualRoles())
	columns = append(columns, Column{"key_frame", Integer, "the frame that the verb's definition picks out"}, Column{"key_s", Number, "when that frame begins, in seconds"})
	columns = append(columns, timeColumns()...)
	addRoles(further)
	return columns
}

func featureColumns() []Column {
	columns := []Column{
		clipID(), {"event_id", Text, "the event, within its clip"}, {"verb", Text, "the verb"},
		{features.Agent.String(), Text, "the object in the role agent"},
		{features.Patient.String(), Text, "the object in the role patient, or else in the first other role, or else the agent"},
		{features.Place.String(), Text, "the object in the role goal or source, or else in the next role"},
	}
	types := [...]Type{features.Truth: Logical, features.Words: Text, features.Quantity: Number}
	for _, f := range features.All() {
		for _, moment := range features.Moments {
			columns = append(columns, Column{f.Column(moment), types[f.Kind], f.Definition(moment)})
		}
	}
	return columns
}

func hasColumn(columns []Column, name string) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return c.Name == name })
}

// Tables describes the files that a set of options gives, in the order in which a [Writer] wants them.
func (o *Options) Tables() []Table {
	clips := clipColumns()
	for _, name := range o.Conditions.names {
		clips = append(clips, Column{name, Text, "a condition, as given"})
	}
	tables := []Table{
		{Name: clipsTable, Row: "clip", Columns: clips},
		{Name: intervalsTable, Row: "stretch in which a relation holds, or cannot be known", Columns: slices.Concat(
			[]Column{clipID(), {"relation", Text, "supported, supports, contacts or attached"}}, pairColumns(),
			[]Column{
				{"kind", Text, "for supports: resting, leaning, hanging or held"},
				{"certainty", Text, "inferred; declared by the movie; corrected, if declared by its corrections; or unknown, if the relation may or may not hold"},
			},
			timeColumns(),
			[]Column{
				{"direction", Text, "for supports, where it comes from: below, side or above"},
				{"indirect", Logical, "for supports: the reference does not touch the figure"},
			})},
		{Name: eventsTable, Row: "event", Columns: eventColumns(furtherRoles(o.Lexicon))},
		{Name: verdictsTable, Row: "clip and verb", Columns: []Column{
			clipID(), {"verb", Text, "the verb"}, {"applies", Logical, "the clip has an event of this verb"},
			{"first_failed_condition", Text, "the first condition that the nearest miss did not meet; a saved analysis does not record it"},
			{"undecided", Logical, "that condition is not false, but cannot be known"},
		}},
		{Name: featuresTable, Row: "event; what is absent or cannot be known is empty, as is all from a saved analysis", Columns: featureColumns()},
	}
	if o.Frames {
		tables = append(tables, Table{Name: framesTable, Row: "frame and ordered pair of objects; what cannot be known is empty", Columns: slices.Concat(
			[]Column{clipID(), {"frame", Integer, "the frame, counting from 0"}, {"time_s", Number, "when it begins, in seconds"}}, pairColumns(),
			[]Column{
				{"supported", Logical, "the figure is supported, by whatever"}, {"supports", Logical, "the reference supports the figure"},
				{"contacts", Logical, "the two are in contact"}, {"attached", Logical, "the two are attached"},
			})})
	}
	if o.Sensitivity {
		tables = append(tables, Table{Name: sensitivityTable, Row: "change under another setting", Columns: slices.Concat([]Column{
			clipID(), {"setting", Text, "tolerance or friction"}, {"factor", Number, "0.5 or 2"}, {"change", Text, "lost, gained, or failed"},
			{"what", Text, "the verb or relation, or object if its segments are grouped otherwise"},
		}, pairColumns(), timeColumns())})
	}
	for i := range tables {
		tables[i].File = tables[i].Name + o.Suffix + ".csv"
	}
	return tables
}
