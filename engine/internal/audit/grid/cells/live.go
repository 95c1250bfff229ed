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
			forOverview := *v
			forOverview.ForOverview = true
			found, err := find(&forOverview)
			if err != nil || len(found) == 0 {
				return nil, err
			}
			return qualified(v, found)
		}
	}
	return a
}

func drawLive(v *View, p analysis.Pane[*View], request figure.Request) (*figure.Figure, error) {
	v.Live, v.ForOverview = request.Live, request.Live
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

// qualified keeps only the caveats of a model that has no usable reply, and marks the other findings
// of one whose replies have not all come.
func qualified(v *View, found []audit.Finding) ([]audit.Finding, error) {
	running, usable := map[string]bool{}, map[string]bool{}
	for _, model := range v.Models() {
		counted, err := v.CountGrid(design.Slice{Model: model}, sample.Image)
		if err != nil {
			return nil, err
		}
		running[model], usable[model] = counted.ToCome() > 0, counted.Usable() > 0
		usable[""] = usable[""] || usable[model] // a finding about the whole study names no model
	}
	var kept []audit.Finding
	for _, f := range found {
		if f.Role == audit.Caveat || usable[f.Model] {
			f.Unfinished = f.Role != audit.Caveat && (f.Unfinished || running[f.Model])
			kept = append(kept, f)
		}
	}
	return kept, nil
}
