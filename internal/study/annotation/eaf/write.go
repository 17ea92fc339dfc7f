// Package eaf writes and reads ELAN's annotation format.
package eaf

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/abigail/abigail/internal/study/annotation"
)

const (
	language    = "und"
	association = "Symbolic_Association"
)

// Header is what a file says about itself.
type Header struct {
	Date time.Time
	// Video is the path of a video from this file's folder, with slashes, or "".
	Video      string
	Properties []annotation.Property
}

// Encode returns a document as EAF 3.0. Each annotation of a tier with a parent must start where one of the parent's does.
func Encode(d *annotation.Document, h Header) []byte {
	w := writer{document: d, ids: map[start]int{}}
	w.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` + "\n")
	w.open("ANNOTATION_DOCUMENT", "AUTHOR", "", "DATE", h.Date.Format(time.RFC3339), "FORMAT", "3.0", "VERSION", "3.0",
		"xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance", "xsi:noNamespaceSchemaLocation", "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
	w.header(h)
	w.timeOrder()
	for _, tier := range d.Tiers {
		w.tier(tier)
	}
	w.types()
	w.vocabulary(annotation.ForEvents, "Verbs")
	w.vocabulary(annotation.ForRoles, "Objects")
	w.close("ANNOTATION_DOCUMENT")
	return w.Bytes()
}

// start identifies an annotation by its tier and its start.
type start struct {
	tier string
	time int64
}

// writer lays XML out as ELAN does, since some readers depend on that. Attributes are passed as name, value, name, value.
type writer struct {
	bytes.Buffer
	document *annotation.Document
	depth    int
	// slots holds the number of each time slot still to be used, two for each annotation with times of its own.
	slots []int
	ids   map[start]int
	count int
}

func (w *writer) tag(name string, attributes []string, end string) {
	w.WriteString(strings.Repeat("    ", w.depth) + "<" + name)
	for pair := range slices.Chunk(attributes, 2) {
		w.WriteString(" " + pair[0] + `="`)
		w.escape(pair[1])
		w.WriteByte('"')
	}
	w.WriteString(end)
}

func (w *writer) escape(text string) { _ = xml.EscapeText(w, []byte(text)) } // a buffer does not fail

func (w *writer) empty(name string, attributes ...string) { w.tag(name, attributes, "/>\n") }

func (w *writer) open(name string, attributes ...string) {
	w.tag(name, attributes, ">\n")
	w.depth++
}

func (w *writer) close(name string) {
	w.depth--
	w.tag("/"+name, nil, ">\n")
}

func (w *writer) text(name, text string, attributes ...string) {
	w.tag(name, attributes, ">")
	w.escape(text)
	w.WriteString("</" + name + ">\n")
}

func (w *writer) header(h Header) {
	w.open("HEADER", "MEDIA_FILE", "", "TIME_UNITS", "milliseconds")
	if h.Video != "" {
		relative := h.Video
		if !strings.HasPrefix(relative, "../") {
			relative = "./" + relative
		}
		kind := cmp.Or(mediaTypes[strings.ToLower(path.Ext(h.Video))], "video/*")
		w.empty("MEDIA_DESCRIPTOR", "MEDIA_URL", "file:///"+path.Base(h.Video), "MIME_TYPE", kind, "RELATIVE_MEDIA_URL", relative)
	}
	count := 0
	for _, tier := range w.document.Tiers {
		count += len(tier.Annotations)
	}
	w.text("PROPERTY", strconv.Itoa(count), "NAME", "lastUsedAnnotationId")
	for _, p := range h.Properties {
		w.text("PROPERTY", p.Value, "NAME", "abigail:"+p.Name)
	}
	w.close("HEADER")
}

// timeOrder gives every boundary a slot of its own, so that dragging one in ELAN moves no other.
func (w *writer) timeOrder() {
	var times []int64
	var order []int
	for _, tier := range w.document.Tiers {
		for _, a := range tier.Annotations {
			if tier.Parent == "" {
				times, order = append(times, a.Start, a.End), append(order, len(times), len(times)+1)
			}
		}
	}
	if len(times) == 0 {
		w.empty("TIME_ORDER")
		return
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(times[i], times[j]) })
	w.slots = make([]int, len(times))
	w.open("TIME_ORDER")
	for rank, i := range order {
		w.slots[i] = rank + 1
		w.empty("TIME_SLOT", "TIME_SLOT_ID", fmt.Sprint("ts", rank+1), "TIME_VALUE", fmt.Sprint(times[i]))
	}
	w.close("TIME_ORDER")
}

