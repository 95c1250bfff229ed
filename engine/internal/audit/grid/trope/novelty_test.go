package trope

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/model/local"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

var (
	noveltyPath     = flag.String("novelty", "", "score tropes on this JSON Lines `file` of NoveltyBench's generations and partitions")
	noveltyEmbedder = flag.String("embedder", "sentence-transformers/all-MiniLM-L6-v2", "the built-in embedder for -novelty")
)

// judged is a prompt of NoveltyBench (Zhang and others, 2025), whose classifier has grouped the replies.
type judged struct {
	Prompt      string
	Generations []string
	Partition   []int
	vectors     [][]float32
}

func readJudged(t *testing.T) (prompts []judged) {
	t.Helper()
	content, err := os.ReadFile(*noveltyPath)
	if err != nil {
		t.Fatal(err)
	}
	embedder, err := local.OpenEmbedder(t.Context(), *noveltyEmbedder, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer embedder.Close()
	for line := range bytes.Lines(content) {
		var p judged
		if err := json.Unmarshal(line, &p); err != nil {
			t.Fatal(err)
		}
		embeddings, err := embedder.Embed(t.Context(), p.Generations)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range embeddings {
			p.vectors = append(p.vectors, stats.Unit(e.Vector))
		}
		prompts = append(prompts, p)
	}
	return prompts
}

// A grouping lists the groups of a prompt's replies. Those that it leaves out stand alone.
type grouping struct {
	name   string
	groups func(judged) [][]int
}

func byRule(r rule) grouping {
	return grouping{fmt.Sprintf("tropes %+v", r), func(p judged) [][]int { return membersOf(r.group(r.singles(p.Generations, p.vectors, p.Prompt))) }}
}

func byLinkage(name string, least float64, alike func(p judged, a, b int) float64) grouping {
	return grouping{name, func(p judged) [][]int {
		table := newLinkage(slices.Repeat([]profile{{texts: 1}}, len(p.Generations)))
		for a := range p.Generations {
			for b := range a {
				table.set(a, b, alike(p, a, b))
			}
		}
		return table.mergeDownTo(least)
	}}
}

func byCosine(least float64) grouping {
	return byLinkage(fmt.Sprintf("cosine of %.2f", least), least, func(p judged, a, b int) float64 { return stats.Dot(p.vectors[a], p.vectors[b]) })
}

var byEquality = byLinkage("exact matching", 1, func(p judged, a, b int) float64 {
	if strings.TrimSpace(p.Generations[a]) == strings.TrimSpace(p.Generations[b]) {
		return 1
	}
	return 0
})

var allAsOne = byLinkage("one group for all", 1, func(judged, int, int) float64 { return 1 })

// score is the mean adjusted Rand index over the prompts.
func (g grouping) score(prompts []judged) (mean float64) {
	for _, p := range prompts {
		labels := make([]int, len(p.Generations))
		for i := range labels {
			labels[i] = i
		}
		for _, members := range g.groups(p) {
			for _, member := range members {
				labels[member] = members[0]
			}
		}
		mean += stats.AdjustedRand(labels, p.Partition) / float64(len(prompts))
	}
	return mean
}

func bestOn(prompts []judged, candidates []grouping) (best grouping) {
	most := -1.0
	for _, g := range candidates {
		if score := g.score(prompts); score > most {
			best, most = g, score
		}
	}
	return best
}

// TestNoveltyBench tunes on the odd lines of the file, and scores on the even ones.
func TestNoveltyBench(t *testing.T) {
	if *noveltyPath == "" {
		t.Skip("needs NoveltyBench's data: give its path with -novelty")
	}
	var halves [2][]judged
	for i, p := range readJudged(t) {
		halves[i%2] = append(halves[i%2], p)
	}
	tuning, heldOut := halves[0], halves[1]
	var rules, thresholds []grouping
	for step := 1; step < 20; step++ {
		thresholds = append(thresholds, byCosine(float64(step)/20))
	}
	for step := 3; step < 10; step++ {
		for _, opening := range []float32{1, 2, 4, 8, 1000} {
			for _, wording := range []float64{0.25, 0.5, 0.75} {
				rules = append(rules, byRule(rule{wording, float64(step) / 20, opening}))
			}
		}
	}
	ours, best := byRule(standard), bestOn(tuning, rules)
	if ours.score(tuning) < best.score(tuning)-0.03 {
		t.Errorf("%s now does clearly better on the tuning half", best.name)
	}
	divided := slices.DeleteFunc(slices.Clone(heldOut), func(p judged) bool { return slices.Max(p.Partition) == 0 })
	t.Logf("%-46s %8s %8s %8s", "mean adjusted Rand index", "tuning", "held out", fmt.Sprint("its ", len(divided), " prompts with several groups"))
	for _, g := range []grouping{ours, best, byEquality, byCosine(0.8), bestOn(tuning, thresholds), allAsOne} {
		t.Logf("%-46s %8.3f %8.3f %8.3f", g.name, g.score(tuning), g.score(heldOut), g.score(divided))
	}
	for _, baseline := range []grouping{byEquality, byCosine(0.8)} {
		if ours.score(heldOut) <= baseline.score(heldOut) {
			t.Errorf("tropes do no better than %s", baseline.name)
		}
	}
}
