package eaf

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/study/annotation"
)

// maxTags bounds what the XML parser holds. ELAN needs over 64 MiB to write as many.
const maxTags = 2_500_000

// timeBits is the size of a time in the format, without a sign.
const timeBits = 32

// file is the part of the format that is read. Nothing that it points to is ever opened.
type file struct {
	XMLName xml.Name
	Version string `xml:"VERSION,attr"`
	Header  struct {
		Units string `xml:"TIME_UNITS,attr"`
		Media []struct {
			Origin string `xml:"TIME_ORIGIN,attr"`
		} `xml:"MEDIA_DESCRIPTOR"`
	} `xml:"HEADER"`
	Slots []struct {
		ID    string `xml:"TIME_SLOT_ID,attr"`
		Value string `xml:"TIME_VALUE,attr"`
	} `xml:"TIME_ORDER>TIME_SLOT"`
	Tiers []tier `xml:"TIER"`
}

type tier struct {
	ID          string `xml:"TIER_ID,attr"`
	Parent      string `xml:"PARENT_REF,attr"`
	Participant string `xml:"PARTICIPANT,attr"`
	Aligned     []item `xml:"ANNOTATION>ALIGNABLE_ANNOTATION"`
	Referring   []item `xml:"ANNOTATION>REF_ANNOTATION"`
}

// item is an annotation of either kind.
type item struct {
	ID       string `xml:"ANNOTATION_ID,attr"`
	From     string `xml:"TIME_SLOT_REF1,attr"`
	To       string `xml:"TIME_SLOT_REF2,attr"`
	Parent   string `xml:"ANNOTATION_REF,attr"`
	Previous string `xml:"PREVIOUS_ANNOTATION,attr"`
	Value    string `xml:"ANNOTATION_VALUE"`
}

// Decode reads EAF 2.x or 3.0. A fault that concerns one tier is left in that tier's Err.
func Decode(data []byte) (*annotation.Document, error) {
	d := &annotation.Document{}
	text, err := d.Decode(data)
	if err != nil {
		return nil, err
	}
	f, err := parse(text)
	if err != nil {
		return nil, err
	}
	var origin int64
	if media := f.Header.Media; len(media) > 0 && media[0].Origin != "" {
		if origin, err = strconv.ParseInt(strings.TrimSpace(media[0].Origin), 10, timeBits+1); err != nil {
			return nil, fmt.Errorf("the media offset TIME_ORIGIN=%q is not a whole number of milliseconds", media[0].Origin)
		}
	}
	if origin != 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("the media offset of %d ms (TIME_ORIGIN) was added to all times", origin))
	}
	times := newResolver(f)
	for i, t := range f.Tiers {
		out := annotation.Tier{Name: t.ID, Parent: t.Parent, Participant: t.Participant}
		for _, n := range times.ofTier[i] {
			if err := times.resolve(n); err != nil {
				out.Err = cmp.Or(out.Err, err)
				continue
			}
			out.Add(annotation.Annotation{Start: n.start + origin, End: n.end + origin, Label: strings.TrimSpace(n.Value), Estimated: n.estimated})
			d.Duration = max(d.Duration, n.end+origin)
		}
		out.Sort()
		d.Tiers = append(d.Tiers, out)
	}
	return d, nil
}

func parse(text []byte) (*file, error) {
	if bytes.Count(text, []byte("<")) > maxTags || bytes.Count(text, []byte("=")) > 2*maxTags {
		return nil, fmt.Errorf("the file has more than the limit of %d XML tags, or twice as many attributes; split it", maxTags)
	}
	var f file
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is UTF-8 by now
	err := decoder.Decode(&f)
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: this is not well-formed XML: %s", syntax.Line, syntax.Msg)
	}
	version := strings.TrimSpace(f.Version)
	switch {
	case err == io.EOF || err == nil && f.XMLName.Local != "ANNOTATION_DOCUMENT":
		return nil, errors.New("this is not an ELAN file: it has no ANNOTATION_DOCUMENT")
	case err != nil:
		return nil, err
	case version != "" && !strings.HasPrefix(version, "2.") && !strings.HasPrefix(version, "3."):
		return nil, fmt.Errorf("this is EAF version %q, and only 2.x and 3.x are read; open it in ELAN and save it again", version)
	case f.Header.Units != "" && f.Header.Units != "milliseconds":
		return nil, fmt.Errorf("the times are in %q, and only milliseconds are read", f.Header.Units)
	}
	annotations := 0
	for _, t := range f.Tiers {
		annotations += len(t.Aligned) + len(t.Referring)
	}
	return &f, annotation.CheckSize(len(f.Tiers), annotations)
}
