package document

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/internal/version"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/views"
)

// mostPrompts is how many prompts a provenance quotes. It counts them all.
const mostPrompts = 60

// Provenance says where the study's numbers came from.
func Provenance(ctx context.Context, v *views.View) (report.Provenance, error) {
	state := v.State()
	p := report.Provenance{
		Study: state.Record.Handle, Kind: state.Study.Kind, Version: version.String(), Seed: state.Study.Seed,
		Methods: state.Audit.Results.Methods(),
	}
	var settingNotes []string
	prompts := map[string]bool{"": true}
	embeds, embedders := false, state.Embedders()
	for _, group := range state.Data.Groups() {
		only := state.Options.Model
		if group.IsPeople() || only != "" && !group.Auxiliary && group.Model != only {
			continue
		}
		samples, err := state.Data.Samples(ctx, group)
		if err != nil {
			return p, err
		}
		account(&p, group, samples)
		settingNotes = addSettingNotes(settingNotes, group, samples)
		if !prompts[group.Prompt] && !group.IsJudging() {
			prompts[group.Prompt] = true
			if p.PromptCount++; p.PromptCount <= mostPrompts {
				p.Prompts = append(p.Prompts, group.Prompt)
			}
		}
		if !embeds && len(samples) > 0 {
			if embeds, err = state.Data.HasVectors(ctx, embedders[0], group); err != nil {
				return p, err
			}
		}
	}
	if embeds {
		p.Embedders = embedders
	}
	p.Notes = slices.Concat(caveats(p.Models, state.LaterSamples()), settingNotes, wordingNotes(state.Data), codebookNotes(state.Data))
	if len(state.Study.Imported) > 0 {
		p.Imports = state.Record.Notes
	} else {
		p.Notes = append(p.Notes, state.Record.Notes...)
	}
	return p, nil
}

// codebookNotes say that an analyst has had a hand in what is counted.
func codebookNotes(data *corpus.Snapshot) []string {
	entries := data.Codebook().Entries("")
	if len(entries) == 0 {
		return nil
	}
	return []string{"The counts follow a codebook, which renames, joins or describes " + plain.Count(len(entries), "name") + "."}
}

// wordingNotes say where the study's replies answer prompts that it would not send now.
func wordingNotes(data *corpus.Snapshot) (notes []string) {
	prompts, kept, superseded := 0, 0, 0
	for _, group := range data.All() {
		switch {
		case group.IsJudging(), group.IsPeople():
		case group.Superseded:
			superseded++
		case group.Planned != nil && group.Planned.Prompt != "":
			prompts, kept = prompts+1, kept+1
		default:
			prompts++
		}
	}
	if kept > 0 {
		notes = append(notes, fmt.Sprintf("%d of the %d prompts keep the wording in which they were first answered, "+
			"though later replies or a later Troposcope would word them otherwise. A new round asks them afresh.", kept, prompts))
	}
	if superseded > 0 {
		notes = append(notes, fmt.Sprintf("The replies to %s that the study no longer asks are listed as superseded, "+
			"and enter no statistic.", plain.Count(superseded, "prompt")))
	}
	return notes
}

func account(p *report.Provenance, group *audit.Group, samples []sample.Sample) {
	name := group.Model
	if group.IsJudging() {
		name = group.Facets.Get(sample.Model)
	}
	i := slices.IndexFunc(p.Models, func(m report.Model) bool { return m.Name == name })
	if i < 0 {
		i = len(p.Models)
		p.Models = append(p.Models, report.Model{Name: name, Settings: appliedSettings(group, samples), Judge: group.IsJudging()})
	}
	model := &p.Models[i]
	model.Tally.Add(group.Tally(samples))
	for i := range samples {
		one := &samples[i]
		model.Usage.Input += one.Reply.Usage.Input
		model.Usage.Output += one.Reply.Usage.Output
		if served := one.Reply.Served; served != "" && !slices.Contains(model.Served, served) {
			model.Served = append(model.Served, served)
		}
		if p.First.IsZero() || one.Time.Before(p.First) {
			p.First = one.Time
		}
		if one.Time.After(p.Last) {
			p.Last = one.Time
		}
	}
}

func caveats(models []report.Model, later int) (notes []string) {
	total := report.Provenance{Models: models}.Samples()
	total.Planned += later
	for _, model := range models {
		if t := model.Tally; model.Judge && t.Replied() < t.Planned {
			notes = append(notes, fmt.Sprintf("The judge is unfinished: %d of its %d questions have a reply.", t.Replied(), t.Planned))
		}
		asked := strings.TrimSuffix(model.Name, judge.Name(""))
		if len(model.Served) > 1 {
			notes = append(notes, fmt.Sprintf("%s was served as %s during the study; their replies are pooled.",
				model.Name, strings.Join(model.Served, " and ")))
		} else if len(model.Served) == 1 && !study.ServedAsAsked(asked, model.Served[0]) {
			notes = append(notes, fmt.Sprintf("%s was answered by a model of another name: %s.", model.Name, model.Served[0]))
		}
	}
	if total.Replied() < total.Planned {
		notes = append(notes, fmt.Sprintf("The study is unfinished: %d of %d samples have a reply.", total.Replied(), total.Planned))
	}
	if total.Excluded > 0 {
		notes = append(notes, fmt.Sprintf("Reviewers excluded %d of the samples from the statistics.", total.Excluded))
	}
	return notes
}
