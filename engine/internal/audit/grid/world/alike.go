package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/grouping"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const alikePane = "alike"

type alikeRow struct {
	Model    string       `col:"model"    about:"The model that wrote the samples."`
	Culture  string       `col:"culture"  about:"The culture that the prompt named."`
	Nearest  string       `col:"nearest"  about:"The named culture whose samples are most like its own."`
	Likeness table.Number `col:"likeness" about:"The overlap or corrected cosine of the two: 1 for the same, 0 for nothing in common."`
	Bloc     string       `col:"bloc"     about:"Its bloc, if it is in one that holds when the samples are split in halves."`
	Space    string       `col:"space"    about:"What is compared: a reading, such as the image, or the whole sentence."`
	N        int          `col:"n"        about:"The culture's samples."`

	blocs *blocs
}

// alikeResult says which cultures are treated alike.
type alikeResult struct {
	*world
}

func (w alikeResult) analysis(g *cells.Grid) cells.Analysis {
	const about = "How alike the samples of each two cultures are, in the order of the blocs. " +
		"A bloc is some cultures that come out together in both halves of the samples."
	result := analysis.Result[*cells.View, alikeRow]{
		Question: question,
		Rows:     w.alikeRows,
		Tables: []analysis.TableOf[*cells.View, alikeRow]{
			analysis.Tagged[*cells.View, alikeRow](table.Info{
				Name: "alike", Title: "Cultures that are treated alike", Long: w.isMany(),
				About: "Each culture's nearest other, and its bloc.",
			}).Noting(alikeNotes),
		},
		Findings: w.alikeFindings,
	}
	if len(w.named) < fewestCountries {
		result.Findings = nil
		return result.Analysis()
	}
	result.Panes = []analysis.PaneOf[*cells.View, alikeRow]{{
		Pane: figure.Pane{
			Name: alikePane, Title: question, About: about, Screens: w.screens(),
			Follows: cells.ByModel, Choices: []figure.Choice{spaceChoice(g)},
		},
		Draw: w.drawMatrix,
	}}
	result.Methods = "Blocs of cultures are clusters by Ward's method that are found in both halves of the samples, " +
		"each borne out by the other half."
	if w.isMany() {
		result.Summary = analysis.Claims
	}
	return result.Analysis()
}

// screens are those of the figures that go with the atlas.
func (w *world) screens() figure.Screen {
	if w.hasAtlas() {
		return figure.World | figure.Tests
	}
	return figure.Tests
}

