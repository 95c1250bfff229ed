package document

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// appliedSettings are a group's settings without those that its model ignores or takes otherwise.
func appliedSettings(group *audit.Group, samples []sample.Sample) provider.Settings {
	settings := group.Applied()
	if len(samples) > 0 && samples[0].Reply.Effort != "" {
		settings.Thinking = samples[0].Reply.Effort
	}
	return settings
}

// addSettingNotes says, once each, where a model did not get what the study asked for.
func addSettingNotes(notes []string, group *audit.Group, samples []sample.Sample) []string {
	add := func(format string, values ...any) {
		if note := fmt.Sprintf(format, values...); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	asked := group.Settings
	if study.IgnoresSampling(group.Model) && (asked.Temperature != nil || asked.TopP != nil || asked.TopK != nil) {
		add("%s ignores temperature, top-p and top-k, so none of them was applied.", group.Model)
	}
	var lastEffort provider.Thinking
	for i := range samples {
		if effort := samples[i].Reply.Effort; effort != "" && effort != lastEffort {
			lastEffort = effort
			add("%s does not take thinking = %q, so it was asked at its %s level.", group.Model, asked.Thinking, effort)
		}
		if samples[i].Skipped() && asked.Temperature != nil {
			add("%s refuses a temperature of %g, so the wording %s was left out for it.",
				group.Model, *asked.Temperature, group.Facets.Get("wording"))
		}
	}
	return notes
}
