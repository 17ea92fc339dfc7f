// Package geom is the plane geometry that the rest of the project shares: convex hulls, nearest points,
// crossings, the test for a point in a polygon, and a tree of boxes. It builds on the points, segments and boxes of package movie.
package geom
