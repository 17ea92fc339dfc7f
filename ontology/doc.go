// Package ontology decides whether one frame is stable, and what holds what in it.
//
// Segments keep their length, fall unless held, and pass neither through the floor nor through
// a segment on their own layer. Joints tie them together. An [Engine] turns a [Scene] into the rows
// of a linear program over velocities, and package lp returns either the forces that balance every
// weight or a motion that lowers the centre of mass. docs/method/axioms.md states each row.
//
// Coordinates have y up, in any unit. A segment's mass is its length unless the scene gives masses, and gravity is 1,
// so a force is measured as a mass is. Segments and objects are named by their indices in the scene.
// The Engine never changes a scene, nor reads it after the call, and the slices that it returns are the caller's.
// No answer depends on scale, on a sideways shift, on mirroring, or on the order of segments or endpoints,
// except the way in which a corner slips off a corner where both ways are equally good.
package ontology
