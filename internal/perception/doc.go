// Package perception holds the tests that go through all the stages of perception, from a movie to its events.
// The stages are the packages below it, and package observation runs them in turn.
package perception
