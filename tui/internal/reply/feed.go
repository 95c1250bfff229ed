package reply

import (
	"context"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
)

// Feed shows replies as they come, from anywhere in the study.
type Feed struct{ slot task.Slot[[]sample.Sample] }

// Draw puts the newest first.
func (f *Feed) Draw(s *shown.Study, area canvas.Area) {
	const most = 40
	view := s.View()
	f.slot.Want(&s.UI.Tasks, s.Key(), s.Version, func(ctx context.Context) ([]sample.Sample, error) {
		return views.Recent(ctx, view, most)
	})
	recent, placeW := f.slot.Value[:min(len(f.slot.Value), area.H)], 0
	if len(recent) == 0 {
		area.Notice(area.Muted().Text("No replies yet."))
	}
	for i := range recent {
		placeW = min(max(placeW, area.Width(canvas.Span{Text: Place(s, recent[i].Facets, nil)})), area.W/4*min(area.W/70, 1))
	}
	for y, one := range recent {
		place := area.Culture(one.Facets.Get(sample.Culture), area.Muted()).Text(Place(s, one.Facets, nil))
		summary := Summary(area.Canvas, &views.Hit{Sample: one}, Words{}, area.W)
		area.Print(0, y, append(area.Column(placeW, place), summary...)...)
	}
}
