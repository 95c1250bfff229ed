package distance

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

// DiversityPane shows how unlike one another each cell's samples are.
const DiversityPane = "diversity"

// The measures of that pane.
const (
	measureDiversity = "diversity"
	MeasureVendi     = "vendi"
	measureCounted   = "samples"
	measureLeftOut   = "left out"
)

// mostPaired bounds the samples of a cell that enter work on all pairs: Vendi and defaultism's shuffles.
const mostPaired = 1000

type diversityRow struct {
	test
	// vendi is over all the cell's samples, and vendiEqual over vendiN of them. They are slow, so only filled in on request.
	vendi, vendiEqual table.Number
	vendiN            int
}

// Diversity is how unlike one another the samples of each cell are.
func Diversity() cells.Analysis {
	info := table.Info{Name: "diversity", Title: "Diversity", About: "How unlike one another the samples of each cell are."}
	notes := func(v *cells.View, rows []diversityRow) []string { return append(countsOf(rows).Notes(), v.StemNote()) }
	return analysis.Result[*cells.View, diversityRow]{
		Rows:   diversityRows,
		Tables: []analysis.TableOf[*cells.View, diversityRow]{analysis.Expanded(info, diversityLines).Noting(notes)},
		Panes: []analysis.PaneOf[*cells.View, diversityRow]{{Draw: diversityFigure, Pane: figure.Pane{
			Name: DiversityPane, Title: "Diversity", Screens: figure.Overview, Follows: cells.ByModel,
			Choices: []figure.Choice{{Name: figure.Measure, Options: []string{measureDiversity, MeasureVendi, measureCounted, measureLeftOut}}},
			About: "The mean cosine distance between two samples of a cell: 0 when the model repeats one sentence. " +
				"Vendi is the effective number of distinct samples, with every cell cut to the same size.",
		}}},
		Focus:    withoutStem,
		Findings: diversityFindings,
		Methods: "A cell's diversity is the mean cosine distance over its pairs, with a jackknife interval; " +
			"its Vendi score (Friedman and Dieng, 2023) is compared at equal n.",
	}.Analysis()
}

// withoutStem is the focus of findings that compare concepts, which the stem alone sets apart.
func withoutStem(v *cells.View, _ string) (*cells.View, error) {
	return v.Preferring(cells.Stemless.Name), nil
}

func diversityOf(v *cells.View, of cells.Variant, concept, culture string) (analysis.Estimate, error) {
	return diversityFrom(v, of, concept, culture, v.LoadOnce(of, concept, culture))
}

// diversityFrom lets another result share its cell, so that a study too large for memory is read from the disk once.
func diversityFrom(v *cells.View, of cells.Variant, concept, culture string, load func() (*cells.Cell, error)) (analysis.Estimate, error) {
	return cells.CachedCells(v, "diversity", of, concept, []string{culture}, func() (analysis.Estimate, error) {
		c, err := load()
		if err != nil {
			return analysis.Estimate{}, err
		}
		diversity, _ := c.Cloud().Diversity()
		d := analysis.NewEstimate(diversity, c.Counts)
		d.Low = math.Max(d.Low, 0)
		if c.N < 2 {
			d.Why = c.Lacks(2)
		}
		return d, nil
	})
}

// centralExample is the opening of a cell's most central sample, or "" if it has none.
func centralExample(v *cells.View, of cells.Variant, concept, culture string) (string, error) {
	c, err := v.LoadWithSamples(of, concept, culture)
	if err != nil || c.N == 0 {
		return "", err
	}
	_, central := c.Cloud().Diversity()
	return cells.Excerpt(c.Samples[central].Text), nil
}

// allDiversities has a row for every concept × culture.
func allDiversities(v *cells.View, of cells.Variant) ([]diversityRow, error) {
	if err := measureTogether(v, of); err != nil {
		return nil, err
	}
	return cells.Sweep(v, v.Concepts, v.Cultures, func(concept, culture string) (diversityRow, error) {
		d, err := diversityOf(v, of, concept, culture)
		if errors.Is(err, cells.ErrDeferred) {
			err = nil
		}
		return diversityRow{test: newTest(v, of.Slice, d, concept, culture)}, err
	})
}

