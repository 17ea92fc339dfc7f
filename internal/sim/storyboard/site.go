package storyboard

import (
	"fmt"

	"github.com/abigail/abigail/internal/base/jsonscan"
)

// Site is a thing, an agent or a step, as a message names it.
type Site struct {
	Name string
	// Line is where it is written, or 0 if that is not known.
	Line int
}

// setLines gives each thing, agent and step its line in what the storyboard was decoded from.
func (b *Storyboard) setLines(written jsonscan.Value) {
	for i, thing := range written.Member("things").Items {
		b.Things[i].Line = thing.Line
	}
	for i, agent := range written.Member("agents").Items {
		b.Agents[i].Line = agent.Line
	}
	setStepLines(b.Steps, written.Member("steps"))
}

func setStepLines(steps []Step, written jsonscan.Value) {
	for i, step := range written.Items {
		steps[i].Line = step.Line
		for j, track := range step.Member("tracks").Items {
			setStepLines(steps[i].Tracks[j], track)
		}
	}
}

// Site returns the site of the thing at an index.
func (t Thing) Site(index int) Site {
	return Site{fmt.Sprintf("thing %d (%q)", index+1, t.Name), t.Line}
}

// Site returns the site of the agent at an index.
func (a Agent) Site(index int) Site {
	return Site{fmt.Sprintf("agent %d (%q)", index+1, a.Name), a.Line}
}

// Step returns the site of the step at an index of a track. The zero Site stands for the storyboard's own steps.
func (p Site) Step(index int, step Step) Site {
	if p.Name != "" {
		p.Name += ", "
	}
	return Site{fmt.Sprintf("%sstep %d (%s)", p.Name, index+1, step.Do), step.Line}
}

// Track returns the site of a track of a "together" step.
func (p Site) Track(index int) Site {
	return Site{fmt.Sprintf("%s, track %d", p.Name, index+1), p.Line}
}

// Fault lays an error at the site.
func (p Site) Fault(err error) *Fault { return &Fault{p, err} }

// Fault is what is wrong at one site of a storyboard.
type Fault struct {
	Site
	Err error
}

func (f *Fault) Error() string { return f.Name + ": " + f.Err.Error() }
