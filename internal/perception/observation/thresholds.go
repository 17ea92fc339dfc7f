package observation

// Times, in seconds.
const (
	// gripTime is how long a hand must keep its place on a thing to count as holding it. A thing
	// that is let go falls 5 cm in this time, which shows in any usable movie.
	gripTime = 0.1
	// impactTime is the step over which a change of velocity is measured. Collisions are shorter.
	impactTime = 1.0 / 30
	// restTime is how long a thing must stay put before that needs explaining. A thing that has
	// just lost its balance takes about this long to move visibly.
	restTime = 0.25
	// hoverTime outlasts the top of a flight: a thrown thing rises and falls 19 cm within it.
	hoverTime = 0.4
	// fixtureTime is how long a thing must stay put, with no other explanation, before it is
	// taken to be stuck on. A rolling polygon can linger on a corner for less than this.
	fixtureTime = 1.0
	// surveyTime is the step at which the program is solved while things move but their contacts
	// stay the same. Where two answers differ, the frame of the change is found by bisection.
	surveyTime = 0.2
)

// Distances, in multiples of the movie's tolerance.
const (
	// partingGap is how far two things that touch must part before they count as apart, so
	// that a gap near the tolerance does not flicker. Sinking in further than this is crossing.
	partingGap = 1.5
	// settledGap is the rise above its resting height at which a thing has left a surface.
	settledGap = 1.0 / 3
	// gripGap is how far outside an outline a holding hand may end: a hand has thickness, and its line has none.
	gripGap = 2
	// strayGap is how far a holding hand may stray for a moment. Nothing further apart is recorded.
	strayGap = 4
	// slack widens the tolerance for a thing that is seen at rest but just misses its support.
	slack = 3
)

// Ratios.
const (
	// graspShare is the part of its own size by which a thing may be clear of a hand that holds it, however fine
	// the tolerance: a held thing lags in a swing, and fingers are drawn only roughly on it.
	graspShare = 0.08
	// gripSlip is how far a hand may slip on a thing, per unit that the two travel together.
	gripSlip = 0.3
	// straySlip is the same for a hand that strays between two stretches of a firm grip.
	straySlip = 0.5
	// flightMisfit is the part of its sag by which a flight may differ from a parabola, through drag and uneven frame times.
	flightMisfit = 0.15
	// creep is the speed, in a thing's own sizes a second, below which it is not moving.
	creep = 0.05
	// hoverBand is the part of its own size by which a hovering thing may rise and sink.
	hoverBand = 0.05
	// departure is the part of its own size that a thing must go to have left its place. One that turns by as many
	// radians on the way is rolling or toppling.
	departure = 0.2
	// impactShare is the least part of its speed that a collision changes.
	impactShare = 0.3
	// noiseBound is the number of standard deviations beyond which a measurement is not noise.
	noiseBound = 4
)

// Coulomb coefficients.
const (
	// DefaultFriction is that of smooth wood or plastic. Little is assumed, so that support is not owed to it lightly.
	DefaultFriction = 0.25
	// roughFriction is that of rubber or stone, for a thing that is seen at rest where it would otherwise slip.
	roughFriction = 0.7
)
