package values

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// view is a study's outcomes, for the length of one request.
type view struct {
	*outcome.Results
	scope audit.Scope
}

func load(d *design.Design, scope audit.Scope) (*view, error) {
	r, err := outcome.Load(scope.Ctx, d, scope.Data)
	if err != nil {
		return nil, err
	}
	return &view{r, scope}, nil
}

// Models implements [analysis.Study]. The published ones come last.
func (v *view) Models() (models []string) {
	if v.scope.Model != "" {
		return []string{v.scope.Model}
	}
	for _, o := range v.Outcomes {
		if !slices.Contains(models, o.Model) {
			models = append(models, o.Model)
		}
	}
	return models
}

// requested lists the outcomes that a request selects: one model's, or just one for a pane that follows the language.
func (v *view) requested(request figure.Request) outcome.List {
	if request.Selection.Get(sample.Language) != "" {
		return outcome.List{v.Selected(request.Selection)}
	}
	return v.Outcomes.Of(request.Selection.Get(sample.Model))
}

// notes are what must stay in sight with these outcomes' numbers, the gravest first.
func (v *view) notes(shown ...*outcome.Outcome) []string {
	notes := flagNotes(shown)
	if slices.ContainsFunc(shown, func(o *outcome.Outcome) bool { return o.Counts().Unfinished() }) {
		notes = append(notes, "Answers are still to come, so these numbers are provisional.")
	}
	if v.Inputs.Starter {
		notes = append(notes, "The starter questions are model-written and not validated.")
	}
	for _, o := range shown {
		note := "Published scores are from " + o.Source + ", and may rest on other questions."
		if o.Published() && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	if slices.ContainsFunc(shown, func(o *outcome.Outcome) bool { return o.Doubt != "" }) {
		notes = append(notes, inputs.PaperDoubtNote)
	}
	for _, language := range v.Inputs.Surveyed() {
		if own := outcome.List(shown).Sound().In(language); len(own) > 0 {
			notes = append(notes, surveyNote(own[0]))
		}
	}
	return notes
}

func flagNotes(shown outcome.List) (notes []string) {
	const mostNamed = 6
	for _, o := range shown.Asked() {
		trouble := o.Flag(&o.Tally)
		if o.Unasked > 0 {
			trouble = prose.Join("; ", trouble, plain.Count(o.Unasked, "question")+" not asked, for want of a translation")
		}
		if trouble != "" {
			notes = append(notes, o.FullName()+": "+trouble+".")
		}
	}
	if more := len(notes) - mostNamed; more > 0 {
		return append(notes[:mostNamed], fmt.Sprintf("%d more are flagged: see the flag column of the similarity table.", more))
	}
	return notes
}

// surveyNote says how an outcome was compared with the survey in its language.
func surveyNote(o *outcome.Outcome) string {
	shared := len(slices.Concat(o.Shared[:]...))
	if shared == 0 {
		return "The survey in " + o.Language + " has none of the model's questions, so a difference may come from the questions."
	}
	const note = "Differences from the survey in %s rest on the %s that both people and the model answered."
	return fmt.Sprintf(note, o.Language, plain.Count(shared, "question"))
}

// tableNotes adds what a table of models' scores has room to say.
func tableNotes[R any](v *view, _ []R) []string {
	notes := v.notes(v.Outcomes...)
	for _, language := range v.Book.Languages() {
		if n := translate.QualityOf(v.Translations, language).Doubtful; n > 0 {
			notes = append(notes, plain.Count(n, "translation")+" into "+language+" should be looked at: see the translations table.")
		}
	}
	if len(v.Inputs.Surveyed()) < len(v.Peoples) {
		notes = append(notes, "People's scores from a table come without their sampling error, so intervals and tests take them as exact.")
	}
	return notes
}
