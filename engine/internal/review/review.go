// Package review tabulates what reviewers made of a study's samples, whatever its kind.
package review

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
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
		About: "Krippendorff's alpha over the samples that two or more reviewers labelled: 1 is full agreement, and 0 is what chance gives.",
	}
	disagreementsInfo = table.Info{
		Name: "disagreements", Title: "Where do the reviewers disagree?",
		About: "The samples that reviewers labelled differently.",
	}
)

// marks is the samples that reviewers have marked.
type marks struct {
	samples []*sample.Sample
	facets  []string
}

// Set makes the reviewers' tables and panes.
func (r Results) Set() audit.Results {
	pane := func(info table.Info, draw func(*figure.Figure, marks, figure.Request), follows ...string) analysis.Pane[marks] {
		return analysis.Pane[marks]{
			Pane: figure.Pane{Name: info.Name, Title: info.Title, About: info.About, Screens: figure.Tests, Follows: follows},
			Draw: func(m marks, request figure.Request) (*figure.Figure, error) {
				f := &figure.Figure{Title: info.Title, Caption: info.About}
				draw(f, m, request)
				return f, nil
			},
		}
	}
	shares := table.Info{
		Name: labelsInfo.Name, Title: "How were the samples labelled?",
		About: "The share of each label among the labelled samples. A sample with several reviewers is split evenly among their labels.",
	}
	return &analysis.Set[marks]{
		Load: func(scope audit.Scope) (marks, error) {
			samples, err := r.marked(scope.Ctx, scope.Data)
			return marks{samples, audit.FacetNames(scope.Groups())}, err
		},
		Analyses: []analysis.Analysis[marks]{{
			Question: "What do reviewers say?",
			Tables: []analysis.Table[marks]{
				{Info: labelsInfo, Fill: func(m marks, _ table.Info) (*table.Table, error) { return labelsTable(m.facets, m.samples), nil }},
				{Info: agreementInfo, Fill: analysis.Rows(func(m marks) ([]agreementRow, error) { return r.agreement(m.samples), nil })},
				{Info: disagreementsInfo, Fill: func(m marks, _ table.Info) (*table.Table, error) { return disagreementsTable(m.facets, m.samples), nil }},
			},
			Panes: []analysis.Pane[marks]{
				pane(shares, func(f *figure.Figure, m marks, request figure.Request) {
					if models := r.Models(); len(models) > 1 {
						f.Title += " · " + audit.ShortName(request.Selection.Get(sample.Model), models)
					}
					r.drawShares(f, m.samples, request.Selection)
				}, sample.Model),
				pane(agreementInfo, func(f *figure.Figure, m marks, _ figure.Request) { drawAgreement(f, r.agreement(m.samples)) }),
				pane(disagreementsInfo, func(f *figure.Figure, m marks, _ figure.Request) { drawDisagreements(f, m.samples) }),
			},
		}},
	}
}

// marked lists each marked sample once, though two groups may share it.
func (r Results) marked(ctx context.Context, data audit.Data) (marked []*sample.Sample, _ error) {
	seen := map[sample.ID]bool{}
	for _, group := range r.Marked() {
		samples, err := data.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		for i := range samples {
			if s := &samples[i]; len(s.Marks) > 0 && !seen[s.ID] {
				marked, seen[s.ID] = append(marked, s), true
			}
		}
	}
	return marked, nil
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
