package shown

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Study is one study on screen.
type Study struct {
	Store *Store
	UI    *ui.Context
	Live  *engine.View
	Kind  string
	Outline
	// Version goes up whenever what is on screen may be out of date.
	Version   int
	Selection sample.Facets
	// Replay is nil unless the study is being replayed.
	Replay *Replay

	// Lens picks replies out of every pane. Pin is one side of a comparison that is being chosen.
	Lens Lens
	Pin  sample.Facets

	choices  sample.Facets
	matches  task.Slot[*views.Matches]
	offered  task.Slot[[]figure.Pane]
	summary  task.Slot[[]figure.Finding]
	intro    task.Slot[figure.Intro]
	findings task.Slot[[]figure.Finding]
	tally    task.Slot[sample.Tally]
}

// Results is what the screens show of a study as a whole.
type Results interface {
	Panes() []figure.Pane
	OfferedPanes(context.Context, sample.Facets) ([]figure.Pane, error)
	Figure(context.Context, figure.Request) (*figure.Figure, error)
	Findings(context.Context) ([]figure.Finding, error)
	Summary(context.Context) ([]figure.Finding, error)
	Intro(ctx context.Context, model string) (figure.Intro, error)
}

// Live reads a view as it is.
func Live(view *engine.View) Results { return view }

// Outline is the shape of a study. Question is the one that reviewers answer with Labels.
type Outline struct {
	Name, Question     string
	Panes              []figure.Pane
	Facets, Labels     []string
	Values             map[string][]string
	mains              sample.Facets
	shortNames         *strings.Replacer
	cultures, concepts map[string]int
}

// Reread reads the outline, which may be slow, on any goroutine. The result takes it in.
func (s *Study) Reread(context.Context) task.Done {
	results := s.Store.Results(s.Live)
	o := Outline{Name: s.Live.Name(), Panes: results.Panes(), Facets: s.Live.FacetNames(), Values: map[string][]string{}}
	for _, facet := range o.Facets {
		o.Values[facet] = s.Live.Values(facet, nil)
	}
	models := o.Values[sample.Model]
	o.shortNames = shortNames(models)
	o.cultures, o.concepts = numbered(o.Values[sample.Culture]), numbered(o.Values[sample.Concept])
	for _, facet := range o.Facets {
		isPlace := slices.Contains([]string{sample.Model, sample.Concept, sample.Culture}, facet)
		if values := o.Values[facet]; len(o.concepts) > 0 && len(values) > 0 && !isPlace {
			if s.Live.Values(sample.Model, sample.Where(facet, "")) != nil {
				values = []string{""}
			}
			o.mains = o.mains.With(facet, values[0])
		}
	}
	o.Question, o.Labels = marks.Labels(s.Live)
	return func() {
		if s.Outline, s.Version = o, s.Version+1; len(models) > 0 && !slices.Contains(models, s.Model()) {
			s.Selection = s.Selection.With(sample.Model, models[0])
		}
	}
}

// shortNames calls models by their short names.
func shortNames(models []string) *strings.Replacer {
	var pairs []string
	longestFirst := slices.SortedFunc(slices.Values(models), func(a, b string) int { return len(b) - len(a) })
	for _, model := range longestFirst { // one name may begin another
		pairs = append(pairs, model, study.ShortestName(model, models))
	}
	return strings.NewReplacer(pairs...)
}

func numbered(names []string) map[string]int {
	numbers := make(map[string]int, len(names))
	for i, name := range names {
		numbers[name] = i
	}
	return numbers
}

// Colour gives the study's cultures and concepts their colours on a canvas. Among many cultures a colour would name none.
func (s *Study) Colour(c *canvas.Canvas) {
	const mostColoured = 16
	c.Cultures, c.Concepts = s.cultures, s.concepts
	if len(s.cultures) > mostColoured {
		c.Cultures = nil
	}
}

// Scope selects what the grid shows: the model, and the main value of each facet that its cells do not vary.
// The main wording's is "".
func (s *Study) Scope() sample.Facets { return append(s.Selection.Only(sample.Model), s.mains...) }

// Shorten calls the models in a text by their short names.
func (s *Study) Shorten(text string) string { return s.shortNames.Replace(text) }

// Model is the selected model.
func (s *Study) Model() string { return s.Selection.Get(sample.Model) }

// View is what the screens read: the study as it is, or a moment of its replay.
func (s *Study) View() *engine.View {
	if s.Replay != nil {
		return s.Replay.View
	}
	return s.Live
}

// Results are those of [Study.View].
func (s *Study) Results() Results {
	if s.Replay != nil {
		return s.Replay.results
	}
	return s.Store.Results(s.Live)
}

