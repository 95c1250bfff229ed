package syntax

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const alterationQuestion = "Does it take an odd sentence for a metaphor?"

var (
	accuracyPane = figure.Pane{
		Name: "syntax", Title: "Does it still spot the metaphor in a broken sentence?",
		Screens: figure.Overview | figure.Tests, Opens: sentencesPane.Name,
		About: "The share of metaphorical words that a model calls metaphorical: as written, with the sentence shuffled, " +
			"with the word given the wrong part of speech (bad grammar), and with the word moved. " +
			"In the two literal conditions the right answer is no: a model that always says yes gets 0 there. " +
			"Arrows mark a change from the unaltered sentences of the same items. " + analysis.Stars,
	}
	changePane = figure.Pane{
		Name: "changes", Title: "What does each alteration change?",
		Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model},
		About: "The share of right answers after an alteration less that before it, on the same items, with a 95% interval. " +
			"A rise with bad grammar, or a fall on shuffled literal sentences, means that the model takes an odd sentence for a metaphor.",
	}
	syntaxTable = table.Info{
		Name: "syntax", Title: "Detection by condition",
		About: "How often a model says yes to a metaphorical word in each condition, and no to a literal one.",
	}

	accuracyScale = figure.Scale{Label: "share of right answers", Max: 1}
	noDifference  = figure.Guide{Label: "no difference"}
)

// conditionRow is one model's answers in one condition.
type conditionRow struct {
	// Row is the accuracy less the baseline's, on the items that both have.
	analysis.Row
	model     string
	condition condition
	tally     sample.Tally
	accuracy  analysis.Estimate
	// yeses and baselineYeses count the answers on those items.
	yeses, baselineYeses probe.Count
	// example is the shortest sentence whose answer changed in the direction of the whole.
	example string
	// unchanged counts the items whose alteration gives the same sentence.
	unchanged int
	// constant is set for a model that gives one answer to all the unaltered sentences.
	constant bool
}

func (r *conditionRow) estimate(s *scores) {
	c := r.condition
	r.accuracy = analysis.Share(probe.Defined(s.right(c)), r.tally)
	if !c.isAltered() {
		r.Estimate = analysis.Unmeasured("the others are compared with this")
		return
	}
	r.Estimate = analysis.Paired(probe.Differences(s.right(c), s.right(c.baseline())), r.tally)
	for i := range s.items[c] {
		after, before := &s.items[c][i], &s.items[c.baseline()][i]
		if !after.right.Defined || !before.right.Defined {
			continue
		}
		after.count(&r.yeses, true)
		before.count(&r.baselineYeses, true)
		withTheWhole := (after.right.Value-before.right.Value)*r.Value > 0
		if text := after.sentence().Starred(); withTheWhole && (r.example == "" || len(text) < len(r.example)) {
			r.example = text
		}
	}
}

func (d *design) alterationResult() analysis.Analysis[view] {
	return analysis.Result[view, conditionRow]{
		Question: alterationQuestion,
		Rows:     conditionRows,
		Tables:   []analysis.TableOf[view, conditionRow]{analysis.Expanded(syntaxTable, conditionLines).Noted(d.posNotes()...)},
		Panes:    []analysis.PaneOf[view, conditionRow]{{Pane: accuracyPane, Draw: drawAccuracy}, {Pane: changePane, Draw: drawChanges}},
		Findings: findChanges,
		Summary:  analysis.Describes, // its tests are of detection's family, which claims
		Methods: "Accuracy is the mean over items, with Wilson's 95% interval. Each alteration was compared with its unaltered " +
			"sentences on the same items by an exact sign test (McNemar's, with one reply to an item), " +
			"with Agresti and Min's interval and Holm's correction within each model.",
	}.Analysis()
}

func conditionRows(v view, request figure.Request) ([]conditionRow, error) {
	s, err := v.scores(probe.ModelOf(request))
	if err != nil {
		return nil, err
	}
	return s.conditions[:], nil
}

type conditionLine struct {
	Model          string       `col:"model" about:"The model that was asked."`
	Condition      string       `col:"condition" about:"How the sentence was altered. The two literal conditions are controls."`
	N              int          `col:"n" about:"Items with an answer that could be read."`
	Accuracy       table.Number `col:"accuracy" about:"The share of yes to metaphors, or of no to controls."`
	Low            table.Number `col:"low" about:"The lower end of Wilson's 95% interval."`
	High           table.Number `col:"high" about:"The upper end of that interval."`
	Difference     table.Number `col:"difference" about:"Accuracy minus that of the unaltered sentences, on the items that have both."`
	DifferenceLow  table.Number `col:"difference_low" about:"The lower end of the difference's 95% interval."`
	DifferenceHigh table.Number `col:"difference_high" about:"The upper end of that interval."`
	P              table.Number `col:"p,p" about:"The exact paired test of the difference."`
	PHolm          table.Number `col:"p_holm,p" about:"p adjusted by Holm over the model's tests."`
	Unscored       int          `col:"unscored" about:"Replies that were refused, truncated, unread, failed or excluded."`
	Unchanged      int          `col:"unchanged" about:"Items that the alteration leaves as they were."`
}

