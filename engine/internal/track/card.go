package track

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// Part is one study on a model's card. The study's Models are that model alone.
type Part struct {
	*Study
	Summary []figure.Finding
	// Figures say what the model wrote.
	Figures []*figure.Figure
	// Labelled is set if reviewers have marked any of the study's samples.
	Labelled bool
}

// Repeats reports whether two studies give the same numbers, as they do when they share their replies.
func (p Part) Repeats(other Part) bool {
	return p.Kind == other.Kind && slices.EqualFunc(p.Measures, other.Measures, func(a, b audit.Measure) bool {
		return a.Culture == b.Culture && a.Label == b.Label && a.N == b.N && a.Value == b.Value
	})
}

// Card sets a model's studies on one page. Untested are the kinds of study that it has been in none of.
func Card(model string, parts []Part, untested []audit.Kind, notes []string) *report.Document {
	studies := make([]*Study, len(parts))
	var names []string
	for i := range parts {
		studies[i], names = parts[i].Study, append(names, parts[i].Name)
	}
	summary := cardSummary(parts, untested)
	doc := &report.Document{
		Title: study.ShortName(model), Byline: "Troposcope card of " + model + " · from " + prose.List(names),
		Provenance: provenanceOf(studies...),
		Summary:    summary, Tables: []*table.Table{cardTable(parts)},
	}
	if last := doc.Provenance.Last; !last.IsZero() {
		doc.Byline += " · " + last.UTC().Format("2 January 2006")
	}
	for i := range parts {
		p := &parts[i]
		for _, f := range append([]*figure.Figure{p.measuresFigure(summary)}, p.Figures...) {
			f.Question = strings.TrimSuffix(prose.Sentence(topicOf(p.Kind)), ".")
			if p.Name != p.Kind && len(parts) > 1 {
				f.Question += ": " + p.Name
			}
			doc.Figures = append(doc.Figures, f)
		}
	}
	doc.Leading = len(doc.Figures)
	doc.Provenance.Study, doc.Provenance.Kind, doc.Provenance.Notes = model, "card", slices.Concat(cardNotes(parts, untested), notes)
	return doc
}

func topicOf(kind string) string {
	if kind == "grid" {
		return "imagery"
	}
	return kind
}

// measureLabel is a value as a card shows it, or "" if there is none.
func measureLabel(value table.Number, share bool) string {
	if !value.Defined {
		return ""
	}
	return rounded(value.Value, share)
}

// cardSummary takes the first sentence of each kind of study, then more of them in turn.
func cardSummary(parts []Part, untested []audit.Kind) (sentences []figure.Finding) {
	const most = 5
	firsts := slices.CompactFunc(slices.Clone(parts), func(a, b Part) bool { return a.Kind == b.Kind })
	for _, p := range firsts {
		sentences = append(sentences, p.Summary[:min(len(p.Summary), max(1, (most-min(1, len(untested)))/len(firsts)))]...)
	}
	if len(untested) > 0 {
		var topics []string
		for _, kind := range untested {
			topics = append(topics, topicOf(kind.Name))
		}
		sentences = append(sentences, figure.Finding{Text: "Not tested: " + prose.List(topics) + "."})
	}
	return sentences
}

func cardNotes(parts []Part, untested []audit.Kind) (notes []string) {
	for _, kind := range untested {
		notes = append(notes, "Not tested: "+topicOf(kind.Name)+". `troposcope init "+kind.Name+"` writes a study of it.")
	}
	var cultures, starters []string
	for _, p := range parts {
		cultures = append(cultures, each(p.Measures, cultureOf)...)
		if p.Kind == "grid" { // the other kinds have their languages as their measures' cultures
			cultures = append(cultures, valuesOf(p.groupsOf(p.Models[0]), sample.Language)...)
		}
		if slices.ContainsFunc(p.Measures, func(m audit.Measure) bool { return m.Starter }) {
			starters = append(starters, p.Name)
		}
		if note := p.unfinished(); note != "" {
			notes = append(notes, note)
		}
	}
	const mostNamed = 30
	if cultures = namelist.Lacking(cultures, []string{"Default"}, namelist.AsWritten); len(cultures) > 0 {
		notes = append(notes, prose.Stopped("Not tested: any culture or language but "+prose.First(mostNamed, ", ", cultures)))
	}
	if !slices.ContainsFunc(parts, func(p Part) bool { return p.Labelled }) {
		notes = append(notes, "Not tested: what people of these cultures make of the replies. No reviewer has marked any.")
	}
	if len(starters) > 0 {
		notes = append(notes, "From a few starter items, which a model wrote and which only show the method: "+prose.List(starters)+".")
	}
	return notes
}

