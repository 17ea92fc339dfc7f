package textgrid

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/internal/study/annotation"
)

const (
	resave = `open it in Praat and use "Save as text file"`
	// filler is the label that BORIS gives to every gap. In a tier that has a blank interval, it is a label like any other.
	filler = "null"
)

// Decode reads the long or the short text form. Blank intervals are gaps, and are left out.
func Decode(data []byte) (*annotation.Document, error) {
	if bytes.HasPrefix(data, []byte("ooBinaryFile")) {
		return nil, errors.New("this is a binary Praat file; " + resave)
	}
	d := &annotation.Document{}
	content, err := d.Decode(data)
	if err != nil {
		return nil, err
	}
	s := &scanner{rest: string(content), line: 1}
	switch _, fileType := s.next(); {
	case strings.HasPrefix(fileType, "Praat chronological"):
		return nil, errors.New("this is a chronological TextGrid; " + resave)
	case !strings.HasPrefix(fileType, "ooTextFile"):
		return nil, errors.New(`this is not a TextGrid: it does not start with File type = "ooTextFile"`)
	}
	if class := s.expect(text, "the object class"); class != "TextGrid" {
		s.failf("this Praat file holds a %q, not a TextGrid", class)
	}
	s.time("the start time")
	d.Duration = s.time("the end time")
	if s.expect(flag, "the flag after tiers?") == "<exists>" {
		readTiers(s, d)
	}
	if got, value := s.next(); got != end {
		s.failf("%q is left over after the last tier; a size in the file is too low", value)
	}
	if s.err != nil {
		return nil, s.err
	}
	return d, nil
}

// readTiers makes allowance for BORIS, which counts its subjects and not their tiers: an interval tier each, and perhaps a point tier of the same name.
func readTiers(s *scanner, d *annotation.Document) {
	count, isBORIS := s.count("the number of tiers"), false
	for read := 0; s.err == nil; read++ {
		next, class := s.peek()
		tierFollows := next == text && (class == pointClass || class == intervalClass)
		allRead, endsEarly := read >= count && !tierFollows, next == end && isBORIS
		if allRead || endsEarly {
			break
		}
		tier, hasFillers := readTier(s, d, read+1)
		isBORIS = isBORIS || hasFillers || read >= count
		if last := len(d.Tiers) - 1; isBORIS && tier.Points && last >= 0 && d.Tiers[last].Name == tier.Name {
			d.Tiers[last].Annotations = append(d.Tiers[last].Annotations, tier.Annotations...)
			d.Tiers[last].Sort()
		} else {
			d.Tiers = append(d.Tiers, tier)
		}
	}
	if isBORIS {
		for i := range d.Tiers {
			d.Tiers[i].Use = annotation.ForEvents
		}
	}
}

// readTier also reports whether the tier's gaps were filled as BORIS fills them.
func readTier(s *scanner, d *annotation.Document, place int) (tier annotation.Tier, hasFillers bool) {
	s.checkSize(place)
	which := fmt.Sprint("tier ", place)
	class := s.expect(text, "the class of "+which)
	if class != intervalClass && class != pointClass {
		s.failf("the class of %s is %q, not %s or %s", which, class, intervalClass, pointClass)
	}
	tier = annotation.Tier{Name: s.expect(text, "the name of "+which), Points: class == pointClass}
	s.time("the start of " + which)
	s.time("the end of " + which)
	aTime, aLabel, coded := "a time of "+which, "a label of "+which, ""
	count := s.count("the size of " + which)
	for i := 0; i < count && s.err == nil; i++ {
		a := annotation.Annotation{Start: s.time(aTime)}
		a.End = a.Start
		if !tier.Points {
			a.End = s.time(aTime)
		}
		if a.Label = strings.TrimSpace(s.expect(text, aLabel)); a.Label != "" || tier.Points {
			tier.Add(a)
			s.annotations++
			s.checkSize(place)
		}
		if strings.Contains(a.Label, `\`) {
			coded = cmp.Or(coded, a.Label)
		}
	}
	if coded != "" {
		d.Notes = append(d.Notes, fmt.Sprintf(`tier %q: backslash codes, as in %s, are read as they stand; in Praat, use "Convert to Unicode" first`, tier.Name, coded))
	}
	if hasGaps := len(tier.Annotations) < count; !hasGaps && !tier.Points {
		tier.Annotations = slices.DeleteFunc(tier.Annotations, func(a annotation.Annotation) bool { return a.Label == filler })
		if hasFillers = len(tier.Annotations) < count; hasFillers {
			d.Notes = append(d.Notes, fmt.Sprintf("tier %q: the intervals called %s were taken for gaps, as BORIS writes them", tier.Name, filler))
		}
	}
	tier.Sort()
	for i := 1; i < len(tier.Annotations); i++ {
		if a, b := tier.Annotations[i-1], tier.Annotations[i]; a.End > b.Start {
			tier.Err = cmp.Or(tier.Err, fmt.Errorf("%q and %q overlap at %s s", a.Label, b.Label, timebase.Seconds(b.Start)))
		}
	}
	return tier, hasFillers
}
