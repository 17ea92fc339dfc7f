// Package textgrid writes and reads Praat's TextGrid files.
package textgrid

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/internal/study/annotation"
)

// The classes of tier.
const (
	intervalClass = "IntervalTier"
	pointClass    = "TextTier"
)

// Encode returns a document in Praat's long text form. It must have a tier, and no tier may have overlaps.
func Encode(d *annotation.Document) []byte {
	var out bytes.Buffer
	end := timebase.Seconds(d.Duration)
	out.WriteString("File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n")
	fmt.Fprintf(&out, "xmin = 0\nxmax = %s\ntiers? <exists>\nsize = %d\nitem []:\n", end, len(d.Tiers))
	for i, tier := range d.Tiers {
		class, entries, annotations := intervalClass, "intervals", withoutGaps(tier.Annotations, d.Duration)
		if tier.Points {
			class, entries, annotations = pointClass, "points", tier.Annotations
		}
		fmt.Fprintf(&out, "    item [%d]:\n        class = %s\n        name = %s\n", i+1, quote(class), quote(tier.Name))
		fmt.Fprintf(&out, "        xmin = 0\n        xmax = %s\n        %s: size = %d\n", end, entries, len(annotations))
		for j, a := range annotations {
			fmt.Fprintf(&out, "        %s [%d]:\n", entries, j+1)
			if tier.Points {
				fmt.Fprintf(&out, "            number = %s\n            mark = %s\n", timebase.Seconds(a.Start), quote(a.Label))
				continue
			}
			fmt.Fprintf(&out, "            xmin = %s\n            xmax = %s\n", timebase.Seconds(a.Start), timebase.Seconds(a.End))
			fmt.Fprintf(&out, "            text = %s\n", quote(a.Label))
		}
	}
	return out.Bytes()
}

func quote(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

// withoutGaps fills the time between annotations with blank ones, as Praat expects.
func withoutGaps(annotations []annotation.Annotation, duration int64) []annotation.Annotation {
	var filled []annotation.Annotation
	var now int64
	for _, a := range annotations {
		if a.Start > now {
			filled = append(filled, annotation.Annotation{Start: now, End: a.Start})
		}
		filled = append(filled, a)
		now = a.End
	}
	if now < duration {
		filled = append(filled, annotation.Annotation{Start: now, End: duration})
	}
	return filled
}
