package events

import (
	"math/bits"
	"slices"

	"github.com/abigail/abigail/internal/language/syntax"
)

// maxVariables bounds the parameters and "exists" variables that are in scope at once.
const maxVariables = 12

// value is what a variable stands for: an entity's index, or one of the following.
type value int32

const (
	unbound   value = Free
	noGround  value = -2 // "ground" in a movie without a floor
	firstWord value = -3 // words count down from here
)

// binding holds the values of a definition's variables, by slot.
type binding [maxVariables]value

// blankBinding has no variable bound. It is only ever copied.
var blankBinding = binding(slices.Repeat([]value{unbound}, maxVariables))

// slots is a set of variables.
type slots uint16

func (s slots) has(slot int) bool { return s&(1<<slot) != 0 }

func (b *binding) bound() (s slots) {
	for slot, v := range b {
		if v != unbound {
			s |= 1 << slot
		}
	}
	return s
}

// only returns b with all other variables unbound.
func (b *binding) only(keep slots) binding {
	kept := blankBinding
	for ; keep != 0; keep &= keep - 1 {
		slot := bits.TrailingZeros16(uint16(keep))
		kept[slot] = b[slot]
	}
	return kept
}

// argument is a variable's slot, theGround, or a word's value.
type argument int32

const theGround argument = -1

func (a argument) variable() bool { return a >= 0 }

// variable is a parameter, or a variable of "exists".
type variable struct {
	name string
	slot int
	// kinds is what it ranges over. It takes in the ground only once it is used where the ground can stand.
	kinds Sort
	// declared marks a variable whose kinds were written out.
	declared bool
	// asEntity and asWord record how it is used. words lists what it can be as a word; nil allows any.
	asEntity, asWord bool
	words            []string
}

// keyRank orders the claims of a formula's parts to supply its key.
type keyRank uint8

const (
	noKey        keyRank = iota
	impliedKey           // a sequence's last phase, or what happens "sometime"
	inheritedKey         // the key of a definition that is called
	writtenKey
)

// node is a checked formula. Nodes do not change once they are made.
type node struct {
	op       syntax.Op
	source   *syntax.Expr
	operands []*node
	args     []argument
	// A call has either a callee, or the index of a predicate.
	callee    *definition
	predicate int
	variable  *variable // of "exists"

	// state marks a formula that is true or false frame by frame.
	state bool
	// measures marks one in which a quantity is compared, perhaps through calls.
	measures bool
	// free is the variables that it mentions, and binds those for which its predicates can propose values.
	free, binds slots
	// needs lists the calls, alternatives and quantifiers that must each hold at some time for the formula to hold.
	needs []*node
	// cost is the index of the first predicate that it could be bound by.
	cost int
	key  keyRank
	// keyOperand supplies the key of a conjunction or a sequence.
	keyOperand int
	// size and depth measure the formula with all calls written out.
	size, depth int
}

// definition is a checked "verb" or "define".
type definition struct {
	*syntax.Definition
	params []*variable
	body   *node
	calls  []*definition
	// order counts the definitions that were read before it, and replaced is the one whose place it took.
	order    int
	replaced *definition
	// weakened marks a copy whose body lacks some conditions, for judging a miss.
	weakened bool
}

// newNode completes a node from its operator and operands.
func newNode(n node) *node {
	n.size, n.depth, n.state = 1, 1, true
	n.measures = n.compares()
	for _, operand := range n.inner() {
		n.size, n.depth = n.size+operand.size, max(n.depth, operand.depth+1)
		n.state, n.measures = n.state && operand.state, n.measures || operand.measures
	}
	switch n.op {
	case syntax.Call, syntax.Equal, syntax.True, syntax.Not, syntax.And, syntax.Or, syntax.Exists:
	default:
		n.state = false
	}
	n.findVariables()
	n.findKey()
	return &n
}

// inner returns the operands, or for a call the body of the definition.
func (n *node) inner() []*node {
	if n.callee != nil {
		return []*node{n.callee.body}
	}
	return n.operands
}

func (n *node) findVariables() {
	for i, arg := range n.args {
		if !arg.variable() {
			continue
		}
		n.free |= 1 << arg
		if n.op == syntax.Call && (n.callee == nil || n.callee.body.binds.has(i)) {
			n.binds |= 1 << arg
		}
	}
	for _, operand := range n.operands {
		n.free |= operand.free
	}
	n.cost = n.predicate
	switch n.op {
	case syntax.Not, syntax.Optional, syntax.Equal, syntax.True, syntax.Gap:
	case syntax.Call, syntax.Or, syntax.Exists:
		for _, operand := range n.inner() {
			n.cost = max(n.cost, operand.cost)
		}
		if n.op != syntax.Call {
			if n.variable != nil {
				n.free &^= 1 << n.variable.slot
			}
			n.binds = n.free
			for _, operand := range n.operands {
				n.binds &= operand.binds
			}
		}
		n.needs = []*node{n}
	default:
		for _, operand := range n.operands {
			n.binds |= operand.binds
			n.needs = append(n.needs, operand.needs...)
		}
		n.needs = slices.DeleteFunc(n.needs, func(need *node) bool { return need.binds == 0 })
		if slices.SortStableFunc(n.needs, func(a, b *node) int { return a.cost - b.cost }); len(n.needs) > 0 {
			n.cost = n.needs[0].cost
		}
	}
}

func (n *node) findKey() {
	switch {
	case n.state, n.op == syntax.Not, n.op == syntax.Optional:
	case n.op == syntax.Key:
		n.key = writtenKey
	case n.op == syntax.Call:
		if n.key = min(n.callee.body.key, inheritedKey); n.callee.Verb {
			n.key = inheritedKey
		}
	case n.op == syntax.Allen:
		n.key = n.operands[0].key
	default:
		least := noKey
		if n.op == syntax.Sequence || n.op == syntax.Sometime {
			least = impliedKey
		}
		for i, operand := range n.operands {
			if rank := max(operand.key, least); rank >= n.key && !operand.mayBeEmpty() {
				n.key, n.keyOperand = rank, i
			}
		}
	}
}

func (n *node) mayBeEmpty() bool { return n.op == syntax.Optional || n.op == syntax.Gap }

// passesKey reports whether a "key" leaves the choice of frame to a definition that its phase calls.
func (n *node) passesKey() bool { return n.source.Name == "" && n.operands[0].key == inheritedKey }
