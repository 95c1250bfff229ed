package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/table"
)

// Tag is [audit.ShortName] for the end of a label, without the last words that all the models share.
func Tag(model string, models []string) string {
	tag := audit.ShortName(model, models)
	for whole := tag; len(models) > 1 && strings.Contains(tag, "-"); {
		cut := strings.LastIndexByte(tag, '-')
		if slices.ContainsFunc(models, func(other string) bool { return !strings.HasSuffix(other, whole[cut:]) }) {
			break
		}
		tag = tag[:cut]
	}
	return tag
}

// Rank puts supported findings first, and otherwise keeps their order.
func Rank(findings []figure.Finding) []figure.Finding {
	var supported, others []figure.Finding
	for _, finding := range findings {
		if finding.Supported {
			supported = append(supported, finding)
		} else {
			others = append(others, finding)
		}
	}
	return append(supported, others...)
}

// Finding words a datum. It is supported if p, already corrected, is significant.
func Finding(text, measure string, d figure.Datum, p table.Number, pane string) figure.Finding {
	if d.Warning != "" {
		text = strings.TrimSuffix(text, ".") + " (" + d.Warning + ")."
	}
	return figure.Finding{
		Text: text, Supported: Significant(p), Measure: measure, Effect: d.Value, Low: d.Low, High: d.High, P: p, N: d.N,
		Show: figure.Request{Pane: pane, Selection: d.Where}, Where: d.Where,
	}
}

// Listing completes the figure of a list pane from the first of its ranked things.
func Listing[T any](f *figure.Figure, scale figure.Scale, tableName string, ranked []T, entry func(T) figure.Entry) *figure.Figure {
	const mostListed = 200
	if len(ranked) == 0 {
		f.Empty = "No item has been scored here."
		return f
	}
	if len(ranked) > mostListed {
		f.Notes = append(f.Notes, fmt.Sprintf("The first %d of %d are shown. The table %s has them all.", mostListed, len(ranked), tableName))
		ranked = ranked[:mostListed]
	}
	f.List = &figure.List{Scale: scale}
	for _, thing := range ranked {
		f.List.Entries = append(f.List.Entries, entry(thing))
	}
	return f
}

// NoSuchPane is the error for a pane that is not among a probe's.
func NoSuchPane(name string, panes []figure.Pane) error {
	var known []string
	for _, pane := range panes {
		known = append(known, pane.Name)
	}
	return fault.Unknown("pane", name, known)
}

// NoSuchTable is the error for a table that is not among a probe's.
func NoSuchTable(name string, tables []table.Info) error {
	var known []string
	for _, info := range tables {
		known = append(known, info.Name)
	}
	return fault.Unknown("table", name, known)
}

// Percent writes a share for a sentence. Rounding never turns few into none, nor nearly all into all.
func Percent(share table.Number) string {
	const roundingNoise = 1e-9
	switch x := share.Value; {
	case !share.Defined:
		return table.Dash
	case x > roundingNoise && x <= 0.005:
		return "under 1%"
	case x >= 0.995 && x < 1-roundingNoise:
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", 100*share.Value)
}
