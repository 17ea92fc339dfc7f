package importer

import (
	"slices"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/sheet"
)

// narrowOptions are the options that only some inputs have a use for.
var narrowOptions = []struct {
	key   string
	given func(Options) bool
	fits  func(*input) bool
}{
	{"task", func(o Options) bool { return o.Task != "" }, isFormat(formatCVAT)},
	{"plane", func(o Options) bool { return o.Plane != "" }, isFormat(formatBVH)},
	{"up", func(o Options) bool { return o.Up != "" }, isFormat(formatBVH)},
	{"include", func(o Options) bool { return o.Include != nil }, isFormat(formatSVG)},
	{"exclude", func(o Options) bool { return o.Exclude != nil }, isFormat(formatSVG)},
	{"picture", func(o Options) bool { return o.Picture != [2]float64{} }, isFormat(formatOpenPose, formatYOLO, string(sheet.Keypoints), string(sheet.Boxes))},
	{"classes", func(o Options) bool { return o.Classes != nil }, isFormat(formatYOLO, string(sheet.Boxes))},
	{"skeleton", func(o Options) bool { return o.Skeleton != "" }, func(in *input) bool { return in.recording != nil }},
	{"min_confidence", func(o Options) bool { return o.MinConfidence != nil }, func(in *input) bool {
		return in.recording != nil || isFormat(string(sheet.Segments), string(sheet.Boxes), formatYOLO)(in)
	}},
}

func isFormat(formats ...string) func(*input) bool {
	return func(in *input) bool { return slices.Contains(formats, in.Format) }
}

// reportUnusedOptions warns of each option that is given where it does nothing.
func reportUnusedOptions(m Mapping, inputs []*input, notes *drawing.Drawing) {
	for _, option := range narrowOptions {
		if option.given(m.Options) && !slices.ContainsFunc(inputs, option.fits) {
			notes.Warnf("%q is ignored, since no input is of a format that has a use for it", option.key)
		}
		for i, in := range inputs {
			if option.given(m.Inputs[i].Options) && !option.fits(in) {
				in.drawing.Warnf("%q is ignored, since the format %s has no use for it", option.key, in.Format)
			}
		}
	}
}
