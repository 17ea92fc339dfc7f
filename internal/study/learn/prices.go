package learn

import "slices"

// Prices say how much likelier a plain definition is than an intricate one, before any clip is seen. Their unit is
// the clip: a condition is worth its price if it puts that share of one clip right.
const (
	// Verbs are mostly told apart by force, then by motion and the manner of force, and seldom by what a thing looks like.
	forcePrice  = 0.1
	motionPrice = 0.13
	detailPrice = 0.18
	lookPrice   = 0.3
	// indirectionPrice is added for each way in which a condition looks beyond its roles and its moment.
	indirectionPrice = 0.05
	// agentlessPrice is for leaving out the agent. A verb with none is rarer than one whose agent goes unnoticed in a few clips.
	agentlessPrice = 0.1
	// rolePrice is for a third role, and statePrice for having no change, which few verbs do without.
	rolePrice  = 0.05
	statePrice = 0.2
	// clausePrice is for a second sense, or an exception.
	clausePrice = 0.3
	// lengthPrice makes the third condition beside a change dearer, and each further one more so: long conjunctions fit any clips.
	lengthPrice = 0.15
	// tersePrice is added to each condition of a first sense, lest it grow to take in the clips of a second.
	tersePrice = 0.8
	// fewestPrice is added to each condition where the fewest are asked for. It outweighs the difference between one condition and another.
	fewestPrice = 0.3
)

var (
	motionPredicates = []string{"moving", "rising", "descending", "collides", "propels", "grips", "rests-on", "upheld"}
	lookPredicates   = []string{"tagged", "closed", "round", "dwarfs", "upright", "lying", "upside-down", "part-of", "hand"}
)

func (t terms) price(c condition) float64 {
	price := detailPrice
	switch predicate := t.literals[c.literal].predicate; {
	case slices.Contains(basicPredicates, predicate):
		price = forcePrice
	case slices.Contains(motionPredicates, predicate):
		price = motionPrice
	case slices.Contains(lookPredicates, predicate):
		price = lookPrice
	}
	return price + indirectionPrice*float64(t.indirection(c))
}
