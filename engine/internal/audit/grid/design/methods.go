package design

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

// Methods says, for a paper, what was asked and how the replies were read and embedded.
func (d *Design) Methods() string {
	size := plain.Count(len(d.Concepts), "concept") + " and " + plain.Count(len(d.Named()), "culture")
	if d.HasDefault() {
		size += ", with a Default condition that names no culture"
	}
	return prose.Join(" ",
		"The analysis follows Chang, Qu and Li (2026), over "+size+".",
		askingMethods(d),
		importMethods(d),
		"Refused, truncated, unread and excluded samples are counted and enter no statistic.",
		embeddingMethods(d.Study))
}

func askingMethods(d *Design) string {
	s := d.Study
	if len(s.Models) == 0 {
		return ""
	}
	drawn := fmt.Sprintf("We drew %s for each cell from %s", plain.Count(s.Samples, "independent sample"), strings.Join(s.Models, ", "))
	if d.Main().Whole {
		return drawn + ", and read each reply whole."
	}
	drawn += ", and kept from each reply the sentence that holds the metaphor."
	if slices.ContainsFunc(s.Models, study.BuiltIn) && (s.StartReply == nil || *s.StartReply) {
		drawn += fmt.Sprintf(" A built-in model's reply was started with the stem “%s”.", d.Main().Stem)
	}
	return drawn
}

func importMethods(d *Design) string {
	s := d.Study
	if len(d.AllModels) == len(s.Models) {
		return ""
	}
	how := "taken whole"
	if slices.ContainsFunc(s.Imported, func(c study.ImportedCell) bool { return c.Extract }) {
		how = "read for the metaphor's sentence where that was asked for"
	}
	models := strings.Join(namelist.Without(d.AllModels, s.Models...), ", ")
	return fmt.Sprintf("The texts of %s were imported, %s, and are treated as independent samples.", models, how)
}

func embeddingMethods(s *study.Study) string {
	if s.Embedder == study.GivenVectors {
		return "The vectors came with the texts, and were scaled to length 1."
	}
	return "Texts were embedded by " + s.Embedder + " and scaled to length 1; one longer than its window was pooled over chunks."
}
