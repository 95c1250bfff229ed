package document

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/progress"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
)

// mostPlates is the number of figures in a short report.
const mostPlates = 8

// ShortReport gathers the summary and a section for each question that has an answer. It computes
// no figure that it leaves out, and no table. Formats for programs have no short form.
func ShortReport(ctx context.Context, v *views.View, format report.Format) (*report.Document, error) {
	if !isForReading(format) {
		return Report(ctx, v, format)
	}
	v = v.Pinned() // all parts show one moment, even during a run
	doc, err := opening(ctx, v)
	if err != nil {
		return nil, err
	}
	o := newOutline(v, doc.Summary, doc.Findings)
	if err := o.illustrate(ctx, format); err != nil {
		return nil, err
	}
	doc.Short = &report.Short{}
	for _, q := range o.questions {
		section := report.Section{Question: q.text, Claims: q.claims(), Plates: q.plates}
		if len(section.Claims)+len(section.Plates) == 0 {
			continue
		}
		if i := quotable(section.Claims); i >= 0 {
			section.Quoted = i
			if section.Quotes, err = quotesFor(ctx, v, section.Claims[i], doc.Short.Sections); err != nil {
				return nil, err
			}
		}
		doc.Short.Sections = append(doc.Short.Sections, section)
	}
	doc.Short.Unshown = o.unshown(doc.Summary, without(doc.Findings, doc.Short.Claims()))
	if format == report.HTML {
		doc.Samples, err = clickable(ctx, v, slices.Concat(doc.Summary, doc.Short.Claims(), doc.Short.Unshown))
	}
	return doc, err
}

// outline sorts a study's findings and figures under its questions.
type outline struct {
	view      *views.View
	panes     []figure.Pane
	questions []*question
	// answered lists the questions that have an answer, the strongest first.
	answered []*question
}

type question struct {
	text string
	// Its findings, the strongest first. Those that are open stand last among the details.
	answers, details []figure.Finding
	// inSummary counts the first answers, which the summary has too.
	inSummary int
	// touched is set if any finding is on it, even one with no numbers.
	touched bool
	plates  []report.Plate
}

func newOutline(v *views.View, summary, findings []figure.Finding) *outline {
	o := &outline{view: v, panes: v.Panes()}
	for _, pane := range o.panes {
		if o.questionOf(pane.Name) == nil {
			o.questions = append(o.questions, &question{text: pane.Heading()})
		}
	}
	var open []figure.Finding
	for i, f := range slices.Concat(summary, without(findings, summary)) {
		q, inSummary := o.questionOf(f.Show.Pane), i < len(summary)
		if q == nil {
			continue
		}
		q.touched = true
		switch {
		case f.Evidence() == "", f.Caveat && !inSummary:
		case f.Undecided:
			open = append(open, f)
		case f.Minor && (!f.Supported || len(q.answers) > 0):
			q.details = append(q.details, f)
		default:
			o.answer(q, f, inSummary)
		}
	}
	for _, f := range open {
		q := o.questionOf(f.Show.Pane)
		q.details = append(q.details, f)
	}
	return o
}

func (o *outline) answer(q *question, f figure.Finding, inSummary bool) {
	if len(q.answers) == 0 {
		o.answered = append(o.answered, q)
	}
	q.answers = append(q.answers, f)
	if inSummary {
		q.inSummary++
	}
}

func (o *outline) questionOf(paneName string) *question {
	for _, pane := range o.panes {
		for _, q := range o.questions {
			if pane.Name == paneName && q.text == pane.Heading() {
				return q
			}
		}
	}
	return nil
}

// without leaves out the findings that some others already say.
func without(findings, others []figure.Finding) []figure.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f figure.Finding) bool { return slices.ContainsFunc(others, f.Repeats) })
}

// claims are what the summary says on the question, and then the strongest finding of each other model and figure.
// If none of them counts samples, a detail that does is added. A figure whose question has no answer has its details instead.
func (q *question) claims() (claims []figure.Finding) {
	const most = 3
	candidates := q.answers
	if len(candidates) == 0 && len(q.plates) > 0 {
		candidates = q.details
	}
	modelOf := func(f figure.Finding) string { return f.Show.Selection.Get(sample.Model) }
	take := func(f figure.Finding, told func(other figure.Finding) bool) {
		if len(claims) < max(most, q.inSummary) && !slices.ContainsFunc(claims, told) {
			claims = append(claims, f)
		}
	}
	claims = slices.Clone(candidates[:q.inSummary])
	for _, f := range candidates {
		take(f, func(other figure.Finding) bool { return modelOf(other) == modelOf(f) })
	}
	for _, f := range candidates {
		take(f, func(other figure.Finding) bool { return other.Show.Pane == f.Show.Pane })
	}
	for _, f := range q.details {
		if f.Count > 0 && len(claims) > 0 {
			take(f, func(other figure.Finding) bool { return other.Count > 0 })
		}
	}
	return claims
}

// illustrate draws the study's staple figures, and then one for each answer that has none, while there is room.
func (o *outline) illustrate(ctx context.Context, format report.Format) error {
	plates := 0
	draw := func(q *question, request figure.Request) error {
		if plates == mostPlates {
			return nil
		}
		progress.Tell(ctx, "computing figures", plates, 0)
		plate, err := sideBySide(ctx, o.view, *paneNamed(o.panes, request.Pane), request)
		if err == nil && len(plate.Panels) > 0 {
			q.plates = append(q.plates, plate)
			plates++
		}
		return err
	}
	all := illustrations(o.view, o.panes)
	staples := o.staples(all, format)
	for _, request := range staples {
		if err := draw(o.questionOf(request.Pane), request); err != nil {
			return err
		}
	}
	for _, q := range o.answered {
		if len(q.plates) > 0 {
			continue
		}
		if err := draw(q, q.answers[0].Show); err != nil {
			return err
		}
	}
	// A kind of study with no staples shows what the model said in its first illustration.
	if len(staples) == 0 && len(all) > 0 && len(o.questionOf(all[0].Pane).plates) == 0 {
		return draw(o.questionOf(all[0].Pane), all[0])
	}
	return nil
}

// staples keeps the first illustration of each staple pane.
// Markdown gives a figure's numbers, so it goes without maps, which have none.
func (o *outline) staples(illustrations []figure.Request, format report.Format) (requests []figure.Request) {
	for _, request := range illustrations {
		asked := slices.ContainsFunc(requests, func(r figure.Request) bool { return r.Pane == request.Pane })
		pane := paneNamed(o.panes, request.Pane)
		undrawn := format == report.Markdown && pane.Screens&figure.Map != 0
		if pane.Staple && !asked && !undrawn {
			requests = append(requests, request)
		}
	}
	return requests
}

// unshown lists what is open, the caveats, and the questions on which nothing was found.
// What the summary says is repeated only for its numbers.
func (o *outline) unshown(summary, findings []figure.Finding) []figure.Finding {
	const most = 10
	findings = slices.DeleteFunc(findings, func(f figure.Finding) bool {
		return !f.Undecided && !f.Caveat || f.Evidence() == "" && slices.ContainsFunc(summary, f.Repeats)
	})
	if len(findings) > most {
		findings = append(findings[:most], figure.Finding{Text: "The full report has more of these."})
	}
	var silent []string
	for _, q := range o.questions {
		if !q.touched && len(q.plates) == 0 {
			silent = append(silent, "“"+q.text+"”")
		}
	}
	if len(silent) > 0 {
		findings = append(findings, figure.Finding{Text: "The study gives no answer to " + prose.List(silent)})
	}
	return findings
}
