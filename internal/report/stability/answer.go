package stability

import (
	"fmt"
	"io"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/ontology"
)

// manyObjects is the number of objects from which the work for each of them can be felt.
const manyObjects = 2000

// Answer is all that is said of a subject: a full report or only the verdict, and the chances if any were sampled.
type Answer struct {
	text    printer
	verdict Verdict
	report  *Report
	chances *Chances
}

// BriefAnswer has only the verdict of [Subject.decide]. The chances may be nil.
func (s *Subject) BriefAnswer(engine *ontology.Engine, chances *Chances) (Answer, error) {
	verdict, err := s.decide(engine)
	return Answer{text: printer{s.scene}, verdict: verdict, chances: chances}, err
}

// FullAnswer has the report of [Subject.describe]. It warns beforehand if that may be slow. The chances may be nil.
func (s *Subject) FullAnswer(engine *ontology.Engine, solver, test string, chances *Chances, warn func(string)) (Answer, error) {
	if count := len(s.scene.Objects); count >= manyObjects {
		warn(fmt.Sprintf("taking away each of %d objects in turn can be slow; --verdict-only skips that", count))
	}
	report, err := s.describe(engine, solver, test)
	return Answer{text: printer{s.scene}, report: report, chances: chances}, err
}

// WriteJSON writes the answer as one object.
func (a Answer) WriteJSON(w io.Writer) error {
	if a.report == nil {
		return jsonrows.Write(w, struct {
			Verdict
			*Chances
		}{a.verdict, a.chances})
	}
	return jsonrows.Write(w, struct {
		*Report
		*Chances
	}{a.report, a.chances})
}

// WriteText writes the answer for people.
func (a Answer) WriteText(w io.Writer) (err error) {
	if a.report == nil {
		err = a.text.writeVerdict(w, a.verdict)
	} else {
		err = a.text.writeReport(w, a.report)
	}
	if err != nil || a.chances == nil {
		return err
	}
	return a.chances.WriteText(w)
}
