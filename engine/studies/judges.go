package studies

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

// Judges lists the models to offer as a study's judge: its own, one of each provider whose key is set, and the built-in one.
func Judges(s *study.Study) (judges []string) {
	add := func(model string) {
		if model != "" && !slices.Contains(judges, model) {
			judges = append(judges, model)
		}
	}
	add(s.Judge)
	for _, p := range connect.Protocols() {
		if connect.KeyVar(p.KeyVars) != "" {
			add(connect.Starter(p.Name))
		}
	}
	add(study.DefaultJudge)
	return judges
}

// DescribeWait says what so many requests of a study to a built-in model take on this machine, or "" if that is unknown.
func DescribeWait(s *study.Study, model string, requests int) string {
	// A judge's prompts share less with each other than a grid's do.
	const judgeWork = 3
	if model == s.Judge {
		requests *= judgeWork
	}
	cost, warning := builtInCost(model, requests)
	return prose.Join(" ", cost, warning)
}
