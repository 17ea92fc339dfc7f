package annotation

import "fmt"

// Limits on a coder's file, which bound the memory that reading it takes.
const (
	MaxAnnotations = 1_000_000
	MaxTiers       = 100_000
)

// CheckSize refuses counts that are past the limits.
func CheckSize(tiers, annotations int) error {
	switch {
	case tiers > MaxTiers:
		return fmt.Errorf("the file has more than the limit of %d tiers; split it", MaxTiers)
	case annotations > MaxAnnotations:
		return fmt.Errorf("the file has more than the limit of %d annotations; split it", MaxAnnotations)
	}
	return nil
}

// Builder fills a document from the rows of a table, which name their tiers and come in any order.
type Builder struct {
	*Document
	// index finds a tier by its file and its name.
	index       map[[2]string]int
	annotations int
}

// NewBuilder adds to a document that has no tiers yet.
func NewBuilder(d *Document) *Builder { return &Builder{Document: d, index: map[[2]string]int{}} }

// Add appends annotations to a tier, which it makes if need be, and returns the tier's index.
func (b *Builder) Add(file, name string, annotations ...Annotation) (int, error) {
	i, known := b.index[[2]string{file, name}]
	if !known {
		i = len(b.Tiers)
	}
	b.annotations += len(annotations)
	if err := CheckSize(i+1, b.annotations); err != nil {
		return 0, err
	}
	if !known {
		b.index[[2]string{file, name}] = i
		b.Tiers = append(b.Tiers, Tier{Name: name, File: file})
	}
	for _, a := range annotations {
		b.Tiers[i].Add(a)
		b.Duration = max(b.Duration, a.End)
	}
	return i, nil
}

// Finish puts every tier in order of time.
func (b *Builder) Finish() *Document {
	for i := range b.Tiers {
		b.Tiers[i].Sort()
	}
	return b.Document
}
