// Package chart draws figures. One layout serves SVG, PNG and LaTeX.
package chart

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// The marks that follow a value which should not be taken as it stands.
const (
	warningMark    = "†"
	unfinishedMark = "‡"
)

func marks(d *figure.Datum) (text string) {
	if d.Warning != "" {
		text += warningMark
	}
	if d.Unfinished {
		text += unfinishedMark
	}
	return text
}

// marked sets a datum's marks apart from its number, beside which a dagger reads as a digit.
func marked(text string, d *figure.Datum) string { return strings.TrimSpace(text + " " + marks(d)) }

// ValueText is a datum's value with its sign and its footnote marks.
func ValueText(d *figure.Datum) string { return marked(d.ValueText(), d) }

// CellText is what a heatmap prints in a cell, with its footnote marks.
func CellText(h *figure.Heatmap, d *figure.Datum) string { return marked(h.CellText(d), d) }

// EntryText is a list's value. A share of some samples is given as their count.
func EntryText(d *figure.Datum) string {
	if !d.IsCount() {
		return ValueText(d)
	}
	return marked(prose.Join(" ", d.CountText(), d.Sign), d)
}

// IntervalText is a datum's interval, or "" if it has none.
func IntervalText(d *figure.Datum) string {
	if !d.HasInterval() {
		return ""
	}
	return d.Rounded(d.Low) + " to " + d.Rounded(d.High)
}

var hyphenBeforeNumber = regexp.MustCompile(`(^|[ (\[])-(\.?\d)`)

// Minus gives negative numbers the sign that print uses.
func Minus(text string) string {
	if !strings.Contains(text, "-") {
		return text
	}
	return hyphenBeforeNumber.ReplaceAllString(text, "$1−$2")
}

// Emptiness says why a figure has nothing to draw.
func Emptiness(f *figure.Figure) string { return cmp.Or(f.Empty, "There is no value to draw.") }

// describe says all that is known of a datum, for a tooltip.
func describe(d *figure.Datum) string {
	parts := []string{d.Label, ValueText(d)}
	if !d.Value.Defined {
		parts = append(parts, d.Value.Why)
	}
	if d.HasInterval() {
		parts = append(parts, "95% interval "+IntervalText(d))
	}
	if d.N > 0 {
		parts = append(parts, fmt.Sprintf("n = %d", d.N))
	}
	if d.Unfinished {
		parts = append(parts, "not all samples have come")
	}
	parts = append(parts, d.Detail, d.Warning)
	return Minus(prose.Join(" · ", parts...))
}

// Footnotes explain a figure's dashes and marks.
func Footnotes(f *figure.Figure) []string {
	const mostReasons = 4
	var dashes, warnings, notes []string
	unfinished, undecided := false, false
	for _, d := range f.Data() {
		isDash := !d.Value.Defined && d.Label == ""
		if isDash && d.Value.Why != "" && len(dashes) <= mostReasons && !slices.Contains(dashes, d.Value.Why) {
			dashes = append(dashes, d.Value.Why)
		}
		if d.Warning != "" && len(warnings) <= mostReasons && !slices.Contains(warnings, d.Warning) {
			warnings = append(warnings, d.Warning)
		}
		unfinished = unfinished || d.Unfinished
		undecided = undecided || d.Sign == "" && d.Value.Defined
	}
	add := func(lead string, reasons []string) {
		if len(reasons) > mostReasons {
			reasons[mostReasons] = "and others"
		}
		for i, reason := range reasons {
			reasons[i] = strings.TrimSuffix(reason, ".")
		}
		if len(reasons) > 0 {
			notes = append(notes, lead+strings.Join(reasons, "; ")+".")
		}
	}
	if undecided && f.Heatmap != nil && f.Heatmap.Signs {
		notes = append(notes, "A dot marks a cell with no verdict.")
	}
	if f.Valueless() {
		add("Why: ", dashes)
		return notes
	}
	add("A dash stands for no value: ", dashes)
	add(warningMark+" Take care: ", warnings)
	if unfinished {
		notes = append(notes, unfinishedMark+" Not all samples have come.")
	}
	return notes
}
