// Package corpus finds labelled movies and compares what was perceived in them with their labels.
//
// A corpus is a folder of movies, NAME.json or NAME.json.gz, or of videos, each with its labels beside it in
// NAME.labels.json. [Find] lists them and [Compare] scores one. Frames count from 0, and a span
// includes both its ends. No function here changes its arguments.
package corpus
