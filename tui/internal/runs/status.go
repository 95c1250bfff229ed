package runs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// DrawStatus says where the replies come from, how many have come, and how many do not count.
func (r *Screen) DrawStatus(area canvas.Area) {
	s := r.study
	tally, known := s.Tally()
	if aside := strings.Join(tally.WhyLeftOut(), ", "); known && aside != "" {
		const roomForTheRest = 54
		words := area.Warning().Text("  left out: " + aside)
		if area.W-area.Width(words) < roomForTheRest {
			words.Text = "  " + leftOutInBrief(tally)
		}
		area, _ = area.Left(area.PrintRight(0, words))
	}
	if known && s.Replay == nil {
		r.inflow.observe(&r.ui.Tasks, tally, r.runs.Active() || time.Since(r.runs.Ended) < quietSpell)
	}
	if s.Store.Recorded() && slices.Contains(r.runs.Ran, s.Name) {
		area = widget.Badge(area, "DEMO, NOT KEPT", area.Warning())
	} else if s.Store.Recorded() {
		area = widget.Badge(area, "RECORDED", area.Warning())
	}
	switch {
	case s.DrawAids(area):
	case s.Replay != nil:
		s.Replay.DrawStatus(area)
	case r.runs.Active() && !r.runs.Quiet:
		area.OnClick(func() { r.ui.Post(ui.Press("5")) })
		r.drawRunStatus(area)
	case !known:
	case r.inflow.active():
		words := strings.TrimSuffix("from another process · "+duration(r.inflow.left())+" left", " · "+table.Dash+" left")
		widget.Progress(widget.Badge(area, "LIVE", area.Good()), tally.Replied(), tally.Planned, area.Muted().Text(words))
	case tally.Replied() < tally.Planned:
		widget.Progress(area, tally.Replied(), tally.Planned, area.Warning().Text("unfinished"))
	case s.Store.Recorded():
		drawSource(area, plain.Count(tally.Replied(), "real reply"), s.Values[sample.Model])
	default:
		_, area = area.Left(area.Print(0, 0, area.Good().Text("✓ ")))
		drawSource(area, plain.Count(tally.Replied(), "reply"), s.Values[sample.Model])
	}
}

// drawSource counts the models where it has no room to name them.
func drawSource(area canvas.Area, replies string, models []string) {
	words := area.Muted().Text(replies + " from " + shown.ModelNames(models))
	if area.Width(words) > area.W {
		words.Text = replies + " from " + plain.Count(len(models), "model")
	}
	area.Print(0, 0, words)
}

// leftOutInBrief keeps the reviewers' exclusions apart from the replies that were of no use.
func leftOutInBrief(t sample.Tally) string {
	unusable := t.LeftOut() - t.Excluded
	switch {
	case t.Excluded == 0:
		return plain.Integer(unusable) + " left out"
	case unusable == 0:
		return plain.Integer(t.Excluded) + " excluded"
	}
	return plain.Integer(t.Excluded) + " excluded, " + plain.Integer(unusable) + " unusable"
}

func (r *Screen) drawRunStatus(area canvas.Area) {
	p := &r.runs.Progress
	if len(p.Downloads) > 0 {
		d := p.Downloads[0]
		bar, words := area.Left(min(area.W/4, 24))
		widget.Bar(bar, float64(d.Done)/float64(d.Total), area.Accent())
		words.Print(1, 0, area.Plain().Text(megabytes(d)), area.Muted().Text(" · downloading "+study.ShortName(d.Model)))
		return
	}
	words := canvas.Line{area.Muted().Text(string(p.Phase))}
	switch {
	case p.Phase == run.Paused || p.Phase == run.WaitingForStore:
		if words[0].Style = area.Warning().With(canvas.Bold); p.InFlight > 0 {
			words = append(words, area.Muted().Text(" · "+plain.Integer(p.InFlight)+" still in flight"))
		}
	case p.Phase == run.Asking && p.Left > 0:
		words[0].Text = duration(p.Left) + " left"
	}
	if name := r.runs.Run.Study(); name != r.study.Name {
		words = append(words, area.Muted().Text(" · study "+name))
	}
	if len(p.Warnings) > 0 {
		words = append(words, area.Warning().Text(" · ! "+p.Warnings[0]))
	} else if p.Retries > 0 {
		words = append(words, area.Muted().Text(" · "+plain.Count(p.Retries, "retry")))
	}
	widget.Progress(area, p.Done, p.Total, words...)
}

func megabytes(d run.Download) string {
	return fmt.Sprintf("%.0f of %.0f MB", float64(d.Done)/1e6, float64(d.Total)/1e6)
}

// inflow notices replies that another process is adding to the study, and their rate.
type inflow struct {
	seen bool
	// first replies were there at since, and last at latest.
	first, last, planned int
	since, latest        time.Time
}

// quietSpell is how long after its last reply another process is taken to have stopped.
const quietSpell = 30 * time.Second

func (f *inflow) observe(tasks *task.Runner, tally sample.Tally, ours bool) {
	replies := tally.Replied()
	grown := f.seen && !ours && replies > f.last
	if f.seen, f.last, f.planned = true, replies, tally.Planned; !grown {
		return
	}
	if time.Since(f.latest) > quietSpell {
		f.first, f.since = replies, time.Now()
	}
	f.latest = time.Now()
	tasks.After(quietSpell, func() {}) // a frame for when it has gone quiet
}

func (f *inflow) active() bool { return time.Since(f.latest) < quietSpell && f.last < f.planned }

func (f *inflow) rate() float64 {
	if span := f.latest.Sub(f.since); span > time.Second {
		return float64(f.last-f.first) / span.Seconds()
	}
	return 0
}

func (f *inflow) left() time.Duration {
	if f.rate() == 0 {
		return 0
	}
	return time.Duration(float64(f.planned-f.last) / f.rate() * float64(time.Second))
}
