// Package journal is the log of one simulation: its events and its energy balance, in SI units.
package journal

import (
	"io"
	"strconv"

	"github.com/abigail/abigail/internal/base/jsonrows"
)

// Format is the value of a log file's "format" field.
const Format = "abigail-simulation-log/1"

// Log is what the simulator did while it made one movie.
type Log struct {
	Format string    `json:"format"`
	Movie  string    `json:"movie"`
	Events []Event   `json:"events"`
	Energy []Balance `json:"energy"`
	// Bodies says where each body is when the movie ends.
	Bodies []Place `json:"bodies"`
}

// New returns an empty log.
func New(movie string) *Log {
	return &Log{Format: Format, Movie: movie, Events: []Event{}, Energy: []Balance{}, Bodies: []Place{}}
}

// Write writes the log as JSON, with a line for each entry.
func (l *Log) Write(w io.Writer) error { return jsonrows.Write(w, l) }

// Seconds is a time that is always written with nine decimals.
type Seconds float64

// MarshalJSON writes the time as a plain number.
func (s Seconds) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(s), 'f', 9, 64), nil
}

// Event is one discontinuity of the motion.
type Event struct {
	Time   Seconds  `json:"time"`
	Kind   string   `json:"kind"`
	Bodies []string `json:"bodies"`
	// Position and Velocity are those of the first body's centre of mass, as it arrives at the event.
	Position []float64 `json:"position,omitempty"`
	Velocity []float64 `json:"velocity,omitempty"`
}

// Balance is the energy account at one time. Kinetic + Potential = Initial + Work + Jumps + Error.
type Balance struct {
	Time      Seconds `json:"time"`
	Kinetic   float64 `json:"kinetic"`
	Potential float64 `json:"potential"`
	Initial   float64 `json:"initial"`
	// Work has been done by all forces but gravity.
	Work float64 `json:"work"`
	// Jumps were booked at events: impacts, and bodies that entered or left the dynamics.
	Jumps float64 `json:"jumps"`
	// Error is what the integration has made or lost.
	Error float64 `json:"error"`
}

// Closed returns the balance with its Error worked out from the other entries.
func (b Balance) Closed() Balance {
	b.Error = b.Kinetic + b.Potential - b.Initial - b.Work - b.Jumps
	return b
}

// Place is where a body is.
type Place struct {
	Name   string    `json:"name"`
	Centre []float64 `json:"centre"`
	// Ends are the two ends of a link's axis.
	Ends [][]float64 `json:"ends,omitempty"`
}
