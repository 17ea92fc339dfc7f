package textgrid

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/internal/study/annotation"
)

const resave = `open it in Praat and use "Save as text file"`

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
		for i, count := 0, s.count("the number of tiers"); i < count && s.err == nil; i++ {
			readTier(s, d)
		}
	}
	if got, value := s.next(); got != end {
		s.failf("%q is left over after the last tier; a size in the file is too low", value)
	}
	if s.err != nil {
		return nil, s.err
	}
	return d, nil
}

func readTier(s *scanner, d *annotation.Document) {
	which := fmt.Sprint("tier ", len(d.Tiers)+1)
	class := s.expect(text, "the class of "+which)
	if class != intervalClass && class != pointClass {
		s.failf("the class of %s is %q, not %s or %s", which, class, intervalClass, pointClass)
	}
	tier := annotation.Tier{Name: s.expect(text, "the name of "+which), Points: class == pointClass}
	s.time("the start of " + which)
	s.time("the end of " + which)
	aTime, aLabel, coded := "a time of "+which, "a label of "+which, ""
	for i, count := 0, s.count("the size of "+which); i < count && s.err == nil; i++ {
		a := annotation.Annotation{Start: s.time(aTime)}
		if a.End = a.Start; !tier.Points {
			a.End = s.time(aTime)
		}
		if a.Label = strings.TrimSpace(s.expect(text, aLabel)); a.Label != "" || tier.Points {
			tier.Add(a)
		}
		if strings.Contains(a.Label, `\`) {
			coded = cmp.Or(coded, a.Label)
		}
	}
	if coded != "" {
		d.Notes = append(d.Notes, fmt.Sprintf(`tier %q: backslash codes, as in %s, are read as they stand; in Praat, use "Convert to Unicode" first`, tier.Name, coded))
	}
	tier.Sort()
	for i := 1; i < len(tier.Annotations); i++ {
		if a, b := tier.Annotations[i-1], tier.Annotations[i]; a.End > b.Start {
			tier.Err = cmp.Or(tier.Err, fmt.Errorf("%q and %q overlap at %s s", a.Label, b.Label, timebase.Seconds(b.Start)))
		}
	}
	d.Tiers = append(d.Tiers, tier)
}
