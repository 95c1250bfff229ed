// Package runs shows the progress of a study: the Run screen, and the status line of every other.
package runs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Screen shows this process's run, or else what the store holds of the study.
type Screen struct {
	ui     *ui.Context
	study  *shown.Study
	runs   *launch.Launcher
	inflow inflow
	stored task.Slot[stored]
	scroll canvas.Scroll
	feed   reply.Feed
}

// New makes the Run screen of a study.
func New(s *shown.Study, launcher *launch.Launcher) *Screen {
	return &Screen{ui: s.UI, study: s, runs: launcher}
}

// Arriving reports whether the study's replies are coming in, from a run or a replay.
func (r *Screen) Arriving() bool {
	ours := r.runs.Active() && !r.runs.Quiet && r.runs.Run.Study() == r.study.Name && r.runs.Progress.Done < r.runs.Progress.Total
	return ours || r.inflow.active() || r.study.Replay != nil && !r.study.Replay.Ended()
}

// Elsewhere reports whether another process is running the study.
func (r *Screen) Elsewhere() bool { return r.inflow.active() }

// stored is what earlier runs left.
type stored struct {
	report.Provenance
	failures []run.ErrorCount
}

// About implements [ui.Screen].
func (*Screen) About() ui.About {
	return ui.About{Title: "Run", Paragraphs: []string{
		"Every reply is stored before it is counted, so a run can be stopped at any moment and run again for the rest.",
		"Rate is replies a second, lately. Retries are attempts that were made again. " +
			"Cost is the tokens at the study's prices or the listed ones, and is unknown without either.",
	}}
}

// ours reports whether this process has run the study on screen, or is running any.
func (r *Screen) ours() bool {
	return r.runs.Run != nil && !r.runs.Quiet && (r.runs.Active() || r.runs.Run.Study() == r.study.Name && !r.inflow.active())
}

// Actions implements [ui.Screen].
func (r *Screen) Actions() []ui.Action {
	tally, _ := r.study.Tally()
	free := r.runs.Free() && r.study.Replay == nil
	return []ui.Action{
		ui.Bind("f", "ask again for the failed samples", func() { r.runs.RunAgain(engine.RunOptions{OnlyFailed: true}) }).
			Hinted("retry failed").When(free && tally.Failed > 0),
		ui.Bind("r", "run what the study lacks", func() { r.runs.RunAgain(engine.RunOptions{}) }).Hinted("run").When(free),
		ui.Bind("s", "stop the run, keeping the replies in flight", func() { r.runs.Run.Stop() }).Hinted("stop").When(r.runs.Active()),
		ui.Bind("enter", "read the failed samples", func() { r.ui.Post(ui.Read{Query: engine.Query{Status: sample.Failed}}) }).
			Hinted("read failed").When(tally.Failed > 0),
		ui.Bind("A", "add concepts, cultures, models or samples", r.runs.Add).Hinted("add"),
		ui.Bind("N", "start a new study", r.runs.NewStudy).Hinted("new study"),
		ui.UpAndDown("scroll the errors", func(dy int) { r.scroll.Cursor += dy }),
	}
}

func (r *Screen) load() {
	view := r.study.View()
	r.stored.Want(&r.ui.Tasks, r.study.Key(), r.study.Version, func(ctx context.Context) (stored, error) {
		const mostRead = 5000
		provenance, err := document.Provenance(ctx, view)
		if err != nil {
			return stored{}, err
		}
		hits, err := view.Search(ctx, engine.Query{Status: sample.Failed, Limit: mostRead})
		return stored{provenance, byCause(hits.Page)}, err
	})
}

// byCause groups stored failures by the opening of their message, which names the cause.
func byCause(failed []views.Hit) []run.ErrorCount {
	var groups []run.ErrorCount
	places := map[[2]string]int{}
	for i := range failed {
		cause, detail, _ := strings.Cut(failed[i].Failure, ": ")
		key := [2]string{failed[i].Facets.Get(sample.Model), cause}
		if _, ok := places[key]; !ok {
			places[key], groups = len(groups), append(groups, run.ErrorCount{Model: key[0], Cause: cause, Detail: detail})
		}
		groups[places[key]].Count++
	}
	slices.SortStableFunc(groups, func(a, b run.ErrorCount) int { return b.Count - a.Count })
	return groups
}

// Draw implements [ui.Screen].
func (r *Screen) Draw(area canvas.Area) {
	var sheet sheet
	if r.ours() {
		sheet = sheetOfRun(area.Canvas, r.runs)
	} else {
		r.load()
		if !r.stored.Loaded() || r.stored.Err != nil {
			widget.Pending(widget.Frame(area, "Run", true), r.stored.Err)
			return
		}
		tally, _ := r.study.Tally()
		sheet = sheetOfStore(area.Canvas, &r.stored.Value, tally, &r.inflow)
	}
	area = sheet.drawProgress(area)
	if area.H >= 7 {
		var models canvas.Area
		models, area = area.Top(min(len(sheet.models)+2, area.H-4))
		widget.Table(widget.Frame(models, "Models", false), sheet.models)
	}
	// What the errors leave goes to the study's settings, and then to the replies.
	const leastBox = 4
	errors, rest := area.Top(max(min(2*len(sheet.errors)+2, area.H*2/3), 3))
	if rest.H < leastBox {
		errors, rest = area.Top(area.H)
	}
	r.drawErrors(widget.Frame(errors, sheet.errorsTitle, false), sheet.errors)
	if lines := chart.Labelled(area.Canvas, sheet.facts, area.W-4, 5); len(lines) > 0 && !rest.Empty() {
		facts, below := rest.Top(len(lines) + 2)
		if below.H < leastBox {
			facts, below = rest.Top(rest.H)
		}
		widget.Frame(facts, "Study", false).Lines(lines)
		rest = below
	}
	if !rest.Empty() {
		r.feed.Draw(r.study, widget.Frame(rest, "Recent replies", false))
	}
}

func (r *Screen) drawErrors(area canvas.Area, errors []run.ErrorCount) {
	if len(errors) == 0 {
		area.Print(0, 0, area.Good().Text("✓ "), area.Muted().Text("None."))
		return
	}
	widget.Rows{Scroll: &r.scroll, Total: len(errors), Row: func(i int) (canvas.Span, []canvas.Line) {
		e := errors[i]
		cause := area.Plain().With(canvas.Bold).Text(fmt.Sprintf("%s× %s", plain.Integer(e.Count), e.Cause))
		head := canvas.Line{cause, area.Muted().Text("  " + study.ShortName(e.Model))}
		return area.Bad().Text("✗"), append([]canvas.Line{head}, area.Wrap(area.W-widget.RowMargin, 2, area.Muted().Text(e.Detail))...)
	}}.Draw(area)
}
