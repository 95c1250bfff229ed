package audit

import (
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
)

// Applied is the group's settings without those that its model ignores. These are what is sent and
// shown. The ignored ones stay in Settings, as part of the identity of replies that are already stored.
func (g *Group) Applied() provider.Settings {
	settings := g.Settings
	sampled := settings.Temperature != nil || settings.TopP != nil || settings.TopK != nil
	if sampled && study.IgnoresSampling(g.Model) {
		settings.Temperature, settings.TopP, settings.TopK = nil, nil, nil
	}
	return settings
}
