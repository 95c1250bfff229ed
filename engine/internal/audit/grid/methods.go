package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

func designMethods(g *grid) string {
	s := g.study
	size := fmt.Sprintf("%s and %s", plain.Count(len(g.concepts), "concept"), plain.Count(len(g.named()), "culture"))
	if g.hasDefault() {
		size += ", with a Default condition that names no culture"
	}
	parts := []string{"The analysis follows Chang, Qu and Li (2026), over " + size + "."}
	if len(s.Models) > 0 {
		parts = append(parts, fmt.Sprintf("We drew %s for each cell from %s, and %s.",
			plain.Count(s.Samples, "independent sample"), strings.Join(s.Models, ", "), either(g.wordings[0].whole, "read each reply whole", "kept from each reply the sentence that holds the metaphor")))
	}
	if slices.ContainsFunc(s.Models, study.BuiltIn) && !g.wordings[0].whole && (s.StartReply == nil || *s.StartReply) {
		parts = append(parts, fmt.Sprintf("A built-in model's reply was started with the stem “%s”.", g.wordings[0].Stem))
	}
	if len(s.Imported) > 0 {
		extracted := slices.ContainsFunc(s.Imported, func(c study.ImportedCell) bool { return c.Extract })
		parts = append(parts, fmt.Sprintf("The texts of %s were imported, %s, and are treated as independent samples.",
			strings.Join(without(g.models, s.Models...), ", "), either(extracted, "read for the metaphor's sentence where that was asked for", "taken whole")))
	}
	return strings.Join(append(parts, "Refused, truncated, unread and excluded samples are counted and enter no statistic."), " ")
}

func embeddingMethods(g *grid) string {
	if g.study.Embedder == study.GivenVectors {
		return "The vectors came with the texts, and were scaled to length 1."
	}
	return "Texts were embedded by " + g.study.Embedder + " and scaled to length 1; one longer than its window was pooled over chunks."
}

func inferenceMethods(g *grid) string {
	return fmt.Sprintf("Intervals are at 95%% and uncorrected; p-values are adjusted by Holm's method within each analysis and model. %sRandom draws used seed %d.",
		either(len(g.concepts) > 1, "Averages over the concepts are corrected as a family of their own, and speak for these concepts only. ", ""), g.study.Seed)
}
