package envision

// kinds is a set of kinds of force on one body: F is a spring or an external force, M a motion-constrained
// contact and C a compliant one; p and n are the direction; A, S and R are the interface motion.
type kinds uint16

const (
	mpA kinds = 1 << iota
	mpS
	mpR
	mnA
	mnS
	mnR
	cpA
	cpS
	cpR
	cnA
	cnS
	cnR
	fp
	fn

	anyA = mpA | mnA | cpA | cnA
)

// contactKind classifies a contact force by its type, its direction and its interface motion (+ for advancing).
func contactKind(constrained bool, direction, advance sign) kinds {
	const toNegative, toCompliant = 3, 6 // how far on those kinds are in the list
	kind := bySign(advance, mpR, mpS, mpA)
	if direction < 0 {
		kind <<= toNegative
	}
	if !constrained {
		kind <<= toCompliant
	}
	return kind
}

// rule is a row of the table of motions: it needs a force from each set in needs, and none from bars.
type rule struct {
	row    int
	needs  [2]kinds
	bars   kinds
	motion sign
}

// The rows that name no motion, because the inputs are incompatible.
const (
	rowHeadOn          = 1 // M+A and M-A
	rowBlockedPositive = 2 // M+A and M-S
	rowBlockedNegative = 4 // M-A and M+S
)

// The rows whose motion holds only if the advance does not outrun the retreat.
const (
	rowChasesPositive = 3
	rowChasesNegative = 5
)

// table has the paper's numbering. Row 16 is not the paper's: forces that oppose each other may balance.
var table = [...]rule{
	{rowChasesPositive, [2]kinds{mpA, mnR}, mnA | mnS, +1},
	{rowChasesNegative, [2]kinds{mnA, mpR}, mpA | mpS, -1},
	{6, [2]kinds{mpS, mnS}, anyA, 0},
	{7, [2]kinds{mpA}, mnA | mnS | mnR, +1},
	{8, [2]kinds{mnA}, mpA | mpS | mpR, -1},
	{9, [2]kinds{fp}, mpA | mnA | mnS, +1},
	{10, [2]kinds{cpA}, mpA | mnA | mnS, +1},
	{11, [2]kinds{fn}, mpA | mnA | mpS, -1},
	{12, [2]kinds{cnA}, mpA | mnA | mpS, -1},
	{13, [2]kinds{mpS}, anyA | mnS | fp | cpS, 0},
	{14, [2]kinds{mnS}, anyA | mpS | fn | cnS, 0},
	{15, [2]kinds{}, anyA | fp | fn | cpS | cnS, 0},
	{16, [2]kinds{fp | cpS, fn | cnS}, anyA, 0},
}

// lookUp returns the first row that allows a motion, or 0 if none does. The forces in certain are
// known to act; those in possible, which includes them, may.
func lookUp(motion sign, certain, possible kinds) int {
	has := func(needed kinds) bool { return needed == 0 || needed&possible != 0 }
	for _, r := range table {
		if r.motion == motion && r.bars&certain == 0 && has(r.needs[0]) && has(r.needs[1]) {
			return r.row
		}
	}
	return 0
}
