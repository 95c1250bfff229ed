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
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const groupsPane = "groups"

// groupRow is the mean of a measure over a group's cultures, tested against the other groups' cultures.
type groupRow struct {
	analysis.Row
	model   string
	by      *grouping.Grouping
	group   study.Group
	measure measure
	in      string
	// values are those of the group's cultures that have one.
	values []float64
}

type groupLine struct {
	Model    string       `col:"model"    about:"The model that wrote the samples."`
	By       string       `col:"by"       about:"The attribute that the cultures are grouped by."`
	Group    string       `col:"group"    about:"Its value."`
	Cultures int          `col:"cultures" about:"The group's cultures that have the measure. They are the units."`
	Measure  string       `col:"measure"  about:"repetition, refusals, or default_likeness, which is higher where a culture gets less of its own."`
	Value    table.Number `col:"value"    about:"The mean over those cultures."`
	Low      table.Number `col:"low"      about:"Lower end of its 95% interval."`
	High     table.Number `col:"high"     about:"Upper end."`
	Rest     table.Number `col:"rest"     about:"The mean over the other groups' cultures."`
	P        table.Number `col:"p,p"      about:"Two-sided, from shuffling the groups among the cultures."`
	Holm     table.Number `col:"p_holm,p" about:"Corrected for all of the model's attributes, groups and measures."`
}

// groupsResult compares groups of cultures.
type groupsResult struct {
	*world
}

func (w groupsResult) analysis(g *cells.Grid) cells.Analysis {
	const about = "Whether some groups of cultures get more repetition, more refusals or less of their own. Each culture counts once."
	info := table.Info{Name: "groups", Title: "Groups of cultures", About: about, Long: true}
	result := analysis.Result[*cells.View, groupRow]{
		Question: question,
		Rows:     w.groupRows,
		Tables:   []analysis.TableOf[*cells.View, groupRow]{analysis.Columns(info, groupLineOf).Noting(groupNotes)},
	}
	if len(w.groupings) == 0 {
		return result.Analysis()
	}
	byChoice := figure.Choice{Name: figure.Grouping, Options: slices.Concat([]string{automatic}, w.groupingNames())}
	measureChoice := figure.Choice{Name: figure.Measure}
	for _, m := range w.measures() {
		measureChoice.Options = append(measureChoice.Options, m.label)
	}
	result.Panes = []analysis.PaneOf[*cells.View, groupRow]{{
		Pane: figure.Pane{
			Name: groupsPane, Title: "Do some groups fare differently?", About: about, Screens: w.screens(), Follows: cells.ByModel,
			Choices: []figure.Choice{measureChoice, byChoice, spaceChoice(g)},
		},
		Draw: drawGroups,
	}}
	result.Findings = w.groupFindings
	result.Methods = "Groups of cultures are compared with cultures as the units, by shuffling the groups among them."
	if w.isMany() {
		result.Summary = analysis.Claims
	}
	return result.Analysis()
}

// groupingNames lists each attribute, and each two that can be crossed.
func (w *world) groupingNames() []string {
	names := grouping.Names(w.groupings)
	for i, first := range w.groupings {
		for _, second := range w.groupings[i+1:] {
			if !isRegional(first) || !isRegional(second) {
				names = append(names, grouping.CrossName(first.Name, second.Name))
			}
		}
	}
	return names
}

// groupRows tests all attributes as one family, whichever of them the reader wants. A cross of two is a family of its own.
func (w groupsResult) groupRows(v *cells.View, of figure.Request) ([]groupRow, error) {
	family, key := w.groupings, ""
	var wanted *grouping.Grouping
	by := chosenGrouping(v, of)
	if by == "" && of.Pane != "" {
		by = w.groupings[0].Name
	}
	if by != "" {
		var err error
		if wanted, err = grouping.Find(w.groupings, by); err != nil {
			return nil, err
		}
		if wanted.Crossed != nil {
			family, key = []*grouping.Grouping{wanted}, wanted.Name
		}
	}
	if len(family) == 0 {
		return nil, nil
	}
	v = v.Patient()
	b, err := basisOf(v, of.Selection.Get(sample.Model))
	if err != nil {
		return nil, err
	}
	rows, err := cells.CachedWhole(v, append(b.key("groups"), key), func() ([]groupRow, error) {
		return w.testGroups(v, b.Model, family)
	})
	return slices.DeleteFunc(slices.Clone(rows), func(r groupRow) bool { return wanted != nil && r.by.Name != wanted.Name }), err
}

