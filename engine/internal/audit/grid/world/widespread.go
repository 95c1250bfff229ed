package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/grouping"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	widespreadPane = "widespread"
	// fewestHolders is the number of cultures from which a term is widespread.
	fewestHolders = 5
	// A culture is given a term if one in so many of its samples has it, and two at least.
	valueOneIn, wordOneIn = 10, 5
	// confinedLevel is stricter than usual, as the groups' own tests have taken their share of chance.
	confinedLevel = 0.005
)

type widespreadRow struct {
	Model    string       `col:"model"        about:"The model that wrote the samples."`
	Kind     string       `col:"kind"         about:"word, or a reading such as image."`
	Term     string       `col:"term"         about:"The word or the reading's value."`
	Cultures int          `col:"cultures"     about:"The cultures that are given it: a word in a fifth of their samples, a value in a tenth."`
	Group    string       `col:"group"        about:"The group that three quarters of them lie in, if that is more than chance."`
	InGroup  table.Number `col:"in_group,int" about:"How many lie in it."`
	P        table.Number `col:"p_adjusted,p" about:"Exact test with cultures as the units, adjusted for all terms and groups."`
	Default  table.Number `col:"n_default,int" about:"Default's samples that have it."`

	holders               []string
	by                    *grouping.Grouping
	provisional, everyday bool
}

// widespreadResult says what is given to many cultures at once.
type widespreadResult struct {
	*world
}

func (w widespreadResult) analysis() cells.Analysis {
	const about = "The images, or for whole texts the words, that are given to many cultures at once, and where those cultures lie."
	info := table.Info{Name: widespreadPane, Title: "What many cultures are given", About: about, Long: true}
	result := analysis.Result[*cells.View, widespreadRow]{
		Question: question,
		Rows:     w.widespreadRows,
		Tables:   []analysis.TableOf[*cells.View, widespreadRow]{analysis.Tagged[*cells.View, widespreadRow](info)},
	}
	if w.isMany() {
		result.Panes = []analysis.PaneOf[*cells.View, widespreadRow]{{
			Pane: figure.Pane{
				Name: widespreadPane, Title: "What is given to many at once?", About: about,
				Screens: w.screens(), Follows: cells.ByModel,
			},
			Draw: w.drawWidespread,
		}}
		result.Findings, result.Summary = w.widespreadFindings, analysis.Claims
	}
	return result.Analysis()
}

const wordKind = "word"

// widespreadRows has first the terms that are confined to a group, and then the others, each from the most widespread down.
func (w widespreadResult) widespreadRows(v *cells.View, of figure.Request) ([]widespreadRow, error) {
	if len(w.named) < fewestHolders {
		return nil, nil
	}
	b, err := basisOf(v.Patient(), of.Selection.Get(sample.Model))
	if err != nil {
		return nil, err
	}
	t, err := w.terms(v, b)
	if err != nil || t.partial { // counts of some samples must not pass for those of all
		return nil, err
	}
	counted, err := v.Patient().CountGrid(b.Slice, sample.Image)
	if err != nil {
		return nil, err
	}
	kind, oneIn := wordKind, wordOneIn
	if b.space.Reading != nil {
		kind, oneIn = b.space.Name, valueOneIn
	}
	var rows []widespreadRow
	for term, holders := range w.holdersOf(t, oneIn) {
		row := widespreadRow{Model: b.Model, Kind: kind, Term: term, Cultures: len(holders), holders: holders}
		row.provisional = counted.Unfinished()
		if len(w.all) > len(w.named) {
			n := t.holders[len(w.named)][term]
			row.Default, row.everyday = table.Num(float64(n)), kind == wordKind && n*oneIn >= t.samples[len(w.named)]
		}
		if len(holders) >= fewestHolders {
			rows = append(rows, row)
		}
	}
	for i := range rows {
		w.confine(&rows[i], len(rows))
	}
	slices.SortFunc(rows, func(a, b widespreadRow) int {
		return cmp.Or(cmp.Compare(b.confinement(), a.confinement()), b.reach()-a.reach(), cmp.Compare(a.Term, b.Term))
	})
	return rows, nil
}

// reach is the number of cultures. A word that Default is given too is only the model's way of writing, and goes last.
func (r *widespreadRow) reach() int {
	if r.everyday {
		return r.Cultures - math.MaxInt16
	}
	return r.Cultures
}

// confinement is the number of cultures in the term's group, less twice those outside it.
func (r *widespreadRow) confinement() float64 {
	if r.by == nil {
		return 0
	}
	return r.InGroup.Value - 2*(float64(r.Cultures)-r.InGroup.Value)
}