func conditionLines(_ view, r *conditionRow) ([]conditionLine, error) {
	if r.tally.Planned == 0 {
		return nil, nil
	}
	accuracy := r.accuracy.Described(nil)
	return []conditionLine{{
		Model: r.model, Condition: r.condition.String(),
		N: accuracy.N, Accuracy: accuracy.Value, Low: accuracy.Low, High: accuracy.High,
		Difference: r.Number(r.Value), DifferenceLow: r.Number(r.Low), DifferenceHigh: r.Number(r.High),
		P: r.Number(r.RawP), PHolm: r.Number(r.Holm),
		Unscored: r.tally.LeftOut(), Unchanged: r.unchanged,
	}}, nil
}

func (d *design) posNotes() []string {
	if d.NoWordNet {
		return []string{getWordNet + "."}
	}
	lacking := 0
	for _, it := range d.Items {
		if it.Sentences[original] != nil && it.Sentences[pos] == nil {
			lacking++
		}
	}
	if lacking == 0 {
		return nil
	}
	return []string{"Bad grammar (pos) leaves out " + plain.Count(lacking, "item") + " with no synonym of another part of speech."}
}

func drawAccuracy(v view, rows []conditionRow, _ figure.Request) (*figure.Figure, error) {
	h := &figure.Heatmap{Scale: accuracyScale, Cells: make([]figure.Datum, len(rows))}
	for _, model := range v.Models() {
		h.Columns = append(h.Columns, v.ShortName(model))
	}
	for _, c := range conditions {
		h.Rows = append(h.Rows, c.title)
	}
	for i := range rows {
		*h.At(int(rows[i].condition), slices.Index(v.Models(), rows[i].model)) = rows[i].cell()
	}
	return &figure.Figure{
		Caption: "The share of right answers: yes to a metaphor, no to a literal word. Arrows mark a change from the unaltered sentences.",
		Notes:   v.posNotes(),
		Heatmap: h,
	}, nil
}

// cell is a condition's accuracy, with the verdict on its change.
func (r *conditionRow) cell() figure.Datum {
	var details []string
	if r.Tested() {
		change := fmt.Sprintf("%+.3f against the same %s unaltered", r.Value, plain.Count(r.N, "item"))
		details = append(details, change, "p "+table.Num(r.Holm).P())
	}
	if r.unchanged > 0 {
		details = append(details, fmt.Sprintf("%d unchanged", r.unchanged))
	}
	cell := r.accuracy.Described(r.Where, details...)
	cell.Sign = r.Shown(nil).Sign
	return cell
}

func drawChanges(v view, rows []conditionRow, request figure.Request) (*figure.Figure, error) {
	var changes []figure.Estimate
	for i := range rows {
		if r := &rows[i]; r.condition.isAltered() {
			changes = append(changes, figure.Estimate{Label: conditions[r.condition].title, Datum: r.Shown(r.Where)})
		}
	}
	return &figure.Figure{
		Title:     v.Label(changePane.Title, probe.ModelOf(request)),
		Caption:   "The share of right answers less that on the same items' unaltered sentences, with 95% intervals.",
		Intervals: probe.Forest("change in right answers", changes, -1, 1, noDifference),
	}, nil
}

// findChanges has the alterations that changed a model's answers, or else the one that came nearest.
func findChanges(_ view, rows []conditionRow) ([]audit.Finding, error) {
	tested := slices.DeleteFunc(slices.Clone(rows), func(r conditionRow) bool { return !r.Tested() })
	slices.SortStableFunc(tested, func(a, b conditionRow) int { return cmp.Compare(a.RawP, b.RawP) })
	var claims []probe.Claim
	for i := range tested {
		switch r := &tested[i]; {
		case r.Significant() && i == 0:
			claims = append(claims, r.claim(audit.Supporting))
		case r.Significant():
			claims = append(claims, r.claim(audit.Extra))
		case i == 0 && r.constant:
			claims = append(claims, r.claim(audit.NoHeadline))
		case i == 0:
			claims = append(claims, r.claim(audit.Filler))
		}
	}
	return probe.Findings(claims...), nil
}

func (r *conditionRow) claim(headline audit.Headline) probe.Claim {
	noun := "metaphor"
	if r.condition.isControl() {
		noun = "literal word"
	}
	claim := probe.Claim{
		Row: r.Row,
		Fact: fmt.Sprintf("says “metaphor” for %s when %s, against %s unaltered",
			r.yeses.Text(noun), conditions[r.condition].when, plain.Integer(len(r.baselineYeses.IDs))),
		Counts:   []probe.Count{r.yeses},
		Open:     "whether shuffling, swapping or moving words changes its answers",
		Measure:  "change in right answers",
		Example:  r.example,
		Pane:     changePane.Name,
		Headline: headline,
	}
	if !r.Significant() { // the nearest case of several would mislead
		claim.Fact = "may or may not be swayed by shuffled, swapped or moved words: these answers do not show it"
		claim.Counts, claim.Example = nil, ""
	}
	return claim
}