// Key names something to load, so that a replay's numbers never pass for the study's.
func (s *Study) Key(parts ...any) string { return fmt.Sprintf("%t %#v", s.Replay != nil, parts) }

// Select takes the first value that a filter gives each facet, and leaves the other facets be.
func (s *Study) Select(where sample.Facets) {
	for _, facet := range slices.Backward(where.Place()) {
		if facet.Name != sample.Model || slices.Contains(s.Values[sample.Model], facet.Value) {
			s.Selection = s.Selection.With(facet.Name, facet.Value)
		}
	}
}

// choiceKey lets panes share a choice only if it has the same name and default in each.
func choiceKey(choice figure.Choice) string {
	return fmt.Sprint(choice.Name, choice.Options[:min(len(choice.Options), 1)])
}

// Chosen is the option that a choice has now.
func (s *Study) Chosen(choice figure.Choice) string {
	if option := s.choices.Get(choiceKey(choice)); slices.Contains(choice.Options, option) || len(choice.Options) == 0 {
		return option
	}
	return choice.Options[0]
}

// Choose sets a choice.
func (s *Study) Choose(choice figure.Choice, option string) {
	s.choices = s.choices.With(choiceKey(choice), option)
}

// Findings keeps the findings loaded for as long as it is called in each frame.
func (s *Study) Findings() *task.Slot[[]figure.Finding] {
	s.findings.Want(&s.UI.Tasks, s.Key(), s.Version, s.Results().Findings)
	return &s.findings
}

// Summary does the same for the summary.
func (s *Study) Summary() *task.Slot[[]figure.Finding] {
	// Once the first screen has its finding, the menus' turn comes, so that they open with no empty pane.
	if s.summary.Want(&s.UI.Tasks, s.Key(), s.Version, s.Results().Summary); s.summary.Loaded() && !s.offered.Loaded() {
		s.LoadOffered()
	}
	return &s.summary
}

// Intro does the same for what the selected model was asked.
func (s *Study) Intro() figure.Intro {
	results, model := s.Store.Results(s.Live), s.Model()
	s.intro.Want(&s.UI.Tasks, model, s.Version, func(ctx context.Context) (figure.Intro, error) { return results.Intro(ctx, model) })
	return s.intro.Value
}

// LoadOffered finds out which panes have something to show, for as long as it is called in each frame.
func (s *Study) LoadOffered() {
	results, model := s.Results(), sample.Where(sample.Model, s.Model())
	s.offered.Want(&s.UI.Tasks, s.Key(model), s.Version, func(ctx context.Context) ([]figure.Pane, error) {
		return results.OfferedPanes(ctx, model)
	})
}

// Offers is false for a pane that is known to be empty.
func (s *Study) Offers(pane string) bool {
	return s.offered.Value == nil || slices.ContainsFunc(s.offered.Value, func(p figure.Pane) bool { return p.Name == pane })
}

// Tally does the same for the count of samples.
func (s *Study) Tally() (tally sample.Tally, known bool) {
	view := s.View()
	s.tally.Want(&s.UI.Tasks, s.Key(), s.Version, func(ctx context.Context) (sample.Tally, error) { return view.Tally(ctx, nil) })
	return s.tally.Value, s.tally.Holds(s.Key()) && s.tally.Err == nil
}

// ChooseModel opens the menu of models.
func (s *Study) ChooseModel() {
	s.UI.Post(dialog.Choice("Models", s.Values[sample.Model], s.Model(), func(model string) { s.Select(sample.Where(sample.Model, model)) }))
}

// DrawTitle names the study and its model.
func (s *Study) DrawTitle(area canvas.Area) {
	brand, name := area.Accent().With(canvas.Bold).Text("Troposcope  "), area.Plain().With(canvas.Bold).Text(s.Name)
	model := canvas.Line{area.Muted().Text(" · "), area.Plain().Text(s.Shorten(s.Model()))}
	var place canvas.Span
	if models := s.Values[sample.Model]; len(models) > 1 {
		place = area.Muted().Text(fmt.Sprintf(" %d/%d", slices.Index(models, s.Model())+1, len(models)))
	}
	model = append(model, place)
	if area.Width(brand, name)+area.Width(model...) <= area.W {
		_, area = area.Left(area.Print(0, 0, brand))
	}
	area = widget.Button(area, area.Clip(max(area.W/3, area.W-area.Width(model...)), name), s.Store.ChooseStudy)
	widget.Button(area, append(area.Clip(area.W-area.Width(place), model[:2]...), place), s.ChooseModel)
}
