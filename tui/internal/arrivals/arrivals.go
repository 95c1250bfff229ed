// Package arrivals shows every culture at once, each with one whole reply and its commonest images.
package arrivals

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Board is the cultures in rows.
type Board struct {
	slot task.Slot[[]views.Digest]
}

// Facet is what a study's rows would be, or "" if it has neither cultures nor languages.
func Facet(s *shown.Study) string {
	for _, facet := range []string{sample.Culture, sample.Language} {
		if len(s.Values[facet]) > 0 {
			return facet
		}
	}
	return ""
}

// Load keeps the rows of a part of the study up to date, for as long as it is called in each frame.
func (b *Board) Load(s *shown.Study, where sample.Facets) []views.Digest {
	view, facet := s.View(), Facet(s)
	b.slot.Want(&s.UI.Tasks, s.Key(where), s.Version, func(ctx context.Context) ([]views.Digest, error) {
		return views.Digests(ctx, view, where, facet)
	})
	return b.slot.Value
}

// Draw gives each row its latest reply, or else one that has its commonest image. Rows that find
// no room for a whole reply are left out, the stalest first, and named below.
func (b *Board) Draw(area canvas.Area, latest bool) {
	if !b.slot.Loaded() || b.slot.Err != nil {
		widget.Pending(area, b.slot.Err)
		return
	}
	const leastRows, mostRows, readableW = 3, 6, 130
	digests := slices.Clone(b.slot.Value)
	var foot canvas.Area
	var left []string
	if len(digests)*leastRows > area.H && area.H > leastRows {
		foot, area = area.Bottom(1)
	}
	for len(digests) > max(area.H/leastRows, 1) {
		drop := len(digests) - 1
		if latest {
			stalest := slices.MinFunc(digests, func(a, b views.Digest) int { return arrival(a).Compare(arrival(b)) })
			drop = slices.IndexFunc(digests, func(d views.Digest) bool { return d.Name == stalest.Name })
		}
		left = append(left, chart.CultureName(digests[drop].Name))
		digests = slices.Delete(digests, drop, drop+1)
	}
	if slices.Sort(left); !foot.Empty() {
		foot.PrintCenter(0, area.Muted().Text(fmt.Sprintf("No room for %d more: %s", len(left), strings.Join(left, ", "))))
	}
	nameW, most := 0, 5 // the first reply does not fill a bar
	for _, d := range digests {
		if nameW = min(max(nameW, area.Width(canvas.Span{Text: chart.CultureName(d.Name)})), area.W/4); len(d.Images) > 0 {
			most = max(most, d.Images[0].N)
		}
	}
	area = area.Centered(min(area.W, readableW), min(area.H, mostRows*len(digests)))
	for i := range digests {
		d, top := &digests[i], i*area.H/len(digests)
		rows := (i+1)*area.H/len(digests) - top
		head, body := area.Sub(0, top, area.W, rows-rows/5).Top(1)
		ink := area.Culture(d.Name, area.Series(i))
		drawRace(head, d, area.Column(nameW, ink.With(canvas.Bold).Text(chart.CultureName(d.Name))), most, ink)
		one, image := d.Latest, ""
		if !latest && len(d.Images) > 0 {
			one, image = d.Images[0].Example, d.Images[0].Name
		}
		if _, body = body.Left(min(area.W/90, 1) * (nameW + 2)); one == nil {
			body.Print(0, 0, area.Muted().Text("…"))
		} else {
			body.Lines(body.Wrap(body.W, body.H, reply.Marked(area.Canvas, one, image)...))
		}
	}
}

func arrival(d views.Digest) time.Time {
	if d.Latest == nil {
		return time.Time{}
	}
	return d.Latest.Time
}

// drawRace draws the leading images as bars on one scale.
func drawRace(row canvas.Area, d *views.Digest, name canvas.Line, most int, ink canvas.Style) {
	const laneW = 28
	_, row = row.Left(row.Print(0, 0, name...))
	row, _ = row.Left(row.PrintRight(0, row.Muted().Text(fmt.Sprintf(" %11s", plain.Count(d.Samples, "reply")))))
	lanes := max(row.W/laneW, 1)
	for i, use := range d.Images[:min(len(d.Images), lanes, 3)] {
		if i > 0 && use.N == 1 { // one of many that came once
			return
		}
		lane := row.Sub(i*row.W/lanes, 0, row.W/lanes-1, 1)
		line := widget.Meter(row.Canvas, max(lane.W-19, 4), float64(use.N)/float64(most), ink)
		lane.Print(0, 0, append(line, ink.With(canvas.Bold).Text(" "+strconv.Itoa(use.N)), ink.Text(" "+use.Name))...)
	}
}
