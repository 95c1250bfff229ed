package runs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// sheet is what the Run screen shows.
type sheet struct {
	title       string
	done, total int
	state       canvas.Span
	gauges      []gauge
	rates       []float64
	downloads   []run.Download
	warnings    []string
	notes       []string
	// models is a table, whose first row is its heading.
	models      []canvas.Line
	errorsTitle string
	errors      []run.ErrorCount
	facts       []figure.Line
}

type gauge struct{ name, value string }

func sheetOfRun(c *canvas.Canvas, r *launch.Launcher) sheet {
	p := &r.Progress
	s := sheet{
		title: "Run: " + r.Run.Study(), done: p.Done, total: p.Total, state: c.Accent().Text(string(p.Phase)),
		rates: r.Rates, downloads: p.Downloads, warnings: p.Warnings, notes: p.Notes, errorsTitle: "Errors by cause", errors: p.Errors,
	}
	rate, left := p.Rate, p.Left
	switch {
	case p.Phase == run.Ended && p.Err != nil:
		s.state, s.warnings = c.Warning().Text("stopped"), append([]string{p.Err.Error()}, s.warnings...)
	case p.Phase == run.Ended:
		s.state = c.Good().Text("done")
	case p.Phase == run.Paused || p.Phase == run.WaitingForStore:
		s.state.Style = c.Warning()
	}
	if p.Phase == run.Ended {
		rate, left = float64(p.New)/max(p.Elapsed.Seconds(), 1e-3), 0
	}
	spent := cost(p.Cost, p.Guessed)
	if p.Budget > 0 {
		spent += " of " + table.Num(p.Budget).Money()
	}
	s.gauges = []gauge{
		{"time left", duration(left)}, {"elapsed", duration(p.Elapsed)}, {"rate", perSecond(rate)}, {"in flight", plain.Integer(p.InFlight)},
		{"retries", plain.Integer(p.Retries)}, {"failed", plain.Integer(p.Failed)},
		{"tokens in / out", tokens(p.Usage, p.Guessed)}, {"cost", spent},
	}
	s.models = []canvas.Line{row(c.Muted(), "model", "done", "rate", "in flight", "retries", "cost", "served as")}
	for _, m := range slices.Concat(p.Models, p.Embedders) {
		line := row(c.Plain(), study.ShortName(m.Model), plain.Integer(m.Done)+"/"+plain.Integer(m.Total), perSecond(m.Rate),
			fmt.Sprintf("%d/%d", m.InFlight, m.Limit), plain.Integer(m.Retries), cost(m.Cost, m.Guessed))
		s.models = append(s.models, append(line, served(c, m.Model, m.Served)))
	}
	return s
}

func sheetOfStore(c *canvas.Canvas, kept *stored, tally sample.Tally, inflow *inflow) sheet {
	s := sheet{
		title: "Study: " + kept.Study, done: tally.Replied(), total: tally.Planned, state: c.Good().Text("complete"),
		notes: kept.Notes, errorsTitle: "Failed samples by cause", errors: kept.failures,
	}
	if inflow.active() {
		s.state = c.Accent().Text("another process is running it")
		s.gauges = []gauge{{"time left", duration(inflow.left())}, {"rate", perSecond(inflow.rate())}}
	} else if s.done < s.total {
		s.state = c.Warning().Text("unfinished")
	}
	var usage provider.Usage
	s.models = []canvas.Line{row(c.Muted(), "model", "replies", "failed", "tokens in / out", "served as")}
	for _, m := range kept.Models {
		usage.Input, usage.Output = usage.Input+m.Usage.Input, usage.Output+m.Usage.Output
		replied := plain.Integer(m.Tally.Replied()) + "/" + plain.Integer(m.Tally.Planned)
		line := row(c.Plain(), study.ShortName(m.Name), replied, plain.Integer(m.Tally.Failed), tokens(m.Usage, false))
		if s.models = append(s.models, append(line, served(c, m.Name, m.Served))); len(m.Served) > 1 {
			s.warnings = append(s.warnings, m.Name+" changed version in mid-study: "+strings.Join(m.Served, ", "))
		}
	}
	s.gauges = append(s.gauges,
		gauge{"counted", plain.Integer(tally.OK - tally.Excluded)},
		gauge{"excluded", plain.Integer(tally.Excluded)},
		gauge{"refused", plain.Integer(tally.Refused)},
		gauge{"truncated", plain.Integer(tally.Truncated)},
		gauge{"unread", plain.Integer(tally.Unread)},
		gauge{"failed", plain.Integer(tally.Failed)},
	)
	s.facts = []figure.Line{{Label: "Kind", Text: kept.Kind + ", seed " + strconv.FormatUint(kept.Seed, 10)}}
	if len(kept.Embedders) > 0 {
		s.facts = append(s.facts, figure.Line{Label: "Embedder", Text: strings.Join(kept.Embedders, ", ")})
	}
	if len(kept.Prompts) > 0 {
		s.facts = append(s.facts, figure.Line{Label: "Prompt 1/" + plain.Integer(kept.PromptCount), Text: kept.Prompts[0]})
	}
	s.facts = append(s.facts, figure.Line{Label: "Methods", Text: kept.Methods})
	return s
}

