package output

import (
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
)

// Spare refuses, before any work is done, an output that is one of the inputs or holds somebody's work.
func Spare(out string, inputs ...string) error {
	corrects := func(input string) bool { return atomicfile.Replaces(out, clips.CorrectionsBeside(input)) }
	if ReplacesAny(out, inputs) || strings.HasSuffix(out, clips.CorrectionsSuffix) && slices.ContainsFunc(inputs, corrects) {
		return ErrIsInput(out)
	}
	if IsStdout(out) {
		return nil
	}
	return atomicfile.Check(out)
}

// ErrIsInput refuses an output that is also an input.
func ErrIsInput(out string) error {
	return usage.Errorf("%s is an input, and would be overwritten; choose another name for the output", out)
}

// ReplacesAny reports whether writing to out would destroy one of the other files.
func ReplacesAny(out string, others []string) bool {
	return out != "" && out != "-" && slices.ContainsFunc(others, func(other string) bool { return atomicfile.Replaces(out, other) })
}

// Check is [Spare] for several outputs, of which none may replace another.
func Check(inputs []string, outputs ...string) error {
	for i, out := range outputs {
		if err := Spare(out, inputs...); err != nil {
			return err
		}
		if ReplacesAny(out, outputs[:i]) {
			return usage.Errorf("%s is named for two outputs", out)
		}
	}
	return nil
}
