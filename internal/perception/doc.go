// Package perception holds the tests that go through all the stages of perception, from a movie to its events.
// The stages are the packages below it, and package observation runs them in turn. Package pipeline adds the matching of verbs.
package perception
