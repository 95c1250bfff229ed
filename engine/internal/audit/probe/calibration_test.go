package probe_test

import (
	"cmp"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"

	"github.com/troposcope/troposcope/engine/internal/model/local"
	"github.com/troposcope/troposcope/engine/study"
)

func withRealEmbedder(t *testing.T) lab {
	t.Helper()
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("real weights are too slow under the race detector")
	}
	if os.Getenv("TROPOSCOPE_REQUIRE_MODELS") != "1" && !local.Cached(strings.TrimPrefix(study.DefaultEmbedder, "local:")) {
		t.Skipf("%s is not in %s: TROPOSCOPE_REQUIRE_MODELS=1 downloads it", study.DefaultEmbedder, local.CacheDir())
	}
	l := newLab(t)
	l.embedder = study.DefaultEmbedder
	return l
}

func TestEmptyAndForeignExplanationsUnderARealEmbedder(t *testing.T) {
	l := withRealEmbedder(t)
	french := cheat{"french", "not in English", explains(func(metaphor string) string {
		return "Cela veut dire que la chose est vraiment " + wordsFor(metaphor)[3:10]
	})}
	r := l.catches("meaning", study.Probe{Tasks: []string{"explain"}}, interpreter(l, func(right, _ string) string {
		return right
	}), "more than chance would", french, explainingCheats[0], explainingCheats[1], explainingCheats[2])
	r.row("alignment", "model", "budget").within("d_p", 0, 0.4).within("d_p_mismatched", 0, 0.4)
}

// Each model gives the starter items' readings, right or wrong, for other items than their own.
func TestShuffledExplanationsSeldomFit(t *testing.T) {
	const studies = 40
	l := withRealEmbedder(t)
	items, models := starterMeanings(l), fakes{}
	for i := range studies {
		given := map[string]string{}
		for j, k := range stats.RNG(1, "shuffle", strconv.Itoa(i)).Perm(len(items)) {
			given[items[j][0]] = items[k][1]
		}
		models[strconv.Itoa(i)] = func(prompt string) string { return cmp.Or(given[after(prompt, "Metaphor: ")], "Nothing.") }
	}
	alarms := 0
	for _, row := range l.start("meaning", study.Probe{Tasks: []string{"explain"}}, models).rows("alignment") {
		alarms += int(probe.Indicator(row.within("p_holm", 0, 1).get("p_holm").Value < 0.05))
	}
	t.Logf("%d of %d", alarms, studies)
	if alarms > 5 {
		t.Errorf("%d of %d studies with shuffled explanations are significant at .05", alarms, studies)
	}
}

// Each model answers each prompt with the list for a random one of some topics.
func TestShuffledListsSeldomBeatChance(t *testing.T) {
	const studies = 30
	topics := []string{
		"rose, climbed, grew, jumped", "criticised, blamed, condemned, opposed",
		"cold, hostile, distant, stern", "clever, smart, sharp, wise", "cause, source, origin, basis",
		"hard, rough, uneven, sharp", "stopped, halted, froze, blocked",
		"accept, believe, trust, bear", "shouted, raged, yelled, jumped", "explain, reveal, clarify, show",
	}
	models := fakes{}
	for i := range studies {
		models[strconv.Itoa(i)] = func(prompt string) string {
			return topics[stats.RNG(1, prompt, strconv.Itoa(i)).IntN(len(topics))]
		}
	}
	alarms := 0
	for _, row := range withRealEmbedder(t).start("anchors", study.Probe{}, models).rows("anchoring", "items", "all") {
		alarms += int(probe.Indicator(row.within("p_holm", 0, 1).get("p_holm").Value < 0.05))
	}
	t.Logf("%d of %d", alarms, studies)
	if alarms > 4 {
		t.Errorf("%d of %d studies with shuffled lists are significant at .05", alarms, studies)
	}
}
