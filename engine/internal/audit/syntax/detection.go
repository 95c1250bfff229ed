package syntax

import (
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var detectionPane = figure.Pane{
	Name: "detection", Title: "Does it tell metaphors from literal uses?", Screens: figure.Tests,
	About: "The share of yes to metaphors minus the share of yes to literal controls. A perfect detector gets 1, and any fixed answer gets 0. " +
		"The test uses only matched words, which are the same or as long, for a word's look could give the answer away.",
}

func (d *design) detectionAnalysis() analysis.Analysis[results] {
	methods := "Detection was tested by the exact sign test on pairs of a metaphor and a literal use whose words were the same or of the same length."
	if d.Study.Controls {
		methods += " Where the words differed, each was also asked about without its sentence, and the gap had to exceed the gap between the words alone."
	}
	return analysis.Analysis[results]{
		Question: "Can it tell a metaphor from a literal word?", Methods: methods,
		Panes: []analysis.Pane[results]{{Pane: detectionPane, Draw: results.drawDetection}},
		Tables: []analysis.Table[results]{{Fill: analysis.Rows(results.detectionRows), Info: table.Info{
			Name: "detection", Title: "Metaphors against literal controls", About: "Whether a model says yes to metaphors more often than to literal uses.",
		}}},
		Findings: func(r results) ([]audit.Finding, error) {
			return probe.Findings(r.models, (*scores).detectionClaims), nil
		},
	}
}

// discriminate pairs each metaphor with its own literal sentence. Where most controls are other
// sentences, it joins the two Wilson intervals as Newcombe does.
func (s *scores) discriminate() {
	hits, rejections := &s.conditions[original].accuracy, &s.conditions[literal].accuracy
	both := hits.Plus(rejections.Counts)
	paired := probe.Pairs(s.right[original], s.right[literal], func(hit, rejection float64) float64 { return hit + rejection - 1 })
	if s.discrimination = analysis.Paired(paired, both.Tally); 2*len(paired) >= rejections.N || hits.N == 0 {
		return
	}
	e := analysis.Unmeasured("")
	e.Counts, e.Value = both, hits.Value+rejections.Value-1
	e.Low = e.Value - math.Hypot(hits.Value-hits.Low, rejections.Value-rejections.Low)
	e.High = e.Value + math.Hypot(hits.Value-hits.High, rejections.Value-rejections.High)
	s.discrimination = e
}

func (s *scores) bothKinds() sample.Facets {
	return append(where(s.model, original), sample.Facet{Name: conditionFacet, Value: literal.String()})
}

func (s *scores) detectionClaims() []probe.Claim {
	falseAlarms := s.conditions[literal].accuracy
	falseAlarms.Value = 1 - falseAlarms.Value
	fact := "says “metaphor” for " + probe.OutOf(&s.conditions[original].accuracy, "metaphor") + " and " + probe.OutOf(&falseAlarms, "literal word")
	claim := probe.Claim{
		Estimate: s.matched, Model: s.model, Measure: "yes to metaphors less yes to matched literal words", Pane: detectionPane.Name, Where: s.bothKinds(),
		Fact: fact, Above: ": it tells them apart", Below: ": it has them backwards", Otherwise: fact + ", which could be chance",
		Open: "whether it tells metaphors from literal words", Trick: s.trick,
	}
	if s.matched.N == 0 {
		claim.Estimate, claim.Measure = s.discrimination, "yes to metaphors less yes to literal words"
		claim.RawP, claim.Flaw = math.NaN(), "not tested, for "+s.matched.Why
	} else if s.matched.Flaw != "" {
		claim.Above = ", perhaps by the word alone"
	}
	return []probe.Claim{claim}
}

func (r results) drawDetection(figure.Request) (*figure.Figure, error) {
	var rows []figure.Estimate
	for _, s := range r.models {
		rows = append(rows,
			figure.Estimate{Label: r.Label("all words", s.model), Datum: s.discrimination.Described(s.bothKinds())},
			figure.Estimate{Label: r.Label("matched words", s.model), Datum: s.matched.Shown(s.bothKinds())})
	}
	return &figure.Figure{Caption: detectionPane.About, Intervals: probe.Forest("yes to metaphors less yes to literal words", rows, -1, 1, noDifference)}, nil
}

type detectionRow struct {
	Model          string       `col:"model"          about:"The model that was asked."`
	N              int          `col:"n"              about:"Items behind the discrimination."`
	Hits           table.Number `col:"hits"           about:"The share of yes to the original metaphors."`
	FalseAlarms    table.Number `col:"false_alarms"   about:"The share of yes to the literal controls."`
	Discrimination table.Number `col:"discrimination" about:"Hits minus false alarms: 1 is perfect, and a fixed answer gets 0."`
	Low            table.Number `col:"low"            about:"The lower end of its 95% interval."`
	High           table.Number `col:"high"           about:"The upper end of that interval."`
	P              table.Number `col:"p,p"            about:"The exact test of matched, and with controls of its excess over the words alone."`
	PHolm          table.Number `col:"p_holm,p"       about:"p adjusted by Holm over the model's tests."`
	NMatched       int          `col:"n_matched" about:"Pairs of a metaphor and a literal use whose words are the same or as long."`
	Matched        table.Number `col:"matched" about:"Hits minus false alarms in those pairs."`
	MatchedLow     table.Number `col:"matched_low" about:"The lower end of its 95% interval."`
	MatchedHigh    table.Number `col:"matched_high" about:"The upper end of that interval."`
	Warning        string       `col:"warning" about:"Why the values should not be taken as they stand."`
}

func (r results) detectionRows() (rows []detectionRow, _ error) {
	for _, s := range r.models {
		e, m, hits, rejections := &s.discrimination, &s.matched, &s.conditions[original].accuracy, &s.conditions[literal].accuracy
		rows = append(rows, detectionRow{
			s.model, e.N, hits.Number(hits.Value), rejections.Number(1 - rejections.Value),
			e.Number(e.Value), e.Number(e.Low), e.Number(e.High), m.Number(m.RawP), m.Number(m.Holm),
			m.N, m.Number(m.Value), m.Number(m.Low), m.Number(m.High), m.Caution(),
		})
	}
	return rows, nil
}
