package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// studyName is as in: Troposcope grid study “paper”. A name that only repeats the kind or the source is left out.
func studyName(p Provenance) string {
	name := prose.Join(" ", "Troposcope", p.Kind, "study")
	if p.Study == "" || p.Study == p.Kind || p.Study == "imported" {
		return name
	}
	return name + " “" + p.Study + "”"
}

func byline(p Provenance) string {
	const mostNamed = 4
	total, names := p.Samples(), p.shortNames()
	if len(names) > mostNamed {
		names = []string{plain.Count(len(names), "model")}
	}
	samples := plain.Count(total.OK-total.Excluded, "sample")
	if all := max(total.Planned, total.Replied()+total.Failed); all > total.OK-total.Excluded {
		samples = fmt.Sprintf("%s of %s usable", plain.Integer(total.OK-total.Excluded), plain.Count(all, "sample"))
	}
	date := ""
	if !p.Last.IsZero() {
		date = p.Last.UTC().Format("2 January 2006")
	}
	return prose.Join(" · ", studyName(p), strings.Join(names, ", "), samples, date)
}

func composeMethods(page page, p Provenance) {
	if p.Methods == "" {
		return
	}
	page.section("Methods")
	for paragraph := range strings.SplitSeq(p.Methods, "\n\n") {
		page.paragraph(paragraph)
	}
}

// quoting says how many prompts a provenance quotes, and how many characters of a system prompt.
type quoting struct{ prompts, system int }

var briefQuoting, fullQuoting = quoting{prompts: 3, system: 200}, quoting{prompts: math.MaxInt, system: math.MaxInt}

func composeProvenance(page page, p Provenance, most quoting) {
	page.section("Provenance")
	if len(p.Models) > 0 {
		page.heading("Samples by status")
		page.grid(tallyGrid(p.Models))
		page.notes([]string{"Only ok samples that no reviewer has excluded enter a statistic."})
	}
	page.heading("Models and settings")
	page.definitions(facts(p, most))
	composePrompts(page, p, most.prompts)
}

// composePrompts shows as many prompts as fit a few pages.
func composePrompts(page page, p Provenance, most int) {
	const longestPrompt, room = 2000, 12_000
	var shown []string
	for used := 0; len(shown) < min(most, len(p.Prompts)) && used < room; used += len(shown[len(shown)-1]) {
		shown = append(shown, prose.Clip(p.Prompts[len(shown)], longestPrompt))
	}
	if len(shown) == 0 {
		return
	}
	page.heading("Prompts")
	if all := max(p.PromptCount, len(p.Prompts)); all > len(shown) {
		page.paragraph(fmt.Sprintf("The first %d of %s. The samples table has them all.", len(shown), plain.Count(all, "prompt")))
	}
	page.prompts(shown)
}

func tallyGrid(models []Model) grid {
	g := grid{columns: numericColumns("model", "planned", "ok", "refused", "truncated", "unread", "failed", "excluded")}
	for _, m := range models {
		t := m.Tally
		row := gridRow{cells: []string{m.Name}, where: sample.Where(sample.Model, m.Name)}
		for _, n := range []int{t.Planned, t.OK, t.Refused, t.Truncated, t.Unread, t.Failed, t.Excluded} {
			row.cells = append(row.cells, plain.Integer(n))
		}
		g.rows = append(g.rows, row)
	}
	return g
}

func facts(p Provenance, most quoting) []term {
	var terms []term
	for _, m := range p.Models {
		parts := []string{"no served version reported"}
		if len(m.Served) > 0 {
			parts[0] = "served as " + strings.Join(m.Served, " and ")
		}
		m.Settings.System = prose.Clip(m.Settings.System, most.system)
		parts = append(parts, settings(m.Settings)...)
		if m.Usage != (provider.Usage{}) {
			parts = append(parts, fmt.Sprintf("%s tokens in and %s out", plain.Integer(m.Usage.Input), plain.Integer(m.Usage.Output)))
		}
		terms = append(terms, term{m.Name, strings.Join(parts, "; ")})
	}
	for _, line := range p.Imports {
		terms = append(terms, term{"Log", line})
	}
	if len(p.Embedders) > 0 {
		terms = append(terms, term{"Embedded with", embedders(p)})
	}
	terms = append(terms, term{"Seed", strconv.FormatUint(p.Seed, 10)})
	if !p.First.IsZero() {
		const layout = "2006-01-02 15:04 UTC"
		times := slices.Compact([]string{p.First.UTC().Format(layout), p.Last.UTC().Format(layout)})
		terms = append(terms, term{"Replies stored", strings.Join(times, " to ")})
	}
	return append(terms, term{"Software", strings.TrimSpace("Troposcope " + p.Version)})
}

func embedders(p Provenance) string {
	names := slices.Clone(p.Embedders)
	if i := slices.Index(names, study.GivenVectors); i >= 0 {
		names[i] = "the vectors that came with the replies"
	}
	return strings.Join(names, ", ")
}

func settings(s provider.Settings) []string {
	var parts []string
	add := func(given bool, format string, value any) {
		if given {
			parts = append(parts, fmt.Sprintf(format, value))
		}
	}
	if s.Temperature != nil {
		add(true, "temperature %g", *s.Temperature)
	}
	if s.TopP != nil {
		add(true, "top-p %g", *s.TopP)
	}
	if s.TopK != nil {
		add(true, "top-k %d", *s.TopK)
	}
	add(s.Thinking != "", "thinking set to %s", s.Thinking)
	add(s.MaxTokens > 0, "at most %s", plain.Count(s.MaxTokens, "token"))
	add(s.System != "", "system prompt “%s”", s.System)
	add(s.Start != "", "first prompt's reply started with “%s”", s.Start)
	add(s.Until != "", "replies ended after one %s", s.Until)
	add(s.Round != "", "round %s", s.Round)
	add(s.Seed != 0, "sampling seed %d", s.Seed)
	return parts
}
