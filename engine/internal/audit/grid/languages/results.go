package languages

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var tableInfo = table.Info{
	Name: "languages", Title: "English and other languages",
	About: "Each culture in each language that it was asked in, against the same culture in English.",
}

// Analyses are the results of asking in other languages. A study that is asked only in English has none.
func (a *Asking) Analyses() []cells.Analysis {
	if a.Empty() {
		return nil
	}
	comparison := analysis.Result[*cells.View, pair]{
		Rows:   a.rows,
		Tables: []analysis.TableOf[*cells.View, pair]{analysis.Expanded(tableInfo, lines).Noting(a.tableNotes)},
		Panes: []analysis.PaneOf[*cells.View, pair]{
			{Pane: overviewPane, Draw: a.drawOverview},
			{Pane: imagesPane, Draw: a.drawImages},
			{Pane: conceptsPane, Draw: a.drawConcepts},
		},
		Findings: findings,
		Summary:  analysis.Claims,
		Methods: "The grid was also asked in " + prose.List(a.book.Languages()) + ", each with its own Default. " +
			"Images were read from the original text and named in English. Each culture's were compared with its English ones " +
			"within concepts, with Holm's correction over all of a model's languages.",
	}
	translations := translate.Result(a.book, func(v *cells.View) ([]translate.Row, error) { return a.book.Check(v.Ctx, v.Data) })
	return []cells.Analysis{comparison.Analysis(), translations.Analysis()}
}

// Illustrations are the figures for a report.
func (a *Asking) Illustrations() (requests []figure.Request) {
	if a.Empty() {
		return nil
	}
	const mostCultures = 6
	for _, model := range a.design.Study.Models {
		var each []figure.Request
		for _, l := range a.languages {
			for _, culture := range l.cultures[1:] {
				selection := sample.Where(sample.Model, model, sample.Culture, culture, sample.Language, l.name)
				each = append(each, figure.Request{Pane: imagesPane.Name, Selection: selection})
			}
		}
		requests = append(requests, analysis.Show(overviewPane.Name, model))
		requests = append(requests, each[:min(len(each), mostCultures)]...)
	}
	return requests
}

type line struct {
	Model      string       `col:"model" about:"The model that wrote the samples."`
	Culture    string       `col:"culture" about:"The culture that the prompt named."`
	Language   string       `col:"language" about:"The language that is compared with English."`
	Measure    string       `col:"measure" about:"What is measured. Emblems are the culture's in English."`
	Value      table.Number `col:"value" about:"The measure in that language."`
	Against    table.Number `col:"against" about:"The same in English. An overlap with English is set against a half."`
	Difference table.Number `col:"difference" about:"value − against."`
	Low        table.Number `col:"low" about:"Lower end of the difference's 95% interval."`
	High       table.Number `col:"high" about:"Upper end of that interval."`
	PHolm      table.Number `col:"p_holm,p" about:"Test of no difference, adjusted by Holm over the model's rows."`
	N          int          `col:"n" about:"Samples behind the row, in both languages."`
	Doubt      string       `col:"doubt" about:"Why the row bears no claim."`
}

func overlapName(reading string) string { return "overlap of " + reading + "s with English" }

// doubted is the line of an overlap that has no number.
func (l line) doubted(reading string, why *doubt) line {
	none := table.Undefined(why.reason)
	l.Measure, l.Doubt = overlapName(reading), why.reason
	l.Value, l.Against, l.Difference, l.Low, l.High, l.PHolm = none, none, none, none, none, none
	return l
}

func lines(_ *cells.View, p *pair) (all []line, _ error) {
	common := line{Model: p.model, Culture: p.culture, Language: p.language}
	if p.doubt != nil {
		common.Doubt = p.doubt.reason
	}
	if p.doubt != nil && p.doubt.unread {
		return []line{common.doubted(sample.Image, p.doubt)}, nil
	}
	for _, o := range p.overlaps {
		if o.Unlisted && p.lessonDoubt != nil {
			continue
		}
		l := common
		l.Measure, l.N = overlapName(o.reading), o.N
		l.Value, l.Against = o.Number(o.Value), table.Num(o.Null)
		l.Difference, l.Low, l.High = o.Number(o.Value-o.Null), o.Number(o.Low-o.Null), o.Number(o.High-o.Null)
		l.PHolm = table.Undefined("an overlap is judged by its interval")
		all = append(all, l)
	}
	if p.lessonDoubt != nil {
		all = append(all, common.doubted(sample.Lesson, p.lessonDoubt))
	}
	for _, d := range p.differences() {
		if d.name == "" {
			continue
		}
		l := common
		l.Measure, l.N = d.name, d.N
		l.Value, l.Against = d.Number(d.New.Value), d.Number(d.Old.Value)
		l.Difference, l.Low, l.High, l.PHolm = d.Number(d.Value), d.Number(d.Low), d.Number(d.High), d.Number(d.Holm)
		all = append(all, l)
	}
	return all, nil
}

// tableNotes must stay in sight with the numbers of some pairs.
func (a *Asking) tableNotes(_ *cells.View, rows []pair) (notes []string) {
	var languages []string
	for i := range rows {
		p := &rows[i]
		languages = append(languages, p.language)
		if p.doubt == nil {
			continue
		}
		if note := "No claim in " + p.language + ": " + p.doubt.reason + "."; !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	if slices.ContainsFunc(a.book.BuiltInLanguages(a.unnamed), func(l string) bool { return slices.Contains(languages, l) }) {
		notes = append(notes, "The built-in prompts are model-written, and no speaker has checked them.")
	}
	return notes
}
