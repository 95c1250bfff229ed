package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
)

const redrawEvery = 250 * time.Millisecond

// progressWriter tells of a run in plain text. On a terminal it rewrites one line, and in a log it
// adds a line now and then.
type progressWriter struct {
	w        io.Writer
	terminal bool
	told     map[string]bool
	// line is the latest status line, and next the elapsed time at which a log is due another.
	line  string
	next  time.Duration
	phase run.Phase
}

// followRun writes a run's progress until the run ends, without the notes that the user has been told.
func followRun(w io.Writer, run *run.Run, told []string) {
	pw := &progressWriter{w: w, told: map[string]bool{}, terminal: isTerminal(w) && os.Getenv("TERM") != "dumb"}
	for _, note := range told {
		pw.told[note] = true
	}
	tick := time.NewTicker(redrawEvery)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			p := run.Progress()
			pw.news(p)
			pw.status(p)
		case <-run.Done():
			pw.end(run.Progress())
			return
		}
	}
}

// news writes each note, warning and cause of error once.
func (pw *progressWriter) news(p run.Progress) {
	for _, note := range p.Notes {
		pw.once(note, "Note: "+note)
	}
	for _, warning := range p.Warnings {
		pw.once(warning, "Warning: "+warning)
	}
	if p.Phase == run.Ended {
		return
	}
	for _, e := range p.Errors {
		pw.once(e.Model+e.Cause, strings.TrimSuffix(e.Model+": "+e.Cause+": "+e.Detail, ": "))
	}
	if p.Phase == run.Stopping && p.InFlight > 0 {
		pw.once("stopping", "Waiting for the replies in flight. Ctrl-C abandons them.")
	}
}

func (pw *progressWriter) once(key, line string) {
	if !pw.told[key] {
		pw.told[key] = true
		pw.clear()
		say(pw.w, "%s", line)
	}
}

func (pw *progressWriter) clear() {
	if pw.terminal && pw.line != "" {
		fmt.Fprint(pw.w, "\r", ansi.EraseLineRight)
		pw.line = ""
	}
}

func (pw *progressWriter) status(p run.Progress) {
	line := plain.Line(statusLine(p, pw.terminal))
	switch {
	case line == pw.line || p.Phase == run.Ended:
		return
	case pw.terminal:
		rewriteLine(pw.w, line)
	case p.Elapsed >= pw.next || p.Phase != pw.phase:
		fmt.Fprintln(pw.w, line)
		pw.next = p.Elapsed + min(max(p.Elapsed/10, 2*time.Second), time.Minute)
	default:
		return
	}
	pw.line, pw.phase = line, p.Phase
}

func rewriteLine(terminal io.Writer, line string) {
	if width := widthOf(terminal); width > 1 {
		line = ansi.Truncate(line, width-1, "…")
	}
	fmt.Fprint(terminal, "\r", line, ansi.EraseLineRight)
}

func bar(done, total int64) string {
	const cells = 16
	full := int(min(max(done, 0), total) * cells / total)
	return strings.Repeat("█", full) + strings.Repeat("░", cells-full) + " "
}

func statusLine(p run.Progress, withBar bool) string {
	lead := func(done, total int64) string {
		if !withBar || total <= 0 {
			return ""
		}
		return bar(done, total)
	}
	if len(p.Downloads) > 0 {
		d := p.Downloads[0]
		return fmt.Sprintf("%s%.1f/%.1f MB · downloading %s of %s",
			lead(d.Done, d.Total), float64(d.Done)/1e6, float64(d.Total)/1e6, d.File, d.Model)
	}
	work, unit := p.Work, p.Unit
	if i := slices.IndexFunc(p.Embedders, func(m run.ModelProgress) bool { return m.Done < m.Total }); i >= 0 && p.Phase == run.Embedding {
		work, unit = p.Embedders[i].Work, "texts"
	}
	parts := []string{fmt.Sprintf("%s%d/%d %s", lead(int64(work.Done), int64(work.Total)), work.Done, work.Total, unit), string(p.Phase)}
	if work.Left > 0 {
		parts = append(parts, span(work.Left)+" left")
	}
	switch {
	case work.Rate >= 1:
		parts = append(parts, fmt.Sprintf("%.1f/s", work.Rate))
	case work.Rate > 0:
		parts = append(parts, fmt.Sprintf("%.1f/min", work.Rate*60))
	}
	if p.Failed > 0 {
		parts = append(parts, fmt.Sprintf("%d failed", p.Failed))
	}
	if p.Retries > 0 {
		parts = append(parts, plain.Count(p.Retries, "retry"))
	}
	if p.Cost.Or(0) > 0 {
		parts = append(parts, "cost "+p.Cost.Money())
	}
	return strings.Join(parts, " · ")
}

// end sums the run up. A run that got and spent nothing leaves it to its error to say why.
func (pw *progressWriter) end(p run.Progress) {
	pw.clear()
	pw.news(p)
	embedded := 0
	for _, embedder := range p.Embedders {
		embedded += embedder.New
	}
	var got []string
	if p.New > 0 {
		got = append(got, plain.Count(p.New, "new reply"))
	}
	if embedded > 0 {
		got = append(got, plain.Count(embedded, "text")+" embedded")
	}
	if len(got) == 0 && p.Usage != (provider.Usage{}) {
		got = append(got, "Nothing new")
	}
	if len(got) == 0 {
		if p.Err == nil {
			say(pw.w, "There was nothing to ask for.")
		}
		return
	}
	for _, e := range p.Errors {
		say(pw.w, "%s: %s, %s", e.Model, e.Cause, plain.Count(e.Count, "time"))
	}
	about := ""
	if p.Guessed {
		about = "about "
	}
	say(pw.w, "%s in %s · %s%d tokens in, %d out · cost %s",
		strings.Join(got, " and "), span(p.Elapsed), about, p.Usage.Input, p.Usage.Output, p.Cost.Money())
	if p.Unreported > 0 && p.Budget > 0 {
		say(pw.w, "No count of tokens came for %s, so the cost has each at its most.", plain.Count(p.Unreported, "request"))
	}
}

// span rounds a time as people say it.
func span(d time.Duration) string {
	seconds := max(int(d.Round(time.Second).Seconds()), 1)
	switch minutes := (seconds + 30) / 60; {
	case seconds < 120:
		return fmt.Sprintf("%d s", seconds)
	case minutes < 120:
		return fmt.Sprintf("%d min", minutes)
	default:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	}
}

func describeTally(t sample.Tally) string {
	ok := fmt.Sprintf("%s of %s ok", plain.Integer(t.OK), plain.Count(max(t.Planned, t.Replied()), "sample"))
	return strings.Join(append([]string{ok}, t.WhyLeftOut()...), ", ")
}