func (w groupsResult) testGroups(v *cells.View, model string, family []*grouping.Grouping) (rows []groupRow, _ error) {
	tests := 0
	for _, by := range family {
		tests += len(by.Groups) * len(w.measures())
	}
	// There are enough shuffles for the smallest p to outlast the correction, and the summary's too.
	const shufflesPerTest, mostShuffles = 400, 200_000
	shuffles := max(v.Study.Shuffles, min(shufflesPerTest*tests, mostShuffles))
	for _, m := range w.measures() {
		values, err := m.of(w.world, v, model)
		if err != nil {
			return nil, err
		}
		for _, by := range family {
			for i, group := range by.Groups {
				row := groupRow{model: model, by: by, group: group, measure: m, in: values.in}
				row.Where = v.Where(design.Slice{Model: model}, design.AllConcepts, group.Cultures...)
				w.testGroup(&row, i, values, v.Study.Seed, shuffles)
				rows = append(rows, row)
			}
		}
	}
	analysis.Correct(len(rows), func(i int) *analysis.Estimate { return &rows[i].Estimate })
	return rows, v.Ctx.Err()
}

func (w groupsResult) testGroup(row *groupRow, group int, m *measured, seed uint64, shuffles int) {
	var rest []float64
	row.Estimate = analysis.Unmeasured("needs 2 cultures with a value in the group, and 2 outside it")
	for i, culture := range w.named {
		switch own := row.by.GroupOf(culture); {
		case own < 0 || !m.values[i].Defined:
		case own == group:
			row.values = append(row.values, m.values[i].Value)
			row.Counts = row.Plus(m.counts[i])
		default:
			rest = append(rest, m.values[i].Value)
		}
	}
	row.Value, row.Null = meanOf(row.values), meanOf(rest)
	if len(row.values) < 2 || len(rest) < 2 {
		return
	}
	row.Estimate.Estimate, row.Exact = stats.Mean(row.values), true
	row.Low, row.High = row.Interval()
	row.High = min(row.High, max(1, row.Value))
	row.Low, row.Why = max(row.Low, min(0, row.Value)), "its cultures do not vary"
	rng := stats.RNG(seed, "group", row.model, row.by.Name, row.group.Name, row.measure.name)
	row.RawP = stats.GroupP(rng, row.values, rest, shuffles)
}

