package report

import (
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
)

// resultsParagraph sets the main findings as running text, each with its numbers as journals print them.
// It is "" for a document on several studies, whose samples have no one total.
func resultsParagraph(doc *Document) string {
	const mostTold = 14
	var sentences []string
	for _, f := range doc.Findings {
		if !f.Minor {
			sentences = append(sentences, withNumbers(f))
		}
	}
	if len(sentences) == 0 || doc.Title != "" {
		return ""
	}
	if more := len(sentences) - mostTold; more > 0 {
		sentences = append(sentences[:mostTold], "The full report has "+plain.Count(more, "further result")+", some of which may be of no evidence.")
	}
	return prose.Join(" ", samplesAnalysed(doc.Provenance), strings.Join(sentences, " "),
		"Each p is corrected for the number of tests of its kind, and intervals are not.")
}

func samplesAnalysed(p Provenance) string {
	const mostNamed = 6
	total, names := p.Samples(), p.modelNames()
	if len(names) > mostNamed {
		names = []string{plain.Count(len(names), "model")}
	}
	text := "We analysed " + plain.Count(total.OK-total.Excluded, "sample") + " from " + prose.List(names)
	if total.Replied() < total.Planned {
		text += " in an unfinished study of " + plain.Integer(total.Planned)
	}
	if why := total.WhyLeftOut(); len(why) > 0 {
		text += ", leaving out " + prose.List(why)
	}
	return prose.Stopped(text)
}

func withNumbers(f figure.Finding) string {
	var numbers []string
	if f.Effect.Defined {
		numbers = append(numbers, prose.Join(" = ", f.Measure, f.Effect.String()))
		if f.Low.Defined && f.High.Defined {
			numbers = append(numbers, fmt.Sprintf("95%% CI %s to %s", f.Low, f.High))
		}
	}
	if p, below := strings.CutPrefix(f.P.P(), "<"); below {
		numbers = append(numbers, "p < "+p)
	} else if f.P.Defined {
		numbers = append(numbers, "p = "+p)
	}
	if len(numbers) == 0 {
		return f.Text
	}
	if f.N > 0 {
		numbers = append(numbers, "n = "+plain.Integer(f.N))
	}
	return withoutStop(f.Text) + " (" + chart.Minus(strings.Join(numbers, ", ")) + ")."
}

// withoutStop keeps the stop that ends an abbreviation such as "U.S.".
func withoutStop(sentence string) string {
	if n := len(sentence); n > 2 && sentence[n-3] == '.' {
		return sentence
	}
	return strings.TrimSuffix(sentence, ".")
}
