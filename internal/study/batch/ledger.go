package batch

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"
)

// digest is half a SHA-256, which is plenty to tell results apart and keeps a set of them small.
type digest [16]byte

func digestOf(parts ...string) digest {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return digest(sum[:])
}

// ledger pairs the hash of each output on record in a folder with one field of its record. It is sorted.
type ledger [][2]digest

func comparePairs(a, b [2]digest) int {
	return cmp.Or(bytes.Compare(a[0][:], b[0][:]), bytes.Compare(a[1][:], b[1][:]))
}

// knows reports whether an output is on record at all.
func (l ledger) knows(outputSum string) bool {
	output := digestOf(outputSum)
	i, _ := slices.BinarySearchFunc(l, [2]digest{output}, comparePairs)
	return i < len(l) && l[i][0] == output
}

// confirms reports whether an output is on record with that value of the field.
func (l ledger) confirms(outputSum, value string) bool {
	_, found := slices.BinarySearchFunc(l, [2]digest{digestOf(outputSum), digestOf(value)}, comparePairs)
	return found
}

// Origins knows which inputs the results in a folder were made from, as far as its manifests say.
type Origins struct {
	// Provenances has that of each manifest, in no particular order.
	Provenances []Provenance
	inputs      ledger
}

// ReadOrigins reads the manifests of a folder. It may have none.
func ReadOrigins(dir string) *Origins {
	var inputs ledger
	provenances := eachRecord(dir, func(_ string, r Record) {
		inputs = append(inputs, [2]digest{digestOf(r.OutputSHA256), digestOf(r.InputSHA256 + r.CorrectionsSHA256)})
	})
	slices.SortFunc(inputs, comparePairs)
	return &Origins{provenances, inputs}
}

// Empty reports whether nothing is on record.
func (o *Origins) Empty() bool { return len(o.inputs) == 0 }

// Knows reports whether a result is on record.
func (o *Origins) Knows(outputSum string) bool { return o.inputs.knows(outputSum) }

// Denies reports whether a result is on record as made from other input, or with other corrections.
func (o *Origins) Denies(outputSum, inputSum, correctionsSum string) bool {
	return o.inputs.knows(outputSum) && !o.inputs.confirms(outputSum, inputSum+correctionsSum)
}