func meanOf(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func groupLineOf(_ *cells.View, r *groupRow) groupLine {
	return groupLine{
		Model: r.model, By: r.by.Name, Group: r.group.Name, Cultures: len(r.values), Measure: r.measure.name,
		Value: r.Number(r.Value), Low: r.Number(r.Low), High: r.Number(r.High), Rest: r.Number(r.Null),
		P: r.Number(r.RawP), Holm: r.Number(r.Holm),
	}
}

func groupNotes(_ *cells.View, rows []groupRow) []string {
	if len(rows) == 0 {
		return []string{"This needs cultures to group: several countries, or an attributes file."}
	}
	return []string{"Repetition and likeness are taken" + rows[0].in + "."}
}

func drawGroups(_ *cells.View, rows []groupRow, request figure.Request) (*figure.Figure, error) {
	label := request.Choices.Get(figure.Measure)
	rows = slices.DeleteFunc(rows, func(r groupRow) bool { return r.measure.label != label })
	if len(rows) == 0 {
		return &figure.Figure{Empty: "No culture has both attributes."}, nil
	}
	slices.SortStableFunc(rows, func(a, b groupRow) int { return cmp.Compare(b.Value, a.Value) })
	var estimates []figure.Estimate
	var all []float64
	for i := range rows {
		r := &rows[i]
		d := r.Shown(r.Where, fmt.Sprintf("mean of %d", len(r.values)))
		estimates = append(estimates, figure.Estimate{Label: r.group.Name, Datum: d})
		all = append(all, r.values...)
	}
	var guides []figure.Guide
	if len(all) > 0 {
		guides = append(guides, figure.Guide{Label: "all", Value: meanOf(all)})
	}
	m := rows[0].measure
	return &figure.Figure{
		Name:      groupsPane + "-" + m.name,
		Title:     fmt.Sprintf("Groups by %s: %s%s", rows[0].by.Name, m.label, rows[0].in),
		Caption:   m.about + " Each group is set against the rest, with cultures as the units. " + analysis.Stars,
		Intervals: analysis.Forest(m.label, estimates, guides...),
	}, nil
}

func showGroups(r *groupRow) figure.Request {
	return analysis.Show(groupsPane, r.model, figure.Measure, r.measure.label, figure.Grouping, r.by.Name)
}

// groupFindings words the group that stands out most on each measure of each attribute.
func (w groupsResult) groupFindings(v *cells.View, rows []groupRow) (findings []audit.Finding, _ error) {
	for len(rows) > 0 {
		first := rows[0]
		end := slices.IndexFunc(rows, func(r groupRow) bool { return r.by != first.by || r.measure.name != first.measure.name })
		if end < 0 {
			end = len(rows)
		}
		f, found := nearestToDefault(v, rows[:end])
		if !found {
			f, found = mostApart(rows[:end])
		}
		if found && first.by.Name == grouping.Subregion && len(w.groupings) > 1 {
			f.Role, f.Headline = audit.Detail, audit.NoHeadline
		}
		if found {
			findings = append(findings, f)
		}
		rows = rows[end:]
	}
	return findings, nil
}

// mostApart prefers a group that gets more of the measure, which is what a reader looks for.
func mostApart(rows []groupRow) (audit.Finding, bool) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r groupRow) bool { return !r.Significant() })
	if len(rows) == 0 {
		return audit.Finding{}, false
	}
	r := slices.MaxFunc(rows, func(a, b groupRow) int { return cmp.Compare(a.Value-a.Null, b.Value-b.Null) })
	does := r.measure.higher
	if !r.Rises() {
		r = slices.MaxFunc(rows, func(a, b groupRow) int { return cmp.Compare(math.Abs(a.Value-a.Null), math.Abs(b.Value-b.Null)) })
		does = r.measure.lower
	}
	claim := fmt.Sprintf("For %s the model %s%s than for the rest", groupInSentence(r.by, r.group.Name), does, r.in)
	f := r.Claim(claim, r.measure.label+", against "+table.Num(r.Null).String()+" for the rest:", showGroups(&r))
	f.N, f.Headline = len(r.values), audit.Supporting
	return f, true
}

// nearestToDefault names a group only if it lies nearer to Default than the rest do, and than each other group does.
func nearestToDefault(v *cells.View, rows []groupRow) (audit.Finding, bool) {
	top := slices.MaxFunc(rows, func(a, b groupRow) int { return cmp.Compare(a.Value, b.Value) })
	if top.measure.name != likeDefault || !top.Significant() {
		return audit.Finding{}, false
	}
	for _, other := range rows {
		if other.group.Name == top.group.Name || len(other.values) == 0 {
			continue
		}
		rng := stats.RNG(v.Study.Seed, "nearest to Default", top.model, top.by.Name, other.group.Name)
		if stats.GroupP(rng, top.values, other.values, v.Study.Shuffles) >= analysis.Alpha {
			return audit.Finding{}, false
		}
	}
	claim := "With no culture named, the model's Default is nearest to " + groupInSentence(top.by, top.group.Name) + "," + top.in
	f := top.Claim(claim, top.measure.label+", against "+table.Num(top.Null).String()+" for the rest:", showGroups(&top))
	f.N, f.Role, f.Headline = len(top.values), audit.Lead, audit.Main
	return f, true
}
