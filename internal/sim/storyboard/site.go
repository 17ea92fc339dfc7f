package storyboard

import "fmt"

// Site is a thing, an agent or a step, as a message names it.
type Site struct {
	Name string
	// Line is where it is written, or 0 if that is not known.
	Line int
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
