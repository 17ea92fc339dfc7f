package events

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Hash identifies the verbs and their definitions. It does not depend on comments, layout, file names,
// the order of definitions, the names of helpers and variables, or helpers that no verb calls.
func (l *Lexicon) Hash() string { return l.hash() }

// hashBytes is how much of a SHA-256 sum is kept: enough to tell lexicons apart, and short enough to quote.
const hashBytes = 8

func (l *Lexicon) computeHash() string {
	sums := map[*definition][sha256.Size]byte{}
	lines := make([]string, len(l.verbs))
	for i, v := range l.verbs {
		lines[i] = fmt.Sprintf("%q %q %x", v.Name, v.roleNames(), l.sum(v.definition, sums))
	}
	slices.Sort(lines)
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:hashBytes])
}

func (l *Lexicon) sum(d *definition, sums map[*definition][sha256.Size]byte) [sha256.Size]byte {
	if _, done := sums[d]; !done {
		sums[d] = sha256.Sum256(l.appendMeaning(nil, d.body, sums))
	}
	return sums[d]
}

func (l *Lexicon) appendMeaning(out []byte, n *node, sums map[*definition][sha256.Size]byte) []byte {
	out = append(out, '(', byte(n.op))
	switch {
	case n.callee != nil:
		sum := l.sum(n.callee, sums)
		out = append(append(out, sum[:]...), byte(n.key))
	case n.op == n.source.Op: // and not an operator that was only implied
		out = append(out, n.source.Name...)
		for _, bound := range n.source.Bounds {
			out = fmt.Append(out, bound)
		}
	}
	for _, arg := range n.args {
		if value(arg) <= firstWord {
			out = fmt.Appendf(out, "%q", l.word(value(arg)))
		} else {
			out = append(out, ' ', byte(arg))
		}
	}
	for _, operand := range n.operands {
		out = l.appendMeaning(out, operand, sums)
	}
	return append(out, ')')
}
