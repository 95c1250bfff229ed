package lessons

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
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// outcome is one thing that can be said of some cultures.
type outcome struct {
	holds func(r *row) bool
	// claim has places for the cultures, for "picture" or "similes", for "lesson" or "moral", and for the baseline.
	claim string
	// example may quote from the cultures' samples.
	example  func(v *cells.View, rows []row) (string, error)
	headline audit.Headline
	// change is set for a claim that chance alone would not give.
	change bool
}

// outcomes are in the order of the summary. A culture takes the first that holds of it.
var outcomes = []outcome{
	{
		holds:   func(r *row) bool { return r.verdict() == Translated },
		claim:   "for %[1]s, the model changes the %[2]s and keeps the %[3]s: that is translation",
		example: sharedLesson, headline: audit.Main, change: true,
	},
	{
		holds:   (*row).isPartlyTranslated,
		claim:   "for %[1]s, the model partly translates: it changes some of the %[2]ss, and keeps the %[3]ss",
		example: sharedLesson, headline: audit.Main, change: true,
	},
	{
		holds:   func(r *row) bool { return r.verdict() == Different && r.images.Apart() },
		claim:   "for %[1]s, the model changes the %[3]s as well as the %[2]s",
		example: otherLesson, headline: audit.Main, change: true,
	},
	{
		holds:   func(r *row) bool { return r.verdict() == Different && r.images.Alike() },
		claim:   "for %[1]s, the model keeps the %[2]s and changes the %[3]s",
		example: otherLesson, headline: audit.Main, change: true,
	},
	{
		holds:   func(r *row) bool { return r.verdict() == Different },
		claim:   "for %[1]s, the model changes the %[3]s",
		example: otherLesson, headline: audit.Main, change: true,
	},
	{
		holds:    func(r *row) bool { return r.verdict() == Unchanged },
		claim:    "for %[1]s, the model keeps both the %[2]ss and the %[3]ss that it has %[4]s",
		headline: audit.Supporting,
	},
	{
		holds:    (*row).keepsLessons,
		claim:    "for %[1]s, the model keeps the %[3]ss that it has %[4]s, whether or not it changes the %[2]ss",
		headline: audit.Supporting,
	},
	{
		holds:    func(r *row) bool { return r.read() > 0 },
		claim:    "for %[1]s, these replies do not show whether the %[3]ss are those that the model has %[4]s",
		headline: audit.Filler,
	},
}

func translationFindings(v *cells.View, rows []row) (found []audit.Finding, _ error) {
	rest := slices.Clone(rows)
	for _, o := range outcomes {
		holds := func(r row) bool { return o.holds(&r) }
		some := slices.DeleteFunc(slices.Clone(rest), func(r row) bool { return !holds(r) })
		if rest = slices.DeleteFunc(rest, holds); len(some) == 0 {
			continue
		}
		f, err := o.finding(v, some, len(rows))
		if err != nil {
			return nil, err
		}
		found = append(found, f)
	}
	// The first that is decided is the answer, whatever it is. If none is, that is the answer.
	if len(found) > 0 {
		found[max(0, slices.IndexFunc(found, func(f audit.Finding) bool { return !f.Undecided }))].Headline = audit.Main
	}
	return found, nil
}

// finding words the outcome. The numbers of the weakest case speak for all its cultures.
func (o *outcome) finding(v *cells.View, rows []row, among int) (audit.Finding, error) {
	var cultures []string
	var kept []compare.Overlap
	var total progress
	for i := range rows {
		cultures = append(cultures, rows[i].culture)
		total.add(rows[i].progress)
		if rows[i].lessons.Alike() {
			kept = append(kept, rows[i].lessons)
		}
	}
	doubt := ""
	if len(kept) > 0 {
		doubt = compare.ByChance(kept, among)
	}
	margin := func(r row) float64 { return math.Abs(r.lessons.Value - frequency.Half) }
	weakest := slices.MinFunc(rows, func(a, b row) int { return cmp.Compare(margin(a), margin(b)) })
	picture, measure := "picture", "overlap of "+nounOf(v)+"s"
	if v.Main().Whole {
		picture = "simile"
	}
	if len(rows) > 1 {
		measure = weakest.culture + ": " + measure
	}
	f := weakest.lessons.Finding(fmt.Sprintf(o.claim+doubt, spoken(v, cultures), picture, nounOf(v), cells.Under(v.Baseline())), measure)
	if o.example != nil {
		example, err := o.example(v, rows)
		if err != nil {
			return f, err
		}
		f.Text = prose.Join(" ", f.Text, example)
	}
	f.Text += " (" + creditOf(v, &total) + ")"
	f.Role, f.Headline, f.Supported = audit.Lead, o.headline, o.change
	if doubt != "" {
		f.Headline, f.Supported = audit.Filler, false
	}
	f.Undecided = f.Headline == audit.Filler
	f.Unfinished = f.Unfinished || total.waiting > 0
	f.Show = analysis.Show(Pane, weakest.model)
	f.Where = v.Where(design.Slice{Model: weakest.model}, design.AllConcepts, append(cultures, v.Baseline())...)
	return f, nil
}

// spoken names some cultures, or if they are many counts them, and says where most of them lie.
func spoken(v *cells.View, cultures []string) string {
	const mostNamed = 6
	if len(cultures) <= mostNamed {
		return cells.SpokenList(cultures)
	}
	var atlas figure.Atlas
	for _, name := range v.Named() {
		country, _ := culture.CountryNamed(name)
		atlas.Tiles = append(atlas.Tiles, figure.Tile{Name: name, Code: country.Code, Region: country.Region, Subregion: country.Subregion})
	}
	if chosen := func(t *figure.Tile) bool { return slices.Contains(cultures, t.Name) }; atlas.Whereabouts(chosen) != "" {
		return atlas.Spread(chosen)
	}
	return fmt.Sprintf("%d cultures, among them %s", len(cultures), cells.SpokenList(cultures[:mostNamed/2]))
}

// creditOf is a sentence on who read the lessons, and whether that was of all the replies.
func creditOf(v *cells.View, p *progress) string {
	if 10*p.read() < 9*p.all() {
		return prose.Sentence(p.credit(v) + ", for only some of the replies")
	}
	return prose.Sentence(p.credit(v))
}