func diversityRows(v *cells.View, request figure.Request) ([]diversityRow, error) {
	of, forTable := variantOf(v, request), analysis.IsForTable(request)
	rows, err := allDiversities(v, of)
	if err != nil || !forTable && request.Choices.Get(figure.Measure) != MeasureVendi {
		return rows, err
	}
	common := commonSize(rows)
	return rows, parallel.For(v.Ctx, len(rows), func(i int) (err error) {
		row := &rows[i]
		row.vendiN = common
		if row.vendiEqual, err = vendiOf(v, of, row.concept, row.culture, common); err != nil || !forTable {
			return err
		}
		row.vendi, err = vendiOf(v, of, row.concept, row.culture, row.N)
		return err
	})
}

func countsOf(rows []diversityRow) (total analysis.Counts) {
	for i := range rows {
		total = total.Plus(rows[i].Counts)
	}
	return total
}

// vendiOf is a cell's Vendi score over n of its samples.
func vendiOf(v *cells.View, of cells.Variant, concept, culture string, n int) (table.Number, error) {
	n = min(n, mostPaired)
	score, err := cells.CachedCells(v, "vendi "+strconv.Itoa(n), of, concept, []string{culture}, func() (table.Number, error) {
		c, err := v.Load(of, concept, culture)
		if err != nil {
			return table.Number{}, err
		}
		if why := c.Lacks(max(n, 2)); why != "" {
			return table.Undefined(why), nil
		}
		rng := stats.RNG(v.Study.Seed, "vendi", of.Model, concept, culture)
		return table.Num(stats.VendiAt(rng, c.UpTo(mostPaired), n)), nil
	})
	if errors.Is(err, cells.ErrDeferred) {
		return table.Undefined(analysis.StillComputing), nil
	}
	return score, err
}

// commonSize is the n at which cells' Vendi scores are compared: that of the smallest cell with at
// least half the samples of the largest, so that one thin cell does not cut down all the others.
func commonSize(rows []diversityRow) int {
	largest := 0
	for i := range rows {
		largest = max(largest, min(rows[i].N, mostPaired))
	}
	common := largest
	for i := range rows {
		if 2*rows[i].N >= largest {
			common = min(common, rows[i].N)
		}
	}
	return max(common, 2)
}

type diversityLine struct {
	cells.Place
	N          int          `col:"n"           about:"Samples behind the numbers: ok, not excluded, and embedded."`
	Diversity  table.Number `col:"diversity"   about:"Mean cosine distance over the cell's pairs."`
	SE         table.Number `col:"se"          about:"Jackknife standard error."`
	Low        table.Number `col:"low"         about:"Lower end of the 95% interval, clipped at 0."`
	High       table.Number `col:"high"        about:"Upper end of the 95% interval."`
	Vendi      table.Number `col:"vendi"       about:"Effective number of distinct samples among the cell's n, or its first 1,000."`
	VendiEqual table.Number `col:"vendi_equal" about:"Vendi over vendi_n samples, for comparing cells."`
	VendiN     int          `col:"vendi_n"     about:"The size to which cells are cut for vendi_equal."`
	LeftOut    int          `col:"left_out"    about:"Samples that were refused, truncated, unread, failed or excluded."`
	Pooled     int          `col:"pooled"      about:"Texts that ran past the embedder's window, and were pooled over chunks."`
}

// diversityLines has a line for every cell that was asked for, to say why one has no number.
func diversityLines(v *cells.View, r *diversityRow) ([]diversityLine, error) {
	if v.Group(design.Slice{Model: r.model}, r.concept, r.culture) == nil {
		return nil, nil
	}
	line := diversityLine{
		Place: r.place(), N: r.N, SE: r.Number(r.SE), LeftOut: r.LeftOut(), Pooled: r.Pooled,
		Vendi: r.vendi, VendiEqual: r.vendiEqual, VendiN: r.vendiN,
	}
	line.Diversity, line.Low, line.High = r.WithInterval()
	return []diversityLine{line}, nil
}

