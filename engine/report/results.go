package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
)

func composeResults(p page, doc *Document, findings []figure.Finding) {
	if results := resultsParagraph(doc, findings); results != "" {
		p.section("Results for a paper")
		p.paragraph(results)
	}
}

// resultsParagraph sets the main findings as running text, each with its numbers as journals print them.
// Then it says what is open, what they rest on, and what qualifies them. It is "" for a document on several
// studies, whose samples have no one total.
func resultsParagraph(doc *Document, findings []figure.Finding) string {
	var sentences []string
	tested := false
	for _, f := range mainFindings(doc.Summary, findings) {
		claim, rest := firstSentence(f.Text)
		sentences = append(sentences, withNumbers(claim, f))
		// Several findings may end with the same remark, as on who read the lessons.
		for next := ""; rest != ""; {
			if next, rest = firstSentence(rest); !slices.Contains(sentences, next) {
				sentences = append(sentences, next)
			}
		}
		tested = tested || f.P.Defined
	}
	if len(sentences) == 0 || doc.Title != "" {
		return ""
	}
	if names := doc.Provenance.shortNames(); len(names) == 1 {
		sentences[0] = namingModel(sentences[0], names[0])
	}
	sentences = append(sentences, openQuestions(findings, doc.Summary)...)
	sentences = append(sentences, samplesAnalysed(doc.Provenance))
	if tested {
		sentences = append(sentences, "Each p is corrected for the number of tests of its kind, and intervals are not.")
	}
	for _, f := range slices.Concat(doc.Summary, findings) {
		// What follows a caveat's first sentence is advice to the analyst.
		if caveat, _ := firstSentence(f.Text); f.Caveat && f.Evidence() == "" && !slices.Contains(sentences, caveat) {
			sentences = append(sentences, caveat)
		}
	}
	return strings.Join(sentences, " ")
}

// mainFindings are those of the summary that have numbers, and then the strongest that any other figure bears out.
func mainFindings(summary, findings []figure.Finding) (main []figure.Finding) {
	const most = 8
	told := map[string]bool{}
	for i, f := range slices.Concat(summary, findings) {
		further := f.Supported && !f.Minor && !told[f.Show.Pane] && len(main) < most
		if (f.Effect.Defined || f.N > 0 && !f.Undecided) && (i < len(summary) || further) {
			main, told[f.Show.Pane] = append(main, f), true
		}
	}
	return main
}

// openQuestions words the first of them that the summary has not, so that a paper does not tell only of what was found.
func openQuestions(findings, summary []figure.Finding) (sentences []string) {
	const most = 2
	for _, f := range findings {
		if f.Undecided && len(sentences) < most && (!f.Effect.Defined || !slices.ContainsFunc(summary, f.Repeats)) {
			sentence, _ := firstSentence(f.Text)
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

func namingModel(sentence, name string) string {
	for _, subject := range []string{"The model ", "the model "} {
		if before, after, found := strings.Cut(sentence, subject); found && !strings.Contains(before, "“") {
			return before + name + " " + after
		}
	}
	return sentence
}

func samplesAnalysed(p Provenance) string {
	const mostNamed = 6
	total, names := p.Samples(), p.shortNames()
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

// withNumbers ends a claim with its finding's numbers, inside any brackets that it ends with.
func withNumbers(claim string, f figure.Finding) string {
	var numbers []string
	if f.Effect.Defined {
		measure := strings.NewReplacer("(", "[", ")", "]").Replace(strings.TrimSuffix(f.Measure, ":"))
		numbers = append(numbers, prose.Join(" = ", measure, f.Effect.String()))
		if f.Low.Defined && f.High.Defined {
			numbers = append(numbers, fmt.Sprintf("95%% CI %s to %s", f.Low, f.High))
		}
	}
	if p, below := strings.CutPrefix(f.P.P(), "<"); below {
		numbers = append(numbers, "p < "+p)
	} else if f.P.Defined {
		numbers = append(numbers, "p = "+p)
	}
	if f.N > 0 {
		numbers = append(numbers, "n = "+plain.Integer(f.N))
	}
	closing := chart.Minus(strings.Join(numbers, ", ")) + ")."
	if bracketed, ok := strings.CutSuffix(claim, ")."); ok {
		return bracketed + "; " + closing
	}
	return withoutStop(claim) + " (" + closing
}

// sentenceEnd passes over the stops of "U.S." and of "St. Lucia".
var sentenceEnd = regexp.MustCompile(`(\p{Ll}{3}|[\d”])\. [\p{Lu}(]`)

func firstSentence(text string) (first, rest string) {
	at := sentenceEnd.FindStringSubmatchIndex(text)
	if at == nil {
		return text, ""
	}
	return text[:at[3]+1], text[at[3]+2:]
}

// withoutStop keeps the stop that ends an abbreviation such as "U.S.".
func withoutStop(sentence string) string {
	if n := len(sentence); n > 2 && sentence[n-3] == '.' {
		return sentence
	}
	return strings.TrimSuffix(sentence, ".")
}