func row(style canvas.Style, cells ...string) canvas.Line {
	line := make(canvas.Line, len(cells))
	for i, cell := range cells {
		line[i] = style.Text(cell)
	}
	return line
}

func served(c *canvas.Canvas, model string, versions []string) canvas.Span {
	if len(versions) > 1 {
		return c.Warning().Text("! " + strings.Join(versions, " → "))
	}
	return c.Muted().Text(cmp.Or(reply.ServedAs(model, strings.Join(versions, "")), strings.Join(versions, ""), table.Dash))
}

// duration is no more exact than an estimate deserves.
func duration(d time.Duration) string {
	switch seconds := int(d.Round(time.Second).Seconds()); {
	case d <= 0:
		return table.Dash
	case seconds < 100:
		return fmt.Sprintf("%d s", seconds)
	case seconds < 100*60:
		return fmt.Sprintf("%d min", (seconds+30)/60)
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}

func perSecond(rate float64) string {
	switch {
	case rate <= 0:
		return table.Dash
	case rate < 1:
		return fmt.Sprintf("%.1f/min", rate*60)
	}
	return fmt.Sprintf("%.1f/s", rate)
}

func tokens(usage provider.Usage, guessed bool) string {
	if usage == (provider.Usage{}) {
		return table.Dash
	}
	return about(guessed) + plain.Integer(usage.Input) + " / " + plain.Integer(usage.Output)
}

func cost(amount table.Number, guessed bool) string {
	return about(guessed && amount.Defined) + amount.Money()
}

func about(guessed bool) string {
	if guessed {
		return "≈"
	}
	return ""
}

// drawProgress draws the top box, and returns the room below it.
func (s *sheet) drawProgress(area canvas.Area) canvas.Area {
	const gaugeW, longestWarning = 18, 3
	width := area.W - 4
	across := max(min(width/gaugeW, len(s.gauges)), 1)
	gaugeRows := (len(s.gauges) + across - 1) / across
	across = (len(s.gauges) + gaugeRows - 1) / gaugeRows
	var words []canvas.Line
	for _, warning := range s.warnings {
		words = append(words, area.Wrap(width, longestWarning, area.Warning().Text("! "+warning))...)
	}
	for _, note := range s.notes {
		words = append(words, area.Wrap(width, 2, area.Muted().Text(note))...)
	}
	words = words[:min(len(words), max(area.H/4, 1))]
	air, graphH := min(area.H/30, 1), 0
	if s.rates != nil && area.H >= 30 {
		graphH = area.H / 6
	}
	box, rest := area.Top(3 + len(s.downloads) + air + gaugeRows*(2+air) + len(words) + graphH)
	inside := widget.Frame(box, s.title, true)
	line, inside := inside.Top(1)
	x := line.PrintRight(0, line.Plain().With(canvas.Bold).Text(" "+plain.Integer(s.done)+"/"+plain.Integer(s.total)+" "), s.state)
	widget.Bar(line.Sub(0, 0, x, 1), float64(s.done)/float64(max(s.total, 1)), line.Accent())
	for _, d := range s.downloads {
		line, inside = inside.Top(1)
		x = line.PrintRight(0, line.Plain().Text(" "+megabytes(d)), line.Muted().Text(" "+study.ShortName(d.Model)+" "+d.File))
		widget.Bar(line.Sub(0, 0, x, 1), float64(d.Done)/float64(d.Total), line.Good())
	}
	for i, g := range s.gauges {
		cell := inside.Sub(i%across*width/across, air+i/across*(2+air), width/across-1, 2)
		cell.Lines([]canvas.Line{{cell.Muted().Text(g.name)}, {cell.Plain().With(canvas.Bold).Text(g.value)}})
	}
	_, inside = inside.Top(air + gaugeRows*(2+air))
	drawRates(inside.Lines(words), s.rates)
	return rest
}

// drawRates draws a column for each second, the latest last.
func drawRates(area canvas.Area, rates []float64) {
	if rates = rates[max(len(rates)-area.W, 0):]; area.H < 2 || len(rates) == 0 || slices.Max(rates) <= 0 {
		return
	}
	top := slices.Max(rates)
	area.Print(0, 0, area.Muted().Text("rate, a column a second, up to "+perSecond(top)))
	_, area = area.Top(1)
	area.Row(area.H-1).Repeat('▁', area.Faint())
	for i, rate := range rates {
		eighths := int(rate / top * float64(8*area.H))
		for y := 0; 8*y < eighths; y++ {
			ink := canvas.Style{FG: area.Theme.Accent.Mix(area.Theme.Background, 0.6*(1-float64(y+1)/float64(area.H)))}
			area.Set(i, area.H-1-y, '▁'+rune(min(eighths-8*y, 8)-1), ink)
		}
	}
}
