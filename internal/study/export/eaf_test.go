package export

import (
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
)

func eafSamples(t *testing.T) (files [][]byte) {
	for _, a := range samples() {
		files = append(files, encode(t, Timelines{Format: EAF, Video: true}, a), encode(t, Timelines{Format: EAF, Blank: true}, a),
			encode(t, Timelines{Format: EAF, Compact: true}, a), encode(t, Timelines{Format: EAF, Compact: true, Blank: true}, a))
	}
	return files
}

func TestEAFPassesTheSchema(t *testing.T) {
	schema := testenv.Shared(t, "real", "formats", "elan", "EAFv3.0.xsd")
	for _, data := range eafSamples(t) {
		if out := runOn(t, "a.eaf", data, "xmllint", "--nonet", "--noout", "--schema", schema); !strings.Contains(out, "validates") {
			t.Error(out)
		}
	}
}

// element is any piece of XML, read without the help of the package under test.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []element  `xml:",any"`
	Text       string     `xml:",chardata"`
}

func (e element) get(name string) string {
	if i := slices.IndexFunc(e.Attributes, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return e.Attributes[i].Value
	}
	return ""
}

// by returns the descendants of one name, by the value of an attribute.
func (e element) by(name, attribute string) map[string]element {
	found := map[string]element{}
	var visit func(element)
	visit = func(e element) {
		if e.XMLName.Local == name {
			found[e.get(attribute)] = e
		}
		for _, child := range e.Children {
			visit(child)
		}
	}
	visit(e)
	return found
}

func TestEAFHasNoneOfTheFaultsThatTheSchemaMisses(t *testing.T) {
	for _, data := range eafSamples(t) {
		var root element
		if err := xml.Unmarshal(data, &root); err != nil {
			t.Fatal(err)
		}
		tiers, types := root.by("TIER", "TIER_ID"), root.by("LINGUISTIC_TYPE", "LINGUISTIC_TYPE_ID")
		slots, vocabularies := root.by("TIME_SLOT", "TIME_SLOT_ID"), root.by("CONTROLLED_VOCABULARY", "CV_ID")
		takeSlot := func(id string) int {
			defer delete(slots, id) // so that a shared slot fails
			return must(strconv.Atoi(slots[id].get("TIME_VALUE")))
		}
		highest := 0
		for name, tier := range tiers {
			kind, now := types[tier.get("LINGUISTIC_TYPE_REF")], 0
			if constraint := kind.get("CONSTRAINTS"); constraint != "" && root.by("CONSTRAINT", "STEREOTYPE")[constraint].Attributes == nil {
				t.Errorf("%s: the constraint %s is not declared", name, constraint)
			}
			parents := tiers[tier.get("PARENT_REF")].by("ALIGNABLE_ANNOTATION", "ANNOTATION_ID")
			entries := vocabularies[kind.get("CONTROLLED_VOCABULARY_REF")].by("CV_ENTRY_ML", "CVE_ID")
			for _, wrapper := range tier.Children {
				a := wrapper.Children[0]
				highest = max(highest, must(strconv.Atoi(strings.TrimPrefix(a.get("ANNOTATION_ID"), "a"))))
				if entry := entries[a.get("CVE_REF")]; len(entries) > 0 && (entry.Children == nil || entry.Children[0].Text != a.Children[0].Text) {
					t.Errorf("%s: %q is not the vocabulary's entry %q", name, a.Children[0].Text, a.get("CVE_REF"))
				}
				if parent := a.get("ANNOTATION_REF"); parent != "" {
					if parents[parent].Children == nil {
						t.Errorf("%s: %s is not a free annotation of the parent tier", name, parent)
					}
					delete(parents, parent)
					continue
				}
				start, end := takeSlot(a.get("TIME_SLOT_REF1")), takeSlot(a.get("TIME_SLOT_REF2"))
				if start < now || end <= start {
					t.Errorf("%s: %d to %d follows %d", name, start, end, now)
				}
				now = end
			}
		}
		if last := root.by("PROPERTY", "NAME")["lastUsedAnnotationId"].Text; last != strconv.Itoa(highest) {
			t.Errorf("lastUsedAnnotationId is %s, want %d", last, highest)
		}
	}
}
