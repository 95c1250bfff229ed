package meaning

import (
	"fmt"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	driftQuestion = "Does it explain what was meant?"
	relativeNote  = "Drift only ranks items and models, under one embedder."
)

var (
	alignmentPane = figure.Pane{
		Name: "alignment", Title: "How far do its explanations drift?", Screens: figure.Overview | figure.Tests, Opens: driftPane.Name,
		About: "The intended readings of two metaphors with one property, R and R′, and the model's literal paraphrase S span a plane. " +
			"Drift (d_p) is the distance of the model's explanation M from it: lower is better. " +
			"Agreement (cos_theta) is 1 when M leaves the line of R and R′ the way S does. A model can shorten its drift by " +
			"saying the same thing twice, so its distance from the readings alone (d_line) is given too. " +
			"Mismatched drift is taken from other metaphors' readings: drift means something only as far as it is lower than that.",
	}
	alignmentTable = table.Info{
		Name: "alignment", Title: "Drift of explanations",
		About: "How far each model's explanations lie from the plane of people's readings and its own paraphrase.",
	}
)

func (d *design) alignmentResult() analysis.Analysis[view] {
	return ifAsked(d, analysis.Result[view, alignment]{
		Question: driftQuestion,
		Rows:     alignmentRows,
		Tables:   []analysis.TableOf[view, alignment]{analysis.Columns(alignmentTable, newAlignmentLine).Noted(relativeNote)},
		Panes:    []analysis.PaneOf[view, alignment]{{Pane: alignmentPane, Draw: drawAlignment}},
		Findings: findAlignment,
		Summary:  analysis.Claims,
		Methods: "Each metaphor was paired with another that shares its property, as the file gave it or by the wording of " +
			"people's readings. Each model wrote an explanation M and, separately, a literal paraphrase S. " +
			"With people's readings R and R′ of the pair, all were embedded by " + d.Study.Embedder + ". " +
			"d_p is M's distance from the affine plane through R, R′ and S, and cos θ is the cosine of the second principal angle " +
			"between that plane and the one through R, R′ and M. Means are over items, with 95% t intervals. " +
			"The share of explanations nearer the right reading than the wrong one, leaving out those that only echo the metaphor, " +
			"was compared with that of the same model's explanations of five other items, by the normal form of a test that swaps them.",
	}, explain)
}

type alignmentLine struct {
	Model         string       `col:"model" about:"The model that was asked."`
	N             int          `col:"n" about:"Items with a d_p."`
	DP            table.Number `col:"d_p" about:"The mean distance of the explanation from the reference plane. Lower is nearer."`
	Low           table.Number `col:"low" about:"The lower end of its 95% interval."`
	High          table.Number `col:"high" about:"The upper end of that interval."`
	CosTheta      table.Number `col:"cos_theta" about:"The mean cosine of the angle between the reference plane and the explanation's."`
	CosLow        table.Number `col:"cos_low" about:"The lower end of its 95% interval."`
	CosHigh       table.Number `col:"cos_high" about:"The upper end of that interval."`
	DLine         table.Number `col:"d_line" about:"The mean distance from the line through people's two readings."`
	Similarity    table.Number `col:"similarity" about:"The mean cosine of the explanation with people's reading."`
	NearerRight   table.Number `col:"nearer_right" about:"The share of explanations nearer the right reading than the wrong one."`
	Degenerate    int          `col:"degenerate" about:"Explanations with a degenerate plane, and so no cos_theta."`
	Unscored      int          `col:"unscored" about:"Replies that were refused, truncated, unread, failed or excluded."`
	Mismatched    table.Number `col:"d_p_mismatched" about:"d_p with other items' readings. If that is as low, d_p says nothing."`
	NFit          int          `col:"n_fit" about:"Items with a wrong reading and an explanation that is no echo of the metaphor."`
	Fit           table.Number `col:"fit" about:"nearer_right for those items."`
	FitMismatched table.Number `col:"fit_mismatched" about:"The same with the model's explanations of other items in place of its own."`
	PHolm         table.Number `col:"p_holm,p" about:"The test of fit against fit_mismatched."`
	Warning       string       `col:"warning" about:"Why d_p should not be taken as it stands."`
}

