package observation

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/timeline"
)

// Reading is what the story says of one object in one frame.
type Reading struct {
	State Account `json:"state"`
	// RunnerUp is the next cheapest account of the stretch that holds the frame, and Margin how much dearer it is.
	// Both are nil where no other state is possible, or the state assumes nothing.
	RunnerUp *Account `json:"runner_up,omitempty"`
	Margin   *float64 `json:"margin,omitempty"`
	// Close says that the margin is too small for the state to be asserted.
	Close bool `json:"close"`
	// Unknown says that the timeline leaves open whether the object is supported.
	Unknown bool `json:"unknown"`
	// Inferred says that the object is out of view, and that its place follows from where it is before and after.
	Inferred bool `json:"inferred"`
	// OnUndrawn says that it stands on a surface that is not drawn.
	OnUndrawn bool `json:"on_undrawn_surface"`
}

// Account is a state by name.
type Account struct {
	// Kind is free, borne, held, stuck, fixed, driven, hidden or unexplained.
	Kind string `json:"kind"`
	// Partner is the agent that holds or bears the object, or what it is stuck to.
	Partner string `json:"partner,omitempty"`
}

var kindNames = [...]string{
	model.Free: "free", model.Borne: "borne", model.Held: "held", model.Stuck: "stuck",
	model.Fixed: "fixed", model.Driven: "driven", model.Hidden: "hidden", model.Unexplained: "unexplained",
}

// ReadingAt returns what the story says of an object in a frame. It is nil where the object is absent, and under a given model.
func (o *Observation) ReadingAt(object, frame int) *Reading {
	stretch := o.story.Roles[object].At(frame)
	if stretch == nil {
		return nil
	}
	r := &Reading{
		State: o.account(stretch.State), Close: stretch.Doubtful, Unknown: o.SupportUnknown(object, frame),
		Inferred: !o.story.Things[object].Seen.Contains(frame), OnUndrawn: o.story.OnUndrawn(object).Contains(frame),
	}
	if !math.IsInf(stretch.Margin, 1) {
		r.RunnerUp, r.Margin = new(o.account(stretch.RunnerUp)), new(math.Round(100*stretch.Margin)/100)
	}
	return r
}

func (o *Observation) account(s model.State) Account {
	if s.InHand() || s.Kind == model.Stuck {
		return Account{kindNames[s.Kind], o.nameOf(s.Partner)}
	}
	return Account{Kind: kindNames[s.Kind]}
}

// SupportUnknown reports whether the timeline leaves open if an object is supported in a frame.
func (o *Observation) SupportUnknown(object, frame int) bool {
	return slices.ContainsFunc(o.UnknownFacts(timeline.Supported), func(f Fact) bool { return f.A == object && f.Contains(frame) })
}
