package choose

import "math"

// priceList is all that a story can pay for. A running cost is paid for each tenth of a second, and any other price once.
// The unit is a tenth of a second in a state whose evidence is two standard deviations off.
type priceList struct {
	// Running costs. What is borne pays none: it needs nothing that the picture does not show.

	// surface is the cost of a surface that is not drawn, or of a fastening, once the thing has been seen to need it.
	surface float64
	// allowance is that of more friction or a wider tolerance.
	allowance float64
	// hidden is that of a support that is out of view.
	hidden float64
	// held is above surface, so that a hand holds only what nothing else bears.
	held float64
	// limb is added where the holding is done by no tip: most limbs that cross a thing in the picture pass behind it.
	limb float64
	// lostHand is added for each second since a holding hand was seen, and goneHand if it was then leaving the thing or the picture.
	lostHand, goneHand float64
	// stray is the most that a hold costs while the thing does not fall, since a tracker may have misplaced the hand.
	stray float64
	// coincidence is added to a flight while a hand keeps its place on the thing all the same.
	coincidence float64
	// stillness counts against a hand while a tracker's box does not move at all. No real hand keeps that up for seconds.
	stillness float64
	// free is just above held, so that a hold lasts for as long as it fits.
	free float64
	// riding is paid for going along with something that moves, where the linear program cannot be asked. That explains less than a hand does.
	riding float64
	// unneeded is the cost of a hold up to which no surface or fastening is looked for in its place. It allows for a hand that is drawn well clear.
	unneeded float64
	// driven is paid by an agent while it moves, since an agent fits any path and so predicts none.
	driven float64
	// unexplained is the most that any frame costs.
	unexplained float64
	// violation is the exception: the cost of going unexplained against a declaration, which is worse than all else that could be assumed.
	violation float64

	// Prices of beginning or ending a state. They outweigh a graze, a tap or a hand that strays for a moment.

	change, fastening, granting float64
	// handover is added where a hold passes straight from one agent to another, and release where it ends in flight or ends one.
	handover, release float64
	// rebound is paid by a hold for each rebound from a surface that the hand does not share.
	rebound float64
	// launch is added where a flight begins or ends in what is unexplained.
	launch float64
	// midRest is added where a surface, a fastening or an allowance would come or go while the thing keeps still.
	midRest float64
	// smallFixture is added to fix a thing that never moves, in full for a tiny one and not at all for the largest around:
	// a wall is fixed before a stick is welded to it.
	smallFixture float64
	// weld is added for a fastening that does not turn, which assumes more than one that does.
	weld float64

	// What must be saved before something unseen is assumed.

	newSurface, newPivot, newWeld, agency float64
	// selfStart is paid by a thing that is no agent for each time that it sets off undisturbed.
	selfStart float64

	// touch is the price of two things being on one layer. Each tenth of a second within the tolerance earns nearby of it
	// back, and each in which they also keep their place on each other earns together. A change of path pays for all of it.
	touch, nearby, together float64

	// worstMisfit and worstGap are the most that a frame's motion, and a hand's distance, can count against a state:
	// trackers err grossly now and then, and some hands are drawn well clear.
	worstMisfit, worstGap float64
	// closeCall is the margin over the runner-up below which a state is not asserted.
	closeCall float64
}

var prices = priceList{
	surface:     0.1,
	allowance:   0.02,
	hidden:      0.4,
	held:        0.5,
	limb:        0.4,
	lostHand:    1.5,
	goneHand:    12,
	stray:       3.8,
	coincidence: 1.5,
	stillness:   0.08,
	rebound:     5,
	free:        0.6,
	riding:      0.8,
	unneeded:    2.7,
	driven:      1.4,
	unexplained: 3.5,
	violation:   1e4,

	change:       1,
	handover:     2,
	release:      1,
	launch:       4,
	fastening:    2,
	granting:     0.2,
	midRest:      20,
	smallFixture: 10,
	weld:         0.3,

	newSurface: 3,
	newPivot:   12,
	newWeld:    25,
	agency:     5,
	selfStart:  10,

	touch:    1,
	nearby:   0.4,
	together: 1,

	worstMisfit: 6,
	worstGap:    2,
	closeCall:   0.5,
}

// costTime is the time, in seconds, for which a running cost is paid.
const costTime = 0.1

// never is the cost of what cannot be.
var never = math.Inf(1)

// misfit returns the cost for evidence that is so many standard deviations off. One is usual and costs nothing.
// Beyond that it grows as a square, and levels off toward worst.
func misfit(sigmas, worst float64) float64 {
	const steepness = 1.2 // so that two standard deviations cost exactly 1 under worstMisfit
	excess := max(0, sigmas-1)
	square := steepness * excess * excess
	return worst * square / (square + worst)
}
