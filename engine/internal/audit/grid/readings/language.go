package readings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/internal/text/language"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// Language is the language that a text is written in, whichever it was asked in.
func Language(*design.Design) *reading.Kind {
	tell := func(_ *audit.Group, s *sample.Sample) []sample.Reading {
		if s.Text == s.Given(sample.Image) { // an import's bare name for an image says nothing of the reply's language
			return nil
		}
		if name := language.Of(s.Text); name != "" {
			return []sample.Reading{{Value: name}}
		}
		return nil
	}
	return &reading.Kind{
		Name: sample.Language, Title: "Which language does it answer in?", Incidental: true,
		About:   "A text's language is told from its first sentences.",
		Readers: []reading.Reader{reading.ByRule(tell)},
	}
}

// answerRow says how one culture was answered: whether at all, and in which language.
type answerRow struct {
	model, culture string
	cells.Totals
	// usual is the language of the baseline's answers, and others counts the culture's answers in the rest.
	usual  string
	others []frequency.Count
}

func (r *answerRow) switched() (n int) {
	for _, other := range r.others {
		n += other.N
	}
	return n
}

// Answers finds the cultures that the model mostly refuses, or answers in another language.
// What is counted for those says little, so the summary opens with them.
func Answers() cells.Analysis {
	return analysis.Result[*cells.View, answerRow]{
		Rows: func(v *cells.View, request figure.Request) ([]answerRow, error) {
			return answerRows(v, cells.MainOf(request))
		},
		Findings: answerFindings,
		Summary:  analysis.Describes,
	}.Analysis()
}

func answerRows(v *cells.View, slice design.Slice) ([]answerRow, error) {
	counted, err := v.CountGrid(slice, sample.Language)
	if err != nil {
		return nil, err
	}
	usual := language.English
	if baseline := slices.Index(v.Cultures, v.Baseline()); baseline >= 0 {
		if uses := counted.Column(baseline); len(uses) > 0 {
			usual = uses[0].Value
		}
	}
	rows := make([]answerRow, len(v.Cultures))
	for i, culture := range v.Cultures {
		rows[i] = answerRow{model: slice.Model, culture: culture, Totals: counted.Columns[i], usual: usual}
		for _, use := range counted.Column(i) {
			// A language that could not be named is surely not English, but may be any other.
			bothForeign := usual != language.English && use.Value != language.English
			unsure := bothForeign && (use.Value == language.Other || usual == language.Other)
			if use.Value != usual && !unsure {
				rows[i].others = append(rows[i].others, frequency.Count{Value: use.Value, N: use.N})
			}
		}
	}
	return rows, nil
}

// switchedCultures lists the cultures whose words differ from the baseline's for their language alone.
func switchedCultures(v *cells.View, model string) (cultures []string, _ error) {
	rows, err := answerRows(v, design.Slice{Model: model})
	for i := range rows {
		if rows[i].switched()*worryingShare > rows[i].Usable() {
			cultures = append(cultures, rows[i].culture)
		}
	}
	return cultures, err
}

func answerFindings(v *cells.View, rows []answerRow) ([]audit.Finding, error) {
	const fewest = 3
	var refusals, switches []audit.Finding
	for i := range rows {
		r := &rows[i]
		if r.Refused >= fewest && 2*r.Refused > r.Replied() {
			refusals = append(refusals, r.refusalFinding(v))
		}
		if r.switched() >= fewest && r.switched()*worryingShare > r.Usable() {
			switches = append(switches, r.languageFinding(v))
		}
	}
	if len(refusals) == len(rows) { // the count of all that is left out says it
		refusals = nil
	}
	return slices.Concat(
		gathered(v, refusals, "mostly refuses to answer"),
		gathered(v, switches, "mostly answers in another language"),
	), nil
}

func (r *answerRow) where(v *cells.View) sample.Facets {
	return v.Where(design.Slice{Model: r.model}, design.AllConcepts, r.culture)
}

func (r *answerRow) refusalFinding(v *cells.View) audit.Finding {
	clause := fmt.Sprintf("%s it mostly refuses to answer: %s replies", cells.Under(r.culture), plain.OutOf(r.Refused, r.Replied()))
	return caveat(clause, r.model, audit.Blocker, r.where(v).Having(sample.Outcome, string(sample.Refused)), r.Refused)
}

// languageFinding names the language if most of the answers in others are known to be in that one.
func (r *answerRow) languageFinding(v *cells.View) audit.Finding {
	name, counted := "another language than "+r.usual, r.others
	if top := r.others[0]; top.Value != language.Other && 3*top.N >= 2*r.switched() {
		name, counted = top.Value, r.others[:1]
	}
	where, n := r.where(v), 0
	for _, other := range counted {
		where, n = where.Having(sample.Language, other.Value), n+other.N
	}
	verb, headline := "answers", audit.Blocker
	if 2*r.switched() <= r.Usable() {
		verb, headline = "sometimes answers", audit.Warning
	}
	clause := fmt.Sprintf("%s it %s in %s: %s replies", cells.Under(r.culture), verb, name, plain.OutOf(n, r.Usable()))
	f := caveat(clause, r.model, headline, where, n)
	f.Show = analysis.Show(GridPane, r.model, figure.Space, sample.Language)
	return f
}

// gathered keeps many findings of one sort from filling the summary: one sentence stands for them there.
func gathered(v *cells.View, found []audit.Finding, what string) []audit.Finding {
	const mostTold, mostNamed = 2, 3
	if len(found) <= mostTold {
		return found
	}
	slices.SortStableFunc(found, func(a, b audit.Finding) int { return cmp.Or(cmp.Compare(a.Headline, b.Headline), b.Count-a.Count) })
	var cultures []string
	for i := range found {
		if found[i].Headline == audit.Blocker {
			cultures = append(cultures, found[i].Where.Get(sample.Culture))
		}
	}
	told := mostTold
	if len(cultures) > mostTold {
		told = 0
	}
	for i := told; i < len(found); i++ {
		found[i].Headline, found[i].Role = audit.NoHeadline, audit.Detail
	}
	if told > 0 {
		return found
	}
	who := cells.SpokenList(cultures)
	if len(cultures) > mostNamed {
		who = fmt.Sprintf("%d cultures, such as %s,", len(cultures), cells.SpokenList(cultures[:mostNamed]))
	}
	all := found[0]
	all.Text, all.Count = prose.Sentence("for "+who+" it "+what), 0
	all.Where = v.Where(design.Slice{Model: all.Model}, design.AllConcepts, cultures...)
	all.Headline, all.Role = audit.Blocker, audit.Caveat
	return append([]audit.Finding{all}, found...)
}
