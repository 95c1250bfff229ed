package report

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

// Short is the body of a short report.
type Short struct {
	Sections []Section
	// Unshown are the questions that stay open, and the caveats.
	Unshown []figure.Finding
}

// Section answers one question.
type Section struct {
	Question string
	Claims   []figure.Finding
	Plates   []Plate
	// Quotes illustrate the claim whose place is Quoted.
	Quotes []Quote
	Quoted int
}

// Quote is a part of a real sample.
type Quote struct {
	// Line holds the words. Its label is what the sample answers, in a study of questions.
	figure.Line
	// From names the sample's cell.
	From string
	ID   sample.ID
}

// attribution says where a quotation comes from.
func (q Quote) attribution() string {
	if q.Label == "" {
		return q.From
	}
	return prose.Join(", ", q.From, "in answer to: "+q.Label)
}

// Claims lists the findings of every section.
func (s *Short) Claims() (claims []figure.Finding) {
	for _, section := range s.Sections {
		claims = append(claims, section.Claims...)
	}
	return claims
}

func composeShort(p page, doc *Document) {
	composeOpening(p, doc)
	plates := 0
	for _, section := range doc.Short.Sections {
		p.section(section.Question)
		before := min(section.Quoted+1, len(section.Claims))
		p.claims(section.Claims[:before])
		p.quotes(section.Quotes)
		p.claims(section.Claims[before:])
		for _, plate := range section.Plates {
			p.figure(plate, figureLabel(plates))
			plates++
		}
	}
	if len(doc.Short.Unshown) > 0 {
		p.section("What could not be shown")
		p.claims(doc.Short.Unshown)
	}
	composeResults(p, doc, doc.Findings)
	composeMethods(p, doc.Provenance)
	composeProvenance(p, doc.Provenance, briefQuoting)
	p.notes([]string{"Square brackets hold 95% intervals. For every finding, figure and table, run `troposcope report --full`."})
}
