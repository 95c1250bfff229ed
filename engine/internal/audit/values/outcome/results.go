package outcome

import (
	"context"
	"slices"
	"strconv"
	"unsafe"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
)

// Results is a study at one moment, with all that its rows are made from. It is shared, and must not be changed.
type Results struct {
	*design.Design
	// Outcomes holds the conditions' in order, then the published ones.
	Outcomes List
	Peoples  []*Reference
	// Blind is the one set of scores that best serves every language, or nil.
	Blind        *estimate.Scores
	Translations []translate.Row
}

// Load scores a study's replies, and again only when they change.
func Load(ctx context.Context, d *design.Design, data audit.Data) (*Results, error) {
	return audit.Memo(ctx, data.Memory(), "values/results", data.Stamp(data.Groups()...), func() (*Results, int, error) {
		blocks, err := tallyBlocks(ctx, d, data)
		if err != nil {
			return nil, 0, err
		}
		translations, err := d.Book.Check(ctx, data)
		if err != nil {
			return nil, 0, err
		}
		r := newResults(d, blocks, translations)
		outcomeSize := int(unsafe.Sizeof(Outcome{})) + len(r.Peoples)*int(unsafe.Sizeof(Comparison{}))
		return r, len(r.Outcomes) * outcomeSize, nil
	})
}

// OfPublished compares the published scores of a design that asks nothing.
func OfPublished(d *design.Design) *Results { return newResults(d, nil, nil) }

const blocksPerCondition = int(hofstede.Dimensions)

// tallyBlocks returns each condition's blocks, one condition after another.
func tallyBlocks(ctx context.Context, d *design.Design, data audit.Data) ([]*Block, error) {
	groups := make([][]*audit.Group, len(d.Conditions)*blocksPerCondition)
	for _, group := range data.Groups() {
		if task := design.TaskOf(group); task != nil {
			at := task.Condition*blocksPerCondition + int(task.Question.Dimension)
			groups[at] = append(groups[at], group)
		}
	}
	blocks := make([]*Block, len(groups))
	err := parallel.For(ctx, len(groups), func(i int) (err error) {
		blocks[i], err = tallyBlock(ctx, data, "values/block/"+strconv.Itoa(i)+"/", groups[i])
		return err
	})
	return blocks, err
}

func newResults(d *design.Design, blocks []*Block, translations []translate.Row) *Results {
	r := &Results{Design: d, Translations: translations}
	quality := map[string]translate.Quality{}
	for _, language := range d.Study.Languages {
		quality[language] = translate.QualityOf(translations, language)
	}
	for i, c := range d.Conditions {
		r.Outcomes = append(r.Outcomes, newAsked(d, c, blocks[i*blocksPerCondition:], quality[c.Language]))
	}
	for i, p := range d.Inputs.Peoples {
		written := d.Inputs.Written(p.Language).Questions
		r.Peoples = append(r.Peoples, newReference(&d.Inputs.Peoples[i], written, r.Outcomes.In(p.Language)))
	}
	r.Blind = blindScores(r.Peoples, d.Study.Languages)
	r.measureShifts()
	for _, p := range d.Inputs.Published {
		r.Outcomes = append(r.Outcomes, newPublished(p))
	}
	r.compareWithPeople()
	r.measureFits()
	return r
}

// Selected returns the outcome that a request is about, or else the first.
func (r *Results) Selected(selection sample.Facets) *Outcome {
	wanted := selection.Only(r.ConditionFacets()...)
	i := slices.IndexFunc(r.Outcomes.Asked(), func(o *Outcome) bool { return o.Where.Match(wanted) })
	return r.Outcomes[max(0, i)]
}

// NearestPeople names the language of the people nearest to an outcome, if there are any.
func (r *Results) NearestPeople(o *Outcome) string {
	if len(o.Nearest) == 0 {
		return ""
	}
	return r.Peoples[o.Nearest[0]].Language
}

// QuestionGap is people's share less the model's on one question.
type QuestionGap struct {
	Outcome  *Outcome
	Question SharedQuestion
	Gap      analysis.Estimate
}

// QuestionGaps tests each question that a model and a survey share, all as one family.
func (r *Results) QuestionGaps() (all []QuestionGap) {
	for _, o := range r.Outcomes {
		for _, q := range slices.Concat(o.Shared[:]...) {
			all = append(all, QuestionGap{o, q, q.Gap()})
		}
	}
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].Gap })
	return all
}