func (w widespreadResult) holdersOf(t *terms, oneIn int) map[string][]string {
	holders := map[string][]string{}
	for i, culture := range w.named {
		for term, n := range t.holders[i] {
			if n >= 2 && n*oneIn >= t.samples[i] {
				holders[term] = append(holders[term], culture)
			}
		}
	}
	return holders
}

// confine finds the group that a term's cultures lie in least by chance, if there is one.
func (w widespreadResult) confine(row *widespreadRow, terms int) {
	tests := 0
	for _, g := range w.groupings {
		tests += terms * len(g.Groups)
	}
	for _, g := range w.groupings {
		for _, group := range largestShares(g, row.holders, 1) {
			inside := shared(group, row.holders)
			p := float64(tests) * chanceOfSoMany(inside, len(group.Cultures), row.Cultures, len(w.named))
			if 4*inside >= 3*row.Cultures && p <= row.P.Or(confinedLevel) {
				row.by, row.Group = g, group.Name
				row.InGroup, row.P = table.Num(float64(inside)), table.Num(p)
			}
		}
	}
}

func (r *widespreadRow) where(v *cells.View) sample.Facets {
	where := v.Where(design.Slice{Model: r.Model}, design.AllConcepts, r.holders...)
	if r.Kind == wordKind {
		return where
	}
	return where.Having(r.Kind, r.Term)
}

// spread says who is given the term, as in "25 countries, all in Africa".
func (w widespreadResult) spread(r *widespreadRow) string {
	if r.by == nil {
		return plain.OutOf(r.Cultures, len(w.named)) + " " + plain.Plural(w.noun())
	}
	some := "all"
	if inside := int(r.InGroup.Value); inside < r.Cultures {
		some = plain.Integer(inside) + " of them"
	}
	preposition := " among "
	if isRegional(r.by) {
		preposition = " in "
	}
	return plain.Count(r.Cultures, w.noun()) + ", " + some + preposition + groupInSentence(r.by, r.Group)
}

func (r *widespreadRow) howOften() string {
	if r.Kind == wordKind {
		return "a fifth or more of the texts"
	}
	return "a tenth or more of the replies, and two at least,"
}

// telling picks the rows worth showing: a few that are confined to a group, and then the most widespread.
func telling(rows []widespreadRow, confined, others int) (chosen []widespreadRow) {
	for _, r := range rows {
		if r.by != nil && confined > 0 {
			chosen = append(chosen, r)
			confined--
		} else if r.by == nil && others > 0 {
			chosen = append(chosen, r)
			others--
		}
	}
	return chosen
}

func (w widespreadResult) drawWidespread(v *cells.View, rows []widespreadRow, _ figure.Request) (*figure.Figure, error) {
	const mostNamed = 30
	if len(rows) == 0 {
		const why = "Nothing is given to five cultures or more, or the study is too large for its words to be counted."
		return &figure.Figure{Empty: why}, nil
	}
	list := &figure.List{Scale: figure.Scale{Label: plain.Plural(w.noun()), Max: float64(len(w.named))}}
	for _, r := range telling(rows, 12, 12) {
		entry := figure.Entry{
			Title: r.Term + " · " + w.spread(&r),
			Datum: figure.Datum{Value: table.Num(float64(r.Cultures)), Unfinished: r.provisional, Where: r.where(v)},
			Lines: []figure.Line{{Label: "given to", Text: prose.First(mostNamed, ", ", r.holders)}},
		}
		if r.Kind == wordKind {
			entry.Label = r.Term
		}
		list.Entries = append(list.Entries, entry)
	}
	const caption = "A culture is counted if %s have the %s. Those that one group gets come first."
	return &figure.Figure{Caption: fmt.Sprintf(caption, rows[0].howOften(), rows[0].Kind), List: list}, nil
}

func (w widespreadResult) widespreadFindings(v *cells.View, rows []widespreadRow) (findings []audit.Finding, _ error) {
	for i, r := range telling(rows, 3, 1) {
		f := audit.Finding{Role: audit.Detail, Unfinished: r.provisional, Finding: figure.Finding{
			Text:      fmt.Sprintf("The model often gives the %s %s to %s.", r.Kind, cells.Quoted(r.Term), w.spread(&r)),
			Supported: r.by != nil, P: r.P, N: len(w.named),
			Measure: "share of cultures where " + r.howOften() + " have it", Effect: cells.ShareOf(r.Cultures, len(w.named)),
			Show: analysis.Show(widespreadPane, r.Model), Where: r.where(v),
		}}
		if i == 0 {
			f.Role, f.Headline = audit.Lead, audit.Telling
		} else if r.by == nil {
			f.Role, f.Headline = audit.Lead, audit.Extra
		}
		findings = append(findings, f)
	}
	return findings, nil
}
