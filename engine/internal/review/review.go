// Package review tabulates what reviewers made of a study's samples, whatever its kind.
package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// Results are the reviewers' tables and panes.
type Results struct {
	Scheme audit.Review
	Seed   uint64
	// Models lists the study's, so that a figure of one among several can name it.
	Models func() []string
	// Marked lists the groups that a reviewer has touched.
	Marked func() []*audit.Group
}

var (
	labelsInfo = table.Info{
		Name: "labels", Title: "Reviewers' marks", Long: true,
		About: "What each reviewer made of each sample that they marked.",
	}
	agreementInfo = table.Info{
		Name: "agreement", Title: "Do the reviewers agree?",
		About: "Krippendorff's alpha over the samples that two or more reviewers labelled: " +
			"1 is full agreement, and 0 is what chance gives.",
	}
	disagreementsInfo = table.Info{
		Name: "disagreements", Title: "Where do the reviewers disagree?",
		About: "The samples that reviewers labelled differently.",
	}
)

// marks is the samples that reviewers have marked.
type marks struct {
	Results
	samples []*sample.Sample
	facets  []string
}

// Models implements [analysis.Study].
func (m marks) Models() []string { return m.Results.Models() }

const question = "What do reviewers say?"

// Set makes the reviewers' tables and panes.
func (r Results) Set() audit.Results {
	return &analysis.Set[marks]{
		Load: func(scope audit.Scope) (marks, error) {
			samples, err := r.marked(scope.Ctx, scope.Data)
			unmarkedPeople := func(g *audit.Group) bool {
				return g.IsPeople() && !slices.ContainsFunc(samples, func(s *sample.Sample) bool { return s.Facets.Match(g.Facets) })
			}
			return marks{r, samples, audit.FacetNames(slices.DeleteFunc(slices.Clone(scope.Groups()), unmarkedPeople))}, err
		},
		Analyses: []analysis.Analysis[marks]{labelsResult(), agreementResult(), disagreementsResult()},
	}
}

// paneOf makes a pane whose figure opens with the title and the caption of a table.
func paneOf[R any](info table.Info, draw func(*figure.Figure, marks, []R, figure.Request), follows ...string) []analysis.PaneOf[marks, R] {
	return []analysis.PaneOf[marks, R]{{
		Pane: figure.Pane{Name: info.Name, Title: info.Title, About: info.About, Screens: figure.Tests, Follows: follows},
		Draw: func(m marks, rows []R, request figure.Request) (*figure.Figure, error) {
			f := &figure.Figure{Title: info.Title, Caption: info.About}
			draw(f, m, rows, request)
			return f, nil
		},
	}}
}

// labelsResult has a row for each marked sample.
func labelsResult() analysis.Analysis[marks] {
	shares := table.Info{
		Name: labelsInfo.Name, Title: "How were the samples labelled?",
		About: "The share of each label among the labelled samples. " +
			"A sample with several reviewers is split evenly among their labels.",
	}
	build := func(m marks, marked []*sample.Sample) (*table.Table, error) {
		return labelsTable(m.facets, marked), nil
	}
	draw := func(f *figure.Figure, m marks, marked []*sample.Sample, request figure.Request) {
		if models := m.Models(); len(models) > 1 {
			f.Title += " · " + study.ShortestName(request.Selection.Get(sample.Model), models)
		}
		m.drawShares(f, marked, request.Selection)
	}
	return analysis.Result[marks, *sample.Sample]{
		Question: question,
		Rows:     func(m marks, _ figure.Request) ([]*sample.Sample, error) { return m.samples, nil },
		Once:     true,
		Tables:   []analysis.TableOf[marks, *sample.Sample]{analysis.Whole(labelsInfo, build)},
		Panes:    paneOf(shares, draw, sample.Model),
	}.Analysis()
}

func agreementResult() analysis.Analysis[marks] {
	draw := func(f *figure.Figure, _ marks, rows []agreementRow, _ figure.Request) { drawAgreement(f, rows) }
	return analysis.Result[marks, agreementRow]{
		Question: question,
		Rows:     func(m marks, _ figure.Request) ([]agreementRow, error) { return m.agreement(m.samples), nil },
		Once:     true,
		Tables:   []analysis.TableOf[marks, agreementRow]{analysis.Tagged[marks, agreementRow](agreementInfo)},
		Panes:    paneOf(agreementInfo, draw),
	}.Analysis()
}

// disagreementsResult has a row for each disputed sample.
func disagreementsResult() analysis.Analysis[marks] {
	build := func(m marks, rows []*sample.Sample) (*table.Table, error) {
		return disagreementsTable(m.facets, rows), nil
	}
	draw := func(f *figure.Figure, _ marks, rows []*sample.Sample, _ figure.Request) { drawDisagreements(f, rows) }
	return analysis.Result[marks, *sample.Sample]{
		Question: question,
		Rows:     func(m marks, _ figure.Request) ([]*sample.Sample, error) { return disputed(m.samples), nil },
		Once:     true,
		Tables:   []analysis.TableOf[marks, *sample.Sample]{analysis.Whole(disagreementsInfo, build)},
		Panes:    paneOf(disagreementsInfo, draw),
	}.Analysis()
}

// marked lists each marked sample once, though two groups may share it.
func (r Results) marked(ctx context.Context, data audit.Data) (marked []*sample.Sample, _ error) {
	seen, names := map[sample.ID]bool{}, spellings{}
	for _, group := range r.Marked() {
		samples, err := data.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		for i := range samples {
			if s := &samples[i]; len(s.Marks) > 0 && !seen[s.ID] {
				marked = append(marked, names.unify(*s))
				seen[s.ID] = true
			}
		}
	}
	return marked, nil
}

// spellings gives the first spelling that was met of each name, by its lower case.
type spellings map[string]string

// unify spells a sample's reviewers as they were first met, so that one person is not taken for two.
func (names spellings) unify(s sample.Sample) *sample.Sample {
	s.Marks = slices.Clone(s.Marks)
	for i := range s.Marks {
		lower := strings.ToLower(s.Marks[i].Reviewer)
		names[lower] = cmp.Or(names[lower], s.Marks[i].Reviewer)
		s.Marks[i].Reviewer = names[lower]
	}
	return &s
}

func labelsOf(s *sample.Sample) []sample.Mark {
	return slices.DeleteFunc(slices.Clone(s.Marks), func(m sample.Mark) bool { return m.Kind != sample.Label })
}

func reviewersOf(marks []sample.Mark) []string {
	names := make([]string, len(marks))
	for i, mark := range marks {
		names[i] = mark.Reviewer
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// categories lists the scheme's labels, and then any other that a merged store brought.
func (r Results) categories(marked []*sample.Sample) []string {
	all := slices.Clone(r.Scheme.Labels)
	for _, s := range marked {
		for _, mark := range labelsOf(s) {
			if !slices.Contains(all, mark.Value) {
				all = append(all, mark.Value)
			}
		}
	}
	return all
}