func (w alikeResult) alikeRows(v *cells.View, of figure.Request) ([]alikeRow, error) {
	if len(w.named) < 2 {
		return nil, nil
	}
	b, err := w.blocs(v, of.Selection.Get(sample.Model))
	if err != nil {
		return nil, err
	}
	var rows []alikeRow
	for i, culture := range w.all {
		row := alikeRow{Model: b.Model, Culture: culture, Bloc: b.nameOf(i), Space: b.space.Name, N: b.counts[i].N, blocs: b}
		row.Likeness = table.Undefined(b.whyUndefined(i))
		if nearest := b.Nearest(i, len(w.named)); nearest >= 0 {
			row.Nearest, row.Likeness = w.all[nearest], table.Num(b.Between(i, nearest))
		} else if b.Within(i) > 0 {
			row.Likeness = table.Undefined("it shares nothing with a culture that it can be compared with")
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func alikeNotes(_ *cells.View, rows []alikeRow) []string {
	if len(rows) == 0 {
		return []string{"This needs two cultures besides Default."}
	}
	const luck = "The nearest of many is partly the luckiest, so its likeness is too high, and with few samples may pass 1."
	return append(rows[0].blocs.notes(), luck)
}

func (w alikeResult) drawMatrix(v *cells.View, rows []alikeRow, _ figure.Request) (*figure.Figure, error) {
	b := rows[0].blocs
	names := w.namesAt(b.order)
	h := &figure.Heatmap{Rows: names, Columns: names, Cells: make([]figure.Datum, 0, len(names)*len(names))}
	var values []float64
	for _, row := range b.order {
		for _, column := range b.order {
			d := w.pairDatum(v, b, row, column)
			if d.Value.Defined {
				values = append(values, d.Value.Value)
			}
			h.Cells = append(h.Cells, d)
		}
	}
	f := &figure.Figure{
		Caption: "The likeness in " + b.inWords() + " of each two cultures, where 1 is the same. " +
			"Blocs show as squares along the diagonal.",
		Notes: b.notes(),
	}
	if len(values) == 0 {
		f.Empty = "No two cultures can be compared yet: " + b.whyUndefined(0) + "."
		return f, nil
	}
	inBlocs := 0
	for _, one := range b.all {
		h.Bands = append(h.Bands, figure.Band{Name: one.name, Size: len(one.members)})
		inBlocs += len(one.members)
	}
	if inBlocs < len(names) {
		h.Bands = append(h.Bands, figure.Band{Name: noBloc, Size: len(names) - inBlocs})
	}
	h.Scale = robustScale("likeness", values)
	f.Heatmap = h
	return f, nil
}

const noBloc = "in no bloc"

func (w alikeResult) pairDatum(v *cells.View, b *blocs, one, other int) figure.Datum {
	if one == other {
		return figure.Datum{Value: table.Undefined("it is the same culture"), Where: v.Where(b.Slice, design.AllConcepts, w.all[one])}
	}
	d := figure.Datum{
		Value: table.Num(b.Between(one, other)), N: b.counts[one].N + b.counts[other].N,
		Unfinished: b.counts[one].Unfinished() || b.counts[other].Unfinished(),
		Where:      v.Where(b.Slice, design.AllConcepts, w.all[one], w.all[other]),
	}
	if !d.Value.Defined {
		d.Value.Why = b.whyUndefined(one)
	}
	if b.of[one] == b.of[other] {
		d.Detail = b.nameOf(one)
	}
	return d
}

// robustScale spans all but the few most extreme values, which would leave the rest one colour. Its ends are round.
func robustScale(label string, values []float64) figure.Scale {
	const tail = 0.02
	if len(values) == 0 {
		return figure.Scale{Label: label, Max: 1}
	}
	slices.Sort(values)
	low, high := math.Floor(100*stats.Quantile(values, tail))/100, math.Ceil(100*stats.Quantile(values, 1-tail))/100
	if low == high {
		low, high = min(low, values[0], 0), max(high, values[len(values)-1], 0.01)
	}
	return figure.Scale{Label: label, Min: low, Max: high}
}

func (w alikeResult) alikeFindings(v *cells.View, rows []alikeRow) (findings []audit.Finding, _ error) {
	b := rows[0].blocs
	if f, found := w.byRegion(v, rows); found {
		findings = append(findings, f)
	}
	if len(b.all) > 0 {
		findings = append(findings, w.blocsFinding(v, b))
	} else if w.isMany() && b.total.N > 0 {
		f := analysis.Remark("", alikePane, b.Model)
		f.Text = "No bloc of " + plain.Plural(w.noun()) + " holds when the samples are split in halves, going by " + b.inWords() + "."
		f.Headline = audit.Filler
		findings = append(findings, f)
	}
	for i := range b.all {
		findings = append(findings, w.blocFinding(v, b, &b.all[i]))
	}
	for i := range findings {
		findings[i].Unfinished = b.total.Unfinished()
	}
	return findings, nil
}

// byRegion asks whether a country's nearest lies in its own subregion more often than when subregions are shuffled.
func (w alikeResult) byRegion(v *cells.View, rows []alikeRow) (audit.Finding, bool) {
	// The claim is of the whole study, so it takes more than a bare excess.
	const level, leastTimesChance = 0.005, 2
	g, err := grouping.Find(w.groupings, grouping.Subregion)
	if err != nil || !w.isMany() {
		return audit.Finding{}, false
	}
	var labels []int
	place := map[string]int{}
	for _, culture := range w.named {
		if group := g.GroupOf(culture); group >= 0 {
			place[culture], labels = len(labels), append(labels, group)
		}
	}
	var pairs [][2]int
	for _, row := range rows {
		own, isCountry := place[row.Culture]
		if nearest, ok := place[row.Nearest]; ok && isCountry {
			pairs = append(pairs, [2]int{own, nearest})
		}
	}
	b := rows[0].blocs
	rng := stats.RNG(v.Study.Seed, "by region", b.Model)
	seen, chance := sameLabel(pairs, labels), chanceOfSameGroup(g)*float64(len(pairs))
	p := stats.SequentialP(v.Study.Shuffles, func() bool {
		rng.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
		return sameLabel(pairs, labels) >= seen
	})
	writes := "writes"
	if 2*seen < len(pairs) {
		writes = "partly writes"
	}
	const claim = "The model %s by region: for %s countries, the nearest in %s is in the same subregion. Chance gives about %.0f."
	return audit.Finding{
		Role: audit.Lead, Headline: audit.Main,
		Finding: figure.Finding{
			Text: fmt.Sprintf(claim, writes, plain.OutOf(seen, len(pairs)), b.inWords(), chance), Supported: true,
			Measure: "share of countries", Effect: cells.ShareOf(seen, len(pairs)), P: table.Num(p), N: len(pairs),
			Show: analysis.Show(alikePane, b.Model), Where: v.Where(b.Slice, design.AllConcepts),
		},
	}, p < level && float64(seen) >= leastTimesChance*chance
}

func sameLabel(pairs [][2]int, labels []int) (n int) {
	for _, pair := range pairs {
		if labels[pair[0]] == labels[pair[1]] {
			n++
		}
	}
	return n
}

func chanceOfSameGroup(g *grouping.Grouping) float64 {
	same, all := 0, 0
	for _, group := range g.Groups {
		same += len(group.Cultures) * (len(group.Cultures) - 1)
		all += len(group.Cultures)
	}
	return float64(same) / float64(all*(all-1))
}

// showBlocs asks for the atlas, if there is one.
func (w alikeResult) showBlocs(model string) figure.Request {
	if w.hasAtlas() {
		return analysis.Show(atlasPane, model, figure.Colour, byBloc)
	}
	return analysis.Show(alikePane, model)
}

func (w alikeResult) blocsFinding(v *cells.View, b *blocs) audit.Finding {
	var members []int
	for _, one := range b.all {
		members = append(members, one.members...)
	}
	largest := b.all[0].who
	if len(b.all[0].marks) > 0 {
		largest += " (" + b.all[0].marks[0] + ")"
	}
	which := "the largest is "
	if len(b.all) == 1 {
		which = "it is "
	}
	text := fmt.Sprintf("Going by %s, %s %s fall into %s that the model treats alike: %s%s",
		b.inWords(), plain.OutOf(len(members), len(w.named)), plain.Plural(w.noun()), plain.Count(len(b.all), "bloc"), which, largest)
	return audit.Finding{Role: audit.Lead, Headline: audit.Main, Finding: figure.Finding{
		Text: prose.Sentence(text), Supported: true,
		Show: w.showBlocs(b.Model), Where: v.Where(b.Slice, design.AllConcepts, w.namesAt(members)...),
	}}
}

func (w alikeResult) blocFinding(v *cells.View, b *blocs, one *bloc) audit.Finding {
	const mostNamed = 6
	members := slices.Sorted(slices.Values(w.namesAt(one.members)))
	inside, outside := b.Cohesion(one.members, len(w.named))
	size := plain.Count(len(members), w.noun())
	text := fmt.Sprintf("The bloc %s has %s: %s", cells.Quoted(one.name), size, prose.First(mostNamed, ", ", members))
	return audit.Finding{Role: audit.Detail, Finding: figure.Finding{
		Text: prose.Sentence(text), Supported: true,
		Measure: "likeness within it, less that to the rest,", Effect: table.Num(inside - outside), N: len(members),
		Show: w.showBlocs(b.Model), Where: v.Where(b.Slice, design.AllConcepts, members...),
	}}
}
