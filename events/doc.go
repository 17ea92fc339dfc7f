// Package events is the event language: verbs defined as formulas over predicates, and a matcher that finds them.
//
// [Parse] turns source text into a [Lexicon], which finds events in a [Source] and explains them. The package
// sees no geometry, only the frames in which each predicate is true, false or unknown. docs/reference/language.md
// describes the language.
//
// Frames count from 0, and a span includes both its ends. A formula's truth is held as a few spanning
// intervals and not interval by interval, so the cost of matching follows the number of changes in a movie.
// Results depend only on the lexicon and the source, and belong to the caller.
package events