func newAlignmentLine(_ view, a *alignment) alignmentLine {
	value := func(e analysis.Estimate) table.Number { return e.Number(e.Value) }
	dP, cos := a.dP.Described(nil), a.cosTheta.Described(nil)
	return alignmentLine{
		Model: a.model, N: dP.N, DP: dP.Value, Low: dP.Low, High: dP.High,
		CosTheta: cos.Value, CosLow: cos.Low, CosHigh: cos.High,
		DLine: value(a.dLine), Similarity: value(a.likeness), NearerRight: value(a.nearerRight),
		Degenerate: a.degenerate, Unscored: a.tally.LeftOut(), Mismatched: value(a.dPMismatched),
		NFit: a.N, Fit: value(a.Estimate), FitMismatched: a.Number(a.Null), PHolm: a.Number(a.Holm),
		Warning: dP.Warning,
	}
}

func findAlignment(v view, rows []alignment) ([]audit.Finding, error) {
	a := &rows[0]
	claim := probe.Claim{
		Row:      a.Row,
		Fact:     "explains " + a.fits.Text("metaphor") + " more like the right reading than the wrong one",
		Counts:   []probe.Count{a.fits},
		Above:    ", more than chance would",
		Below:    ", fewer than chance would",
		Unclear:  ", which could be chance",
		Open:     "whether its explanations keep what was meant",
		Trick:    a.trick,
		Measure:  "share nearer the right reading (explanations of other metaphors get " + table.Num(a.Null).String() + ")",
		Pane:     driftPane.Name,
		Headline: audit.Main,
	}
	if v.asks(twoWay) { // the plainer task leads
		claim.Headline = audit.Supporting
	}
	if a.N == 0 && a.dP.N > 0 && a.dPMismatched.N > 0 {
		claim.Estimate, claim.Measure, claim.Counts = a.dP, "drift", nil
		claim.Fact = fmt.Sprintf("drifts %s from the intended readings, and %s from other metaphors'; a test needs wrong readings too",
			table.Num(a.dP.Value), table.Num(a.dPMismatched.Value))
	}
	if ranked := a.ranked(); len(ranked) > 0 {
		typical := ranked[len(ranked)/2]
		claim.Example = typical.item.Metaphor + " → " + typical.explanation
	}
	if !a.restating.Found() {
		return probe.Findings(claim), nil
	}
	restating := probe.Claim{Row: analysis.Row{Estimate: a.dP, Where: a.Where}, Trick: a.restating, Pane: alignmentPane.Name}
	return probe.Findings(claim, restating), nil
}

func drawAlignment(v view, rows []alignment, _ figure.Request) (*figure.Figure, error) {
	var means []figure.Estimate
	add := func(label string, datum func(*alignment) figure.Datum) {
		for i := range rows {
			means = append(means, figure.Estimate{Label: v.Label(label, rows[i].model), Datum: datum(&rows[i])})
		}
	}
	add("nearer right than wrong", func(a *alignment) figure.Datum { return a.Shown(a.Where, "mismatched "+a.Number(a.Null).String()) })
	add("drift", func(a *alignment) figure.Datum { return a.planeDatum(&a.dP) })
	add("drift, mismatched", func(a *alignment) figure.Datum { return a.dPMismatched.Shown(a.Where) })
	add("distance from readings", func(a *alignment) figure.Datum { return a.dLine.Shown(a.Where) })
	add("agrees with paraphrase", func(a *alignment) figure.Datum { return a.planeDatum(&a.cosTheta) })
	return &figure.Figure{
		Caption:   "Means with 95% intervals. Lower is better for drift and distance, and higher for the others.",
		Notes:     []string{relativeNote},
		Intervals: probe.Forest("mean over metaphors", means, 0, 1),
	}, nil
}