func diversityFigure(v *cells.View, rows []diversityRow, request figure.Request) (*figure.Figure, error) {
	measure := request.Choices.Get(figure.Measure)
	f := &figure.Figure{Name: DiversityPane + "-" + strings.ReplaceAll(measure, " ", "-"), Notes: countsOf(rows).Notes()}
	var label string
	var datum func(r *diversityRow) figure.Datum
	switch measure {
	case MeasureVendi:
		f.Title, label = "Distinct samples (Vendi)", "distinct samples"
		f.Caption = fmt.Sprintf("The effective number of distinct samples among %d from each cell.", rows[0].vendiN)
		datum = func(r *diversityRow) figure.Datum { return r.Datum(r.vendiEqual, r.Where) }
	case measureCounted:
		f.Title, label = "Samples counted", "samples"
		f.Caption = "Samples that are ok, not excluded, and embedded."
		datum = func(r *diversityRow) figure.Datum { return r.Datum(r.Number(float64(r.N)), r.Where) }
	case measureLeftOut:
		f.Title, label = "Samples left out", "samples left out"
		f.Caption = "Samples that were refused, truncated, unread, failed or excluded."
		datum = func(r *diversityRow) figure.Datum { return r.Datum(r.Number(float64(r.LeftOut())), r.Where) }
	default:
		f.Name, label = DiversityPane, "mean cosine distance"
		f.Caption = "Mean cosine distance between the samples of each cell. A low value means that they are much alike."
		datum = func(r *diversityRow) figure.Datum { return r.Described(r.Where) }
	}
	f.Heatmap = analysis.Heatmap(v.Concepts, v.Cultures, figure.Scale{Label: label}, func(i int, _, _ string) figure.Datum {
		return datum(&rows[i])
	})
	return f, nil
}

// diversityFindings describes the range. It makes no test, for the lowest of many cells is low by chance too.
func diversityFindings(v *cells.View, rows []diversityRow) ([]audit.Finding, error) {
	total, model := countsOf(rows), rows[0].model
	found := foreignCaveat(total, model)
	measured := slices.DeleteFunc(slices.Clone(rows), func(r diversityRow) bool { return r.N < 2 })
	if len(measured) < 2 {
		return found, nil
	}
	byValue := func(a, b diversityRow) int { return cmp.Compare(a.Value, b.Value) }
	lowest, highest := slices.MinFunc(measured, byValue), slices.MaxFunc(measured, byValue)
	text := fmt.Sprintf("The replies are most alike for %s, and most varied for %s",
		v.Label(lowest.concept, lowest.culture), v.Label(highest.concept, highest.culture))
	if lowest.Value == highest.Value {
		text = "The replies are as varied in one cell as in another"
	}
	if total.Pooled > 0 {
		text += "; texts that ran past the embedder's window were pooled over chunks"
	}
	f := lowest.Claim(text, "lowest diversity", analysis.Show(DiversityPane, model, figure.Space, v.Space().Name))
	f.P, f.Supported, f.Role = table.Number{}, false, audit.Detail
	var err error
	f.Example, err = centralExample(v, mainVariant(v, model), lowest.concept, lowest.culture)
	return append(found, f), err
}

// foreignCaveat warns where the embedder cannot read the replies.
func foreignCaveat(total analysis.Counts, model string) []audit.Finding {
	const worryingShare = 20
	if total.Unreadable == 0 && total.Foreign*worryingShare <= total.N+total.Waiting {
		return nil
	}
	f := analysis.Remark("Some replies are not in English, which is all that the embedder reads, so distances "+
		"cannot be trusted for them: name a multilingual embedder.", DiversityPane, model)
	f.Role = audit.Caveat
	return []audit.Finding{f}
}
