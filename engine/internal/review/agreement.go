package review

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	resamples = 2000
	// fewestForInterval is the least number of samples that a bootstrap can say anything from.
	fewestForInterval = 10
	// mostPaired is the largest team whose pairs are listed too.
	mostPaired = 6
)

type agreementRow struct {
	Reviewers string       `col:"reviewers" about:"Who is compared."`
	N         int          `col:"n"         about:"Samples that at least two of them labelled."`
	Same      table.Number `col:"same"      about:"Share of those on which they all agree."`
	Alpha     table.Number `col:"alpha"     about:"Krippendorff's alpha: ordinal for a scale, nominal otherwise."`
	Low       table.Number `col:"low"       about:"Lower end of its 95% bootstrap interval over samples."`
	High      table.Number `col:"high"      about:"Upper end of that interval."`
	Blind     bool         `col:"blind"     about:"Whether the labels are known to be blind. Others are compared only where no two blind ones can be."`
}

// agreement rests on blind labels alone. Where no sample has two, as in a store that did not
// record which were blind, it takes all the labels and says so.
func (r Results) agreement(marked []*sample.Sample) []agreementRow {
	blind := make([]*sample.Sample, len(marked))
	for i, s := range marked {
		blind[i] = &sample.Sample{Marks: slices.DeleteFunc(labelsOf(s), func(m sample.Mark) bool { return m.Basis == sample.Open })}
	}
	if rows := r.compareAll(blind); len(rows) > 0 && rows[0].N > 0 {
		for i := range rows {
			rows[i].Blind = true
		}
		return rows
	}
	return r.compareAll(marked)
}

func (r Results) compareAll(marked []*sample.Sample) []agreementRow {
	var labels []sample.Mark
	for _, s := range marked {
		labels = append(labels, labelsOf(s)...)
	}
	team := reviewersOf(labels)
	if len(team) < 2 {
		return nil
	}
	rows := []agreementRow{r.compare(marked, team)}
	if len(team) > 2 && len(team) <= mostPaired {
		for i, first := range team {
			for _, second := range team[i+1:] {
				rows = append(rows, r.compare(marked, []string{first, second}))
			}
		}
	}
	return rows
}

func (r Results) compare(marked []*sample.Sample, team []string) agreementRow {
	categories := r.categories(marked)
	var units [][]int
	same := 0
	for _, s := range marked {
		var unit []int
		for _, mark := range labelsOf(s) {
			if slices.Contains(team, mark.Reviewer) {
				unit = append(unit, slices.Index(categories, mark.Value))
			}
		}
		if len(unit) < 2 {
			continue
		}
		units = append(units, unit)
		if slices.Min(unit) == slices.Max(unit) {
			same++
		}
	}
	level := stats.Nominal
	if r.Scheme.Ordered {
		level = stats.Ordinal
	}
	row := agreementRow{Reviewers: strings.Join(team, ", "), N: len(units)}
	row.Same = table.NumOr(float64(same)/float64(len(units)), "they labelled no sample in common")
	row.Alpha = table.NumOr(stats.Alpha(units, level), "needs samples in common, with two different labels among them")
	switch {
	case len(units) < fewestForInterval:
		row.Low = table.Undefined("needs 10 samples in common")
		row.High = row.Low
	case same == len(units):
		row.Low = table.Undefined("no disagreement to resample")
		row.High = row.Low
	default:
		low, high := stats.AlphaInterval(stats.RNG(r.Seed, "agreement"), units, level, resamples)
		row.Low, row.High = table.Num(low), table.Num(high)
	}
	return row
}

func drawAgreement(f *figure.Figure, rows []agreementRow) {
	if len(rows) == 0 {
		f.Empty = "Agreement needs labels from two reviewers."
		return
	}
	if !rows[0].Blind {
		f.Notes = []string{"These labels are not known to be blind, so one reviewer may have followed another."}
	}
	f.Intervals = &figure.Intervals{
		Scale:  figure.Scale{Label: "Krippendorff's alpha", Min: -0.2, Max: 1},
		Guides: []figure.Guide{{Label: "chance"}, {Label: "reliable", Value: 0.8}},
	}
	for _, row := range rows {
		datum := figure.Datum{Value: row.Alpha, Low: row.Low, High: row.High, N: row.N, Detail: "share with the same label " + row.Same.String()}
		f.Intervals.Rows = append(f.Intervals.Rows, figure.Estimate{Label: row.Reviewers, Datum: datum})
		f.Intervals.Scale.Min = min(f.Intervals.Scale.Min, row.Alpha.Or(0), row.Low.Or(0))
	}
}

func disputed(marked []*sample.Sample) []*sample.Sample {
	return slices.DeleteFunc(slices.Clone(marked), func(s *sample.Sample) bool { return !s.Disputed() })
}

func verdicts(s *sample.Sample) string {
	var each []string
	for _, reviewer := range reviewersOf(labelsOf(s)) {
		each = append(each, reviewer+": "+s.Mark(reviewer, sample.Label).Value)
	}
	return strings.Join(each, "; ")
}

func disagreementsTable(facetNames []string, disputed []*sample.Sample) *table.Table {
	type row struct {
		Index   int    `col:"index"  about:"The sample's index, as in the samples table."`
		Text    string `col:"text"   about:"The sample's text."`
		Labels  string `col:"labels" about:"Each reviewer's label."`
		Settled string `col:"settled" about:"The label that settles it, if anyone has."`
	}
	var rows []row
	var facets []sample.Facets
	for _, s := range disputed {
		rows = append(rows, row{s.Index, s.Text, verdicts(s), s.Settled().Value})
		facets = append(facets, s.Facets)
	}
	return audit.WithFacets(table.Of(disagreementsInfo, rows), facetNames, facets)
}

func drawDisagreements(f *figure.Figure, disputed []*sample.Sample) {
	list := &figure.List{}
	for _, s := range disputed {
		title := prose.Join(" · ", s.Facets.Only(sample.Concept, sample.Culture).String(), verdicts(s))
		if settled := s.Settled(); settled.Value != "" {
			title += " · settled as " + settled.Value + " by " + settled.Reviewer
		}
		list.Entries = append(list.Entries, figure.Entry{
			Title: title, IDs: []sample.ID{s.ID},
			Datum: figure.Datum{N: 1, Where: s.Facets},
			Lines: []figure.Line{{Text: s.Text}},
		})
	}
	if len(list.Entries) == 0 {
		f.Empty = "No sample has two different labels."
		return
	}
	f.List, f.Notes = list, []string{"Settling a dispute leaves the reviewers' own labels, and their agreement, as they are."}
}