func (w *writer) tier(t annotation.Tier) {
	attributes := []string{"LINGUISTIC_TYPE_REF", string(t.Use)}
	if t.Parent != "" {
		attributes = append(attributes, "PARENT_REF", t.Parent)
	}
	if t.Participant != "" {
		attributes = append(attributes, "PARTICIPANT", t.Participant)
	}
	attributes = append(attributes, "TIER_ID", t.Name)
	if len(t.Annotations) == 0 {
		w.empty("TIER", attributes...)
		return
	}
	w.open("TIER", attributes...)
	for _, a := range t.Annotations {
		w.annotation(t, a)
	}
	w.close("TIER")
}

func (w *writer) annotation(t annotation.Tier, a annotation.Annotation) {
	w.count++
	w.ids[start{t.Name, a.Start}] = w.count
	element, attributes := "ALIGNABLE_ANNOTATION", []string{"ANNOTATION_ID", fmt.Sprint("a", w.count)}
	if t.Parent != "" {
		element = "REF_ANNOTATION"
		attributes = append(attributes, "ANNOTATION_REF", fmt.Sprint("a", w.ids[start{t.Parent, a.Start}]))
	}
	if slices.Contains(w.document.Vocabularies[t.Use], a.Label) {
		attributes = append(attributes, "CVE_REF", entryID(a.Label))
	}
	if t.Parent == "" {
		attributes = append(attributes, "TIME_SLOT_REF1", fmt.Sprint("ts", w.slots[0]), "TIME_SLOT_REF2", fmt.Sprint("ts", w.slots[1]))
		w.slots = w.slots[2:]
	}
	w.open("ANNOTATION")
	w.open(element, attributes...)
	w.text("ANNOTATION_VALUE", a.Label)
	w.close(element)
	w.close("ANNOTATION")
}

// entryID depends on the word alone. Doubling the word's own underscores keeps different words' ids apart.
func entryID(word string) string { return annotation.ASCII(strings.ReplaceAll(word, "_", "__")) }

func (w *writer) types() {
	w.empty("LINGUISTIC_TYPE", "GRAPHIC_REFERENCES", "false", "LINGUISTIC_TYPE_ID", string(annotation.ForStates), "TIME_ALIGNABLE", "true")
	w.empty("LINGUISTIC_TYPE", "CONTROLLED_VOCABULARY_REF", vocabularyID(annotation.ForEvents), "GRAPHIC_REFERENCES", "false",
		"LINGUISTIC_TYPE_ID", string(annotation.ForEvents), "TIME_ALIGNABLE", "true")
	w.empty("LINGUISTIC_TYPE", "CONSTRAINTS", association, "CONTROLLED_VOCABULARY_REF", vocabularyID(annotation.ForRoles), "GRAPHIC_REFERENCES", "false",
		"LINGUISTIC_TYPE_ID", string(annotation.ForRoles), "TIME_ALIGNABLE", "false")
	w.empty("LANGUAGE", "LANG_ID", language, "LANG_LABEL", "undetermined (und)")
	w.empty("CONSTRAINT", "DESCRIPTION", "At most one annotation for each of the parent's", "STEREOTYPE", association)
}

func vocabularyID(use annotation.Use) string { return string(use) + "-labels" }

func (w *writer) vocabulary(use annotation.Use, description string) {
	w.open("CONTROLLED_VOCABULARY", "CV_ID", vocabularyID(use))
	w.text("DESCRIPTION", description, "LANG_REF", language)
	for _, word := range w.document.Vocabularies[use] {
		w.open("CV_ENTRY_ML", "CVE_ID", entryID(word))
		w.text("CVE_VALUE", word, "LANG_REF", language)
		w.close("CV_ENTRY_ML")
	}
	w.close("CONTROLLED_VOCABULARY")
}

// mediaTypes are the kinds of video that ELAN has names for, by the endings of their files.
var mediaTypes = map[string]string{".mp4": "video/mp4", ".m4v": "video/mp4", ".mov": "video/quicktime", ".mpg": "video/mpeg", ".mpeg": "video/mpeg"}
