// Package lp decides sparse homogeneous linear programs, and certifies each answer.
//
// A [Program] has unknowns x, a cost c and rows a, each demanding a·x ≥ 0 or a·x = 0. It asks
// whether some x meets every row with c·x < 0. By Farkas's lemma, exactly one of these exists:
//
//   - a direction x that meets every row and lowers the cost;
//   - multipliers y, none negative on an inequality, with Σ y·a = c. The program is then balanced.
//
// Either is a certificate. [Program.Check] verifies one by plain arithmetic, and [Decide] believes
// no [Solver] without it.
//
// Every row passes through the origin, where a simplex method stalls. The [Embedded] solver
// minimises |Σ y·a − c| instead (Lawson and Hanson, Solving Least Squares Problems, chapter 23).
// The residual is zero, or it is the point nearest to −c that meets every row. Small programs go to their
// active-set method, in which that norm falls at every step, which is the rule against cycling. Large ones
// go to an augmented Lagrangian method with sparse Cholesky factors. Each method stands in for the other.
//
// Slices in a Program or a [Solution] are reused by the next call that is given the same value.
// Indices out of range are mistakes in the caller, and panic.
package lp
