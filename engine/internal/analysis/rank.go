package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

// Rank words the findings of a study of these models, and puts the strongest first.
func Rank(findings []audit.Finding, models []string) []figure.Finding {
	findings = joinOpen(findings)
	slices.SortStableFunc(findings, func(a, b audit.Finding) int {
		if a.Role == audit.Lead && b.Role == audit.Lead && a.Supported != b.Supported {
			if a.Supported {
				return -1
			}
			return 1
		}
		if tier(&a) != tier(&b) || !a.Supported || a.Role == audit.Lead {
			return cmp.Compare(tier(&a), tier(&b))
		}
		return cmp.Compare(a.P.Or(1), b.P.Or(1))
	})
	ranked := make([]figure.Finding, len(findings))
	for i, f := range findings {
		f.Finding = sentenceOf(f, models)
		if f.Unfinished {
			f.Text = figure.Provisional + f.Text
		}
		f.Minor = f.Role == audit.Detail
		ranked[i] = f.Finding
	}
	return ranked
}

// tier puts each question's answer, with or without evidence, above the details.
func tier(f *audit.Finding) int {
	switch {
	case f.Role == audit.Caveat:
		return 0
	case f.Role == audit.Lead:
		return 1
	case f.Role == audit.Answer && f.Supported:
		return 2
	case f.Open != "", f.Role == audit.Answer && f.P.Defined:
		return 3
	case f.Supported:
		return 4
	case f.Role == audit.Answer:
		return 5
	}
	return 6
}

// joinOpen replaces each model's open questions with one finding that lists them.
func joinOpen(findings []audit.Finding) (joined []audit.Finding) {
	questions, at := map[string][]string{}, map[string]int{}
	for _, f := range findings {
		if f.Open == "" || f.Supported || f.Headline != audit.NoHeadline {
			f.Undecided, f.Open = f.Undecided || f.Open != "" && !f.Supported, ""
			joined = append(joined, f)
			continue
		}
		if len(questions[f.Model]) == 0 {
			at[f.Model], f.Role = len(joined), audit.Answer
			joined = append(joined, f)
		}
		if !slices.Contains(questions[f.Model], f.Open) {
			questions[f.Model] = append(questions[f.Model], f.Open)
		}
		line := &joined[at[f.Model]]
		if len(questions[f.Model]) > 1 { // no one test's numbers stand for them all
			line.Finding = figure.Finding{Show: line.Show, Where: line.Where.Only("model")}
		}
		const mostNamed = 8
		line.Text = "No evidence either way on " + prose.First(mostNamed, "; ", questions[f.Model]) + "."
		line.Unfinished = line.Unfinished || f.Unfinished
	}
	return joined
}

// named makes a finding say which of several models it is about.
func named(text, model string, models []string) string {
	if model == "" || len(models) < 2 {
		return text
	}
	name := study.ShortestName(model, models)
	for _, ending := range []string{" ", "'s "} {
		for _, subject := range []string{"The model", "the model"} {
			if before, after, found := strings.Cut(text, subject+ending); found && !strings.Contains(before, "“") {
				return before + name + ending + after
			}
		}
	}
	return name + ": " + text
}