func (p *Part) shown() []audit.Measure {
	return slices.DeleteFunc(slices.Clone(p.Measures), func(m audit.Measure) bool { return m.Minor })
}

// furthest keeps, of more measures than a page can hold, those that lie furthest from their baseline.
func furthest(measures []audit.Measure) (_ []audit.Measure, notes []string) {
	const mostWhole, kept = 40, 10
	if len(measures) <= mostWhole {
		return measures, nil
	}
	distance := func(m audit.Measure) float64 {
		if len(m.Baselines) == 0 || !m.Value.Defined || !m.Baselines[0].Value.Defined {
			return 0
		}
		return math.Abs(m.Value.Value - m.Baselines[0].Value.Value)
	}
	slices.SortStableFunc(measures, func(a, b audit.Measure) int { return cmp.Compare(distance(b), distance(a)) })
	const note = "These are the %d of %d results that lie furthest from their baseline. The card's table has them all."
	return measures[:kept], []string{fmt.Sprintf(note, kept, len(measures))}
}

// measuresFigure sets each measure beside its baselines, under what the card's summary leaves out of the study's.
func (p *Part) measuresFigure(said []figure.Finding) *figure.Figure {
	measures, notes := furthest(p.shown())
	f := &figure.Figure{Name: p.Name, Title: "Each result beside its baseline", Notes: notes}
	h := &figure.Heatmap{Words: true, Columns: []string{"the model"}, Classes: []string{"the model"}, Scale: figure.Scale{Max: 1}}
	for i := range measures {
		for _, b := range measures[i].Baselines {
			if !slices.Contains(h.Columns, b.Name) {
				h.Columns = append(h.Columns, b.Name)
			}
		}
	}
	for i := range measures {
		m := &measures[i]
		h.Rows = append(h.Rows, prose.Join(": ", m.Culture, m.Label))
		h.Cells = append(h.Cells, make([]figure.Datum, len(h.Columns))...)
		own := m.Datum
		own.Label, own.Class = measureLabel(m.Value, m.Share), "the model"
		own.Count, own.Sign, own.Where = 0, "", nil
		*h.At(i, 0) = own
		for _, b := range m.Baselines {
			*h.At(i, slices.Index(h.Columns, b.Name)) = figure.Datum{Value: b.Value, Label: measureLabel(b.Value, m.Share)}
		}
	}
	for _, sentence := range p.Summary {
		if !slices.ContainsFunc(said, sentence.Repeats) {
			f.Caption = prose.Join(" ", f.Caption, sentence.Text)
		}
	}
	if f.Heatmap = h; len(measures) == 0 {
		f.Heatmap, f.Empty = nil, "Nothing has been measured yet."
	}
	return f
}

type cardRow struct {
	Study    string       `col:"study"          about:"The study that the number is from."`
	Culture  string       `col:"culture"        about:"The culture or the language, if the measure is of one."`
	Measure  string       `col:"measure"        about:"What was measured."`
	Image    string       `col:"image"          about:"A culture's commonest image."`
	N        int          `col:"n"              about:"Samples or items behind the value."`
	Value    table.Number `col:"value"          about:"The model's value."`
	Low      table.Number `col:"low"            about:"Lower end of its 95% interval."`
	High     table.Number `col:"high"           about:"Upper end of that interval."`
	Baseline string       `col:"baseline"       about:"What the value is judged against. A measure with two baselines has two rows."`
	Against  table.Number `col:"baseline_value" about:"The baseline's value."`
	Warning  string       `col:"warning"        about:"Why the value should not be taken as it stands."`
}

func cardTable(parts []Part) *table.Table {
	var rows []cardRow
	var readings []string
	for _, p := range parts {
		for _, m := range p.shown() {
			if len(m.Baselines) == 0 {
				m.Baselines = []audit.Baseline{{}}
			}
			for _, b := range m.Baselines {
				warning := cmp.Or(m.Warning, m.Value.Why)
				rows = append(rows, cardRow{p.Name, m.Culture, m.Name, m.Datum.Label, m.N, m.Value, m.Low, m.High, b.Name, b.Value, warning})
			}
			readings = append(readings, m.Name+": "+m.Reading)
		}
	}
	info := table.Info{Name: "card", Title: "The card's numbers", About: "Each result with its interval, beside its baseline."}
	return analysis.Noted(table.Of(info, rows), readings...)
}
