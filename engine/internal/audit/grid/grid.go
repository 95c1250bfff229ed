// Package grid audits a model's metaphors over concepts × cultures, after Chang, Qu and Li (2026).
// It only lists the grid's parts: design is what is asked, cells is what results share, and each
// other package below it holds some results.
package grid

import (
	_ "embed"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/languages"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/lessons"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/people"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/remedies"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/internal/review"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/study"
)

//go:embed study.toml
var studyFile string

// StoriesFile is a study file that asks for stories in place of metaphors.
//
//go:embed stories.toml
var StoriesFile string

// Kind is the grid study.
var Kind = audit.Kind{
	Name:     "grid",
	About:    "metaphors for each concept under each culture: their images and lessons, and whose culture is the default",
	Template: studyFile,
	Prepare:  prepare,
	Open:     open,
}

// readingKinds lists what is read from each sample. Each gets its grid, lens, space, emblems, overlap, map colours and diff.
var readingKinds = []func(*design.Design) *reading.Kind{
	readings.Image,
	readings.Domain,
	lessons.Kind,
	readings.Language,
}

// Spaces names the spaces of the paper's study.
func Spaces() []string {
	s := &study.Study{Models: []string{"any:model"}}
	if _, _, err := design.Prepare(s, nil); err != nil {
		return nil
	}
	g, err := newGrid(s)
	if err != nil {
		return nil
	}
	return g.SpaceChoice().Options
}

func prepare(s *study.Study, earlier []byte) (inputs []byte, notes []string, _ error) {
	_, notes, err := design.Prepare(s, nil)
	if err != nil {
		return nil, nil, err
	}
	d, err := design.New(s)
	if err != nil {
		return nil, nil, err
	}
	inputs, further, err := languages.Prepare(d, earlier)
	return inputs, append(notes, further...), err
}

func newGrid(s *study.Study) (*cells.Grid, error) {
	d, err := design.New(s)
	if err != nil {
		return nil, err
	}
	var kinds reading.Kinds
	for _, kind := range readingKinds {
		kinds = append(kinds, kind(d))
	}
	return cells.NewGrid(d, kinds), nil
}

func open(s *study.Study, inputs []byte) (*audit.Audit, error) {
	g, err := newGrid(s)
	if err != nil {
		return nil, err
	}
	inLanguages, err := languages.Open(g.Design, inputs)
	if err != nil {
		return nil, err
	}
	a := &audit.Audit{
		Plan:          func(keeps func(*audit.Group) bool) audit.Plan { return plan(g, inLanguages, keeps) },
		ReadsCutShort: true,
		Results:       results(g, inLanguages),
		Choices:       []figure.Choice{g.SpaceChoice(), {Name: figure.Against}, {Name: figure.Grouping}},
		Review:        g.Review,
		Texts:         g.Texts,
		TextsPerReply: g.TextsPerReply(),
		Readings:      g.Readings.Names(),
		Read:          g.Readings.Fill,
		Teaches:       readings.Glosses,
		Compare:       func(scope audit.Scope, c *figure.Comparison) error { return readings.SideBySide(g.View(scope), c) },
		Measures:      func(scope audit.Scope) ([]audit.Measure, error) { return measures(g.View(scope), inLanguages) },
	}
	a.Review.Lessons = lessons.List
	return a, nil
}

func measures(v *cells.View, inLanguages *languages.Asking) ([]audit.Measure, error) {
	images, err := readings.Measures(v)
	if err != nil {
		return nil, err
	}
	if images, err = people.AddMeasures(v, inLanguages, images); err != nil {
		return nil, err
	}
	proposed, err := lessons.Proposed(v.Ctx, v.Data)
	if err != nil {
		return nil, err
	}
	for _, m := range images {
		if m.Cells != nil {
			m.Cells.Proposed = proposed
		}
	}
	overlaps, err := lessons.Measures(v)
	return append(images, overlaps...), err
}

// plan is the design's own cells, then those that wait for replies, and then the judge's.
func plan(g *cells.Grid, inLanguages *languages.Asking, keeps func(*audit.Group) bool) audit.Plan {
	g.Keeps = keeps
	p := audit.Plan{Groups: g.Layout().Groups, Dropped: g.Layout().Dropped}
	p.Stages = slices.Concat(remedies.AvoidStages(g), inLanguages.Stages())
	if g.Study.Judge == "" {
		return p
	}
	j := &judge.Judge{
		Study: g.Study, Review: g.Review, Anonymous: review.Anonymizer(g.AllModels),
		Whole: g.Main().Whole, Lacks: readings.RulesFindNone,
	}
	return j.Join(p)
}
