// Package corrections reads, edits, writes and applies NAME.corrections.json, a user's word on the clip beside it.
//
// [Load] is all that a command needs. A caller that holds the bytes itself takes these steps:
//
//	f, warnings, err := corrections.Parse(path, data)           // or f := new(corrections.File)
//	m, _, err := trace.Loader{Overrides: f.Settings(flags)}.Read(ctx, r, name)
//	corrected, err := f.Apply(ctx, m, flags)                     // m is not changed, and serves until the settings do
//	analysis, err := abigail.Perceive(ctx, corrected, options)   // which refuses what the picture contradicts
//	data = f.Encode()                                            // to be saved at corrections.PathFor(clip)
//
// # Naming, joining and splitting
//
// All three are [File.Group], which makes some segments one object of some name. The objects that it is given are
// those of the analysis that the user is looking at.
//
//	f.Group("cup", cup.Segments, analysis.Objects)                                 // rename
//	f.Group("table", slices.Concat(top.Segments, legs.Segments), analysis.Objects) // join
//	f.Group("lid", []int{4, 5}, analysis.Objects)                                  // split: the rest keeps its name
//
// Every other object keeps its name, also one such as object-3 that perception gave it, and what the file or the movie says
// of an object that was renamed or joined goes with it. So any name in an analysis can be used in the next correction.
//
// [File.SetAgent], [File.SetFixed], [File.Declare] and [File.Withdraw] make the other corrections. The fields of a [File] may also be set directly.
package corrections
