// Package plots makes up storyboards at random, for a labelled corpus of any size.
package plots

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/sim/stage"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/timeline"
)

// plot is a kind of clip.
type plot struct {
	name  string
	write func(*draft)
	// shows lists the verbs that each of its clips must have. A near miss shows none of those that it resembles.
	shows    string
	nearMiss bool
}

var repertoire = []plot{
	{name: "move", write: move, shows: "lift put-down"},
	{name: "carry", write: carry, shows: "lift put-down"},
	{name: "stack", write: stack, shows: "lift put-down"},
	{name: "unstack", write: unstack, shows: "lift put-down"},
	{name: "fill", write: fill, shows: "lift put-down"},
	{name: "tray", write: tray, shows: "lift put-down"},
	{name: "give", write: give, shows: "lift give put-down"},
	{name: "throw-away", write: throwAway, shows: "lift throw fall"},
	{name: "toss", write: toss, shows: "lift throw catch put-down"},
	{name: "pass", write: pass, shows: "lift throw catch"},
	{name: "dribble", write: dribble, shows: "throw bounce catch"},
	{name: "drop", write: dropToFloor, shows: "lift drop fall"},
	{name: "drop-back", write: dropBack, shows: "lift drop"},
	{name: "busy", write: busy, shows: "lift drop put-down"},
	{name: "push", write: push, shows: "push"},
	{name: "push-off", write: pushOff, shows: "push fall"},
	{name: "hit", write: hit, shows: "hit fall"},
	{name: "no-agent", write: noAgent, shows: "fall bounce", nearMiss: true},
	{name: "touch", write: touch, nearMiss: true},
	{name: "mime", write: mime, nearMiss: true},
	{name: "drag", write: drag, nearMiss: true},
	{name: "hold", write: hold, shows: "lift", nearMiss: true},
}

// Options are what all the clips of a corpus share.
type Options struct {
	Seed uint64
	// FPS, Jitter and Missing are as in a storyboard.
	FPS, Jitter, Missing float64
}

// attempts bounds how often a plot is drawn again because its layout cannot be played, or does not show its verbs.
const attempts = 200

// Make returns the clip of a corpus that has an index, from 0, and its storyboard. Clips are independent of each other.
// Every run of as many clips as there are plots has each plot once.
func Make(ctx context.Context, o Options, index int) (*stage.Clip, *storyboard.Storyboard, error) {
	p := o.plot(index)
	random := rand.New(rand.NewPCG(o.Seed, uint64(index)))
	var err error
	for range attempts {
		board := p.draw(random)
		board.Name = o.Name(index)
		board.FPS, board.Jitter, board.Missing = &o.FPS, o.Jitter, o.Missing
		if o.Jitter > 0 || o.Missing > 0 {
			board.Tags = append(board.Tags, "noisy")
		}
		var clip *stage.Clip
		if clip, err = stage.Play(ctx, board); err == nil {
			err = p.check(clip)
		}
		if err == nil || ctx.Err() != nil {
			return clip, board, ctx.Err()
		}
	}
	return nil, nil, fmt.Errorf("clip %d: no layout of %q worked in %d attempts; the last: %w", index+1, p.name, attempts, err)
}

// Name returns the name of the clip that [Make] makes.
func (o Options) Name(index int) string { return fmt.Sprintf("%05d-%s", index+1, o.plot(index).name) }

func (o Options) plot(index int) plot {
	round := rand.New(rand.NewPCG(o.Seed, ^uint64(index/len(repertoire))))
	return repertoire[round.Perm(len(repertoire))[index%len(repertoire)]]
}

func (p plot) draw(random *rand.Rand) *storyboard.Storyboard {
	d := &draft{Rand: random, Storyboard: storyboard.Storyboard{
		Format: storyboard.Format, Tags: []string{p.name}, Anonymous: true, Seed: uint64(random.Uint32()),
	}}
	if p.nearMiss {
		d.Tags = append(d.Tags, "near-miss")
	}
	p.write(d)
	d.clutter()
	if d.chance(0.5) {
		d.mirror()
	}
	return &d.Storyboard
}

func (p plot) check(clip *stage.Clip) error {
	if clip.Improvised {
		return errors.New("it cannot be played as it is laid out")
	}
	for verb := range strings.FieldsSeq(p.shows) {
		if !slices.ContainsFunc(clip.Labels.Events, func(e timeline.LabelledEvent) bool { return e.Verb == verb }) {
			return fmt.Errorf("it shows no %s", verb)
		}
	}
	return nil
}
