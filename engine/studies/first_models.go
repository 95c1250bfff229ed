package studies

import (
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/internal/model/local"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

// ModelOffer is a model for a first run.
type ModelOffer struct {
	// About says why to choose it, and Cost what it takes. Warning is "" unless memory or disk is short.
	Model, About, Cost, Warning string
}

const showcaseModel = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct" + local.Int8Suffix

// FirstModels lists the built-in models, with the wait for so many one-sentence replies on this
// processor, and then a model of each provider whose key is set. It contacts nothing.
func FirstModels(replies int) []ModelOffer {
	offers := []ModelOffer{
		{Model: showcaseModel, About: "The smallest that shows the paper's result."},
		{Model: study.DefaultModel, About: "Smaller, and it mostly ignores the culture."},
	}
	for i := range offers {
		offers[i].Cost, offers[i].Warning = builtInCost(offers[i].Model, replies)
	}
	for _, p := range connect.Protocols() {
		keyVar, model := connect.KeyVar(p.KeyVars), connect.Starter(p.Name)
		if keyVar != "" && model != "" {
			offers = append(offers, ModelOffer{
				Model: model,
				About: "Uses " + keyVar + ".",
				Cost:  "You pay for " + plain.Count(replies, "reply") + ", and are asked first.",
			})
		}
	}
	return offers
}

// builtInCost words a built-in model's download, and its wait for so many one-sentence replies.
func builtInCost(model string, replies int) (text, warning string) {
	cost, known := local.Estimate(strings.TrimPrefix(model, "local:"), replies)
	if !known {
		return "", ""
	}
	download := fmt.Sprintf("%.1f GB to download", float64(cost.Download)/1e9)
	if cost.Download == 0 {
		download = fmt.Sprintf("%.1f GB, downloaded already", float64(cost.Size)/1e9)
	}
	minutes := max(1, int(cost.Wait.Minutes()+0.5))
	return fmt.Sprintf("%s; about %s on this processor.", download, plain.Count(minutes, "minute")), cost.Warning
}
