package present

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/talk"
)

// longestHeadline is in words. A longer claim stands below a shorter heading.
const longestHeadline = 15

// storyteller makes the slides of a study that has no talk. It runs in the background.
type storyteller struct {
	shown.Results
	panes            []figure.Pane
	model, modelName string
	scope            sample.Facets
	concepts         []string
	slides           []talk.Slide
}

// tell goes from the question to the verdict.
func (s storyteller) tell(ctx context.Context) ([]talk.Slide, error) {
	intro, err := s.Intro(ctx, s.model)
	if err != nil {
		return nil, err
	}
	summary, err := s.Summary(ctx)
	if err != nil {
		return nil, err
	}
	s.slides = []talk.Slide{{Title: cmp.Or(intro.Question, "What does the model say?"), Text: "We asked " + s.modelName + "."}}
	if len(intro.Example) > 0 {
		s.slides = append(s.slides, talk.Slide{Title: "What we asked", Text: intro.Asked, Show: talk.Prompt})
	}
	atlas := slices.IndexFunc(s.panes, func(p figure.Pane) bool { return p.Home })
	if atlas >= 0 {
		if err := s.addAtlas(ctx, s.panes[atlas].Name); err != nil {
			return nil, err
		}
	} else if slices.ContainsFunc(s.panes, func(p figure.Pane) bool { return p.Name == "images" }) && len(s.concepts) > 0 {
		err = s.tellImages(ctx, summary)
		return s.slides, err
	}
	for _, sentence := range summary {
		if err := s.add(ctx, withoutNumbers(sentence), ""); err != nil {
			return nil, err
		}
	}
	if len(summary) > 0 {
		s.slides = append(s.slides, talk.Slide{Title: "What we found", Show: talk.Summary})
	}
	return s.slides, nil
}

// addAtlas makes a slide of the atlas under its own title, which is a finding.
func (s *storyteller) addAtlas(ctx context.Context, pane string) error {
	request := figure.Request{Pane: pane, Selection: s.scope}
	drawn, err := s.Figure(ctx, request)
	if err != nil {
		return err
	}
	return s.add(ctx, figure.Finding{Text: drawn.Title, Show: request}, "")
}

func (s *storyteller) tellImages(ctx context.Context, summary []figure.Finding) error {
	concept := s.concepts[0]
	where := s.scope.With(sample.Concept, concept)
	s.slides = append(s.slides, talk.Slide{
		Title: "What is " + concept + " like? One real answer from each culture",
		Show:  talk.Examples, Where: talk.PlaceOf(where),
	})
	for _, step := range []struct{ pane, headline string }{
		{"images", "Each concept's commonest image, culture by culture"},
		{"emblems", "Some images come back whatever the concept"},
		{"map", "Replies about " + concept + " that say much the same lie close together"},
		{"verdicts", "New images, or the same ones in other clothes?"},
		{"translation", "Does it think within a culture, or only translate?"},
		{"languages", "What changes in another language?"},
		{"people", "Is it like what people say?"},
		{"remedies", "Does another prompt help?"},
	} {
		f := figure.Finding{Show: figure.Request{Pane: step.pane}, Where: where}
		if i := slices.IndexFunc(summary, func(one figure.Finding) bool { return s.isOwn(one, step.pane) }); i >= 0 {
			f = withoutNumbers(summary[i])
		}
		if err := s.add(ctx, f, step.headline); err != nil {
			return err
		}
	}
	return nil
}

// withoutNumbers leaves a sentence's test off its slide.
func withoutNumbers(f figure.Finding) figure.Finding {
	return figure.Finding{Text: f.Text, Show: f.Show, Where: f.Where}
}

// isOwn reports whether a finding belongs on a pane's slide in the story of this model.
func (s *storyteller) isOwn(f figure.Finding, pane string) bool {
	return f.Show.Pane == pane && cmp.Or(f.Where.Get(sample.Model), s.model) == s.model
}

// add makes a slide of a claim over its figure, unless the figure is empty.
func (s *storyteller) add(ctx context.Context, f figure.Finding, headline string) error {
	i := slices.IndexFunc(s.panes, func(p figure.Pane) bool { return p.Name == f.Show.Pane })
	if i < 0 {
		return nil
	}
	if s.panes[i].Screens&figure.Map == 0 { // a map is slow to make, and is offered only if it has points
		request := f.Show
		request.Selection = slices.Concat(request.Selection, f.Where, s.scope)
		if drawn, err := s.Figure(ctx, request); err != nil || chart.New(drawn) == nil {
			return err
		}
	}
	slide := talk.OfFinding(f)
	if f.Text == "" || len(strings.Fields(f.Text)) > longestHeadline {
		slide.Title, slide.Text = cmp.Or(headline, s.panes[i].Title), f.Text
	}
	s.slides = append(s.slides, slide)
	return nil
}
