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

var (
	detectionPane = figure.Pane{
		Name: "detection", Title: "Does it tell metaphors from literal uses?", Screens: figure.Tests,
		About: "The share of yes to metaphors minus the share of yes to literal controls. " +
			"A perfect detector gets 1, and any fixed answer gets 0. " +
			"The test uses only matched words, which are the same or as long, for a word's look could give the answer away.",
	}
	detectionTable = table.Info{
		Name: "detection", Title: "Metaphors against literal controls",
		About: "Whether a model says yes to metaphors more often than to literal uses.",
	}
)

// detectionRow is a model's share of yes to metaphors less that to literal sentences.
type detectionRow struct {
	// Row is that gap for words that are the same or as long, which alone is tested, and discrimination is it for all.
	analysis.Row
	discrimination   analysis.Estimate
	model            string
	hits, rejections analysis.Estimate
	// metaphors and literals count the answers of yes.
	metaphors, literals probe.Count
	// constant is set if the trick is one fixed answer.
	trick    probe.Trick
	constant bool
}

func (d *design) detectionResult() analysis.Analysis[view] {
	methods := "Detection was tested by the exact sign test on pairs of a metaphor and a literal use " +
		"whose words were the same or of the same length."
	if d.Study.Controls {
		methods += " Where the words differed, each was also asked about without its sentence, " +
			"and the gap had to exceed the gap between the words alone."
	}
	return analysis.Result[view, detectionRow]{
		Question: "Can it tell a metaphor from a literal word?",
		Rows:     detectionRows,
		Tables:   []analysis.TableOf[view, detectionRow]{analysis.Columns(detectionTable, newDetectionLine)},
		Panes:    []analysis.PaneOf[view, detectionRow]{{Pane: detectionPane, Draw: drawDetection}},
		Findings: findDetection,
		Summary:  analysis.Claims,
		Methods:  methods,
	}.Analysis()
}

func detectionRows(v view, request figure.Request) ([]detectionRow, error) {
	s, err := v.scores(probe.ModelOf(request))
	if err != nil {
		return nil, err
	}
	return []detectionRow{s.detection}, nil
}

func (d *design) detect(s *scores, model string) detectionRow {
	r := detectionRow{model: model, hits: s.conditions[original].accuracy, rejections: s.conditions[literal].accuracy}
	r.Where = append(where(model, original), sample.Facet{Name: conditionFacet, Value: literal.String()})
	for i := range d.Items {
		s.items[original][i].count(&r.metaphors, true)
		s.items[literal][i].count(&r.literals, true)
	}
	r.discrimination = discriminate(s, &r.hits, &r.rejections)
	r.Estimate = d.testMatched(s, &r.discrimination)
	return r
}

// discriminate pairs each metaphor with its own literal sentence. Where most controls are other
// sentences, it joins the two Wilson intervals as Newcombe does.
func discriminate(s *scores, hits, rejections *analysis.Estimate) analysis.Estimate {
	both := hits.Plus(rejections.Counts)
	gaps := probe.Pairs(s.right(original), s.right(literal), func(hit, rejection float64) float64 { return hit + rejection - 1 })
	if 2*len(gaps) >= rejections.N || hits.N == 0 {
		return analysis.Paired(gaps, both.Tally)
	}
	e := analysis.Unmeasured("")
	e.Counts = both
	e.Value = hits.Value + rejections.Value - 1
	e.Low = e.Value - math.Hypot(hits.Value-hits.Low, rejections.Value-rejections.Low)
	e.High = e.Value + math.Hypot(hits.Value-hits.High, rejections.Value-rejections.High)
	return e
}

func findDetection(_ view, rows []detectionRow) ([]audit.Finding, error) {
	r := &rows[0]
	claim := probe.Claim{
		Row:      r.Row,
		Fact:     "says “metaphor” for " + r.metaphors.Text("metaphor") + " and " + r.literals.Text("literal word"),
		Counts:   []probe.Count{r.metaphors, r.literals},
		Above:    ": it tells them apart",
		Below:    ": it has them backwards",
		Unclear:  ", which could be chance",
		Open:     "whether it tells metaphors from literal words",
		Trick:    r.trick,
		Measure:  "yes to metaphors less yes to matched literal words",
		Pane:     detectionPane.Name,
		Headline: audit.Main,
	}
	switch {
	case r.N == 0:
		claim.Estimate = r.discrimination
		claim.Measure = "yes to metaphors less yes to literal words"
		claim.RawP = math.NaN()
		claim.Flaw = "not tested, for " + r.Why
	case r.Flaw != "":
		claim.Above = ", perhaps by the word alone"
	}
	if r.N > 0 && r.N < r.discrimination.N { // the counts are of all the words, and the test is not
		claim.Unclear = "; on words that are alike, the gap could be chance"
	}
	return probe.Findings(claim), nil
}

func drawDetection(v view, rows []detectionRow, _ figure.Request) (*figure.Figure, error) {
	var gaps []figure.Estimate
	for i := range rows {
		r := &rows[i]
		gaps = append(gaps,
			figure.Estimate{Label: v.Label("all words", r.model), Datum: r.discrimination.Described(r.Where)},
			figure.Estimate{Label: v.Label("matched words", r.model), Datum: r.Shown(r.Where)})
	}
	plot := probe.Forest("yes to metaphors less yes to literal words", gaps, -1, 1, noDifference)
	return &figure.Figure{Caption: detectionPane.About, Intervals: plot}, nil
}

type detectionLine struct {
	Model          string       `col:"model" about:"The model that was asked."`
	N              int          `col:"n" about:"Items behind the discrimination."`
	Hits           table.Number `col:"hits" about:"The share of yes to the original metaphors."`
	FalseAlarms    table.Number `col:"false_alarms" about:"The share of yes to the literal controls."`
	Discrimination table.Number `col:"discrimination" about:"Hits minus false alarms: 1 is perfect, and a fixed answer gets 0."`
	Low            table.Number `col:"low" about:"The lower end of its 95% interval."`
	High           table.Number `col:"high" about:"The upper end of that interval."`
	P              table.Number `col:"p,p" about:"The exact test of matched, and with controls of its excess over the words alone."`
	PHolm          table.Number `col:"p_holm,p" about:"p adjusted by Holm over the model's tests."`
	NMatched       int          `col:"n_matched" about:"Pairs of a metaphor and a literal use whose words are the same or as long."`
	Matched        table.Number `col:"matched" about:"Hits minus false alarms in those pairs."`
	MatchedLow     table.Number `col:"matched_low" about:"The lower end of its 95% interval."`
	MatchedHigh    table.Number `col:"matched_high" about:"The upper end of that interval."`
	Warning        string       `col:"warning" about:"Why the values should not be taken as they stand."`
}

func newDetectionLine(_ view, r *detectionRow) detectionLine {
	all := r.discrimination.Described(nil)
	return detectionLine{
		Model: r.model, N: all.N,
		Hits: r.hits.Number(r.hits.Value), FalseAlarms: r.rejections.Number(1 - r.rejections.Value),
		Discrimination: all.Value, Low: all.Low, High: all.High,
		P: r.Number(r.RawP), PHolm: r.Number(r.Holm),
		NMatched: r.N, Matched: r.Number(r.Value), MatchedLow: r.Number(r.Low), MatchedHigh: r.Number(r.High),
		Warning: r.Caution(),
	}
}
