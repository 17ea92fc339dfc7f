// Package abigail watches line-drawing movies and says what happened.
//
// [Observe] finds a movie's objects, and the layer and joint models under which whatever is not seen to fall is
// stable. Support, contact and attachment follow from a linear program over those models. [Match] then finds the
// verbs of a lexicon in those relations. [Perceive] does both.
//
// Frames count from 0, and a span includes both of its ends. Units of length are free: no result depends on scale,
// on mirroring, on a sideways shift, or on the order of segments or of their endpoints. The same input gives the same result.
//
// [Load] opens a movie or a video. Package movie reads and writes movies, and package timeline holds the results.
package abigail
