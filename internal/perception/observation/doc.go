// Package observation finds the layer and joint models that best explain a movie, and the support,
// contact and attachment that follow from them.
//
// It works on the objects and cleaned geometry of package objects, in three stages. Evidence says what
// could be so: which things touch without crossing, which hands keep their place on a thing, who moves
// by itself. Choice takes the cheapest model under which all that is not seen to fall is supported.
// Relations are then read from the linear program under that model, never from the evidence.
//
// Objects are referred to by their index in the tracks, and the floor by [ontology.Floor].
// docs/perception.md describes the method for users.
package observation
