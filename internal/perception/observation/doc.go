// Package observation runs the stages of perception, and reads the relations from the story that they arrive at.
//
//	movie ─► camera ─► objects ─► evidence ─► choose ─► observation
//
// What is supported, and by what, is the linear program's answer under the story's model, frame by frame. Contact and
// attachment are read from that model. Grips, collisions and blows come from the evidence. Where the story is in doubt,
// or something is out of view, a relation is unknown.
//
// Objects are referred to by their index in the tracks, and the floor by [ontology.Floor].
// docs/method/perception.md describes the method for users.
package observation
