package cells

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

// Live makes an analysis fit for a study that is still running, or too large to compute at once.
// A pane that is being watched may come back unsettled, and findings are provisional while replies are to come.
func Live(a Analysis) Analysis {
	for i, p := range a.Panes {
		a.Panes[i].Draw = func(v *View, request figure.Request) (*figure.Figure, error) { return drawLive(v, p, request) }
	}
	if find := a.Findings; find != nil {
		a.Findings = func(v *View) ([]audit.Finding, error) {
			found, err := find(v)
			if err != nil {
				return nil, err
			}
			return found, markUnfinished(v, found)
		}
	}
	return a
}

func drawLive(v *View, p analysis.Pane[*View], request figure.Request) (*figure.Figure, error) {
	v.Live = request.Live
	f, err := p.Draw(v, request)
	// A pane that was cut short cannot yet say that it has nothing to show.
	if errors.Is(err, ErrDeferred) || err == nil && f.Empty != "" && v.Deferred() {
		f, err = &figure.Figure{Empty: prose.Sentence(analysis.StillComputing)}, nil
	}
	if err != nil {
		return nil, err
	}
	if why := nothingToShow(f); why != "" && !v.Deferred() {
		f.Heatmap, f.Intervals, f.Bars, f.Empty = nil, nil, nil, why
	}
	if len(v.AllModels) > 1 && slices.Contains(p.Follows, sample.Model) {
		f.Title = cmp.Or(f.Title, p.Title)
		if name := v.ShortName(Selected(request, sample.Model, v.Models())); !strings.Contains(f.Title, " "+name+" ") {
			f.Title += " · " + name
		}
	}
	f.Unsettled = f.Unsettled || v.Deferred()
	return f, nil
}

// nothingToShow gives the reason for a chart that is all dashes, and will stay so.
func nothingToShow(f *figure.Figure) string {
	if f.Heatmap == nil && f.Intervals == nil && f.Bars == nil {
		return ""
	}
	why := analysis.NoSamples
	for _, d := range f.Data() {
		if d.Value.Defined || d.Unfinished || d.Warning != "" {
			return ""
		}
		why = cmp.Or(d.Value.Why, why)
	}
	return "Nothing can be measured here: " + why + "."
}

// markUnfinished marks all but the caveats of a model whose replies have not all come.
func markUnfinished(v *View, found []audit.Finding) error {
	running := map[string]bool{}
	for i := range found {
		f := &found[i]
		if _, known := running[f.Model]; !known && f.Model != "" {
			counted, err := v.CountGrid(design.Slice{Model: f.Model}, sample.Image)
			if err != nil {
				return err
			}
			running[f.Model] = counted.ToCome() > 0
		}
		f.Unfinished = f.Role != audit.Caveat && (f.Unfinished || running[f.Model])
	}
	return nil
}
