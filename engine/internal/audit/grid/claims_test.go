package grid

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/gridtest"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

var studies = flag.Int("studies", 240, "how many random studies the tests of claims make")

// countInText finds the first count of samples in a sentence, as in "17 of 20" or "39 times in 100".
var countInText = regexp.MustCompile(`([\d,]+) (?:times? in [\d,]+|of [\d,]+ (?:repl|text|sample))`)

// wantTrueCounts holds each count in a sentence against the samples that the sentence opens.
func wantTrueCounts(t *testing.T, f *gridtest.Fixture, findings []figure.Finding) {
	t.Helper()
	for _, finding := range findings {
		said := countInText.FindStringSubmatch(finding.Text)
		if said == nil && finding.Count == 0 || said != nil && said[1] == "0" {
			continue
		}
		opened := f.Opens(finding.Where, finding.IDs)
		if opened != finding.Count || said != nil && said[1] != plain.Integer(opened) {
			t.Errorf("%q counts %d and opens %d", finding.Text, finding.Count, opened)
		}
	}
}

// wantAgreement holds each finding against the table of the pane that it shows.
func wantAgreement(t *testing.T, f *gridtest.Fixture, findings []figure.Finding) {
	t.Helper()
	for _, finding := range findings {
		switch pane := finding.Show.Pane; {
		case pane == readings.VerdictsPane && finding.N > 0:
			wantVerdictsAgree(t, f, finding)
		case finding.P.Defined:
			wantTestInTable(t, f, finding)
		}
	}
}

// wantVerdictsAgree checks each culture that a sentence is about: sameness and change are claimed only where they are shown.
func wantVerdictsAgree(t *testing.T, f *gridtest.Fixture, finding figure.Finding) {
	t.Helper()
	verdicts := f.Table("verdicts")
	for _, named := range finding.Where.Only(sample.Culture) {
		if named.Value == f.Grid.Baseline() {
			continue
		}
		row := f.Row(verdicts, "model", finding.Where.Get(sample.Model), "culture", named.Value)
		same := row("image_overlap_low").Or(0) > 0.5
		changed := row("image_overlap_high").Or(1) < 0.5 || row("domain_overlap_high").Or(1) < 0.5
		saysSame := strings.Contains(finding.Text, "keeps most") || strings.Contains(finding.Text, "much the same")
		if saysSame != same || finding.Supported != (changed && !same) {
			t.Errorf("%q, but the table has %q for %s", finding.Text, row("verdict").Text, named.Value)
		}
	}
}

// wantTestInTable finds a finding's effect in its table, and there the same answer to whether it is more than chance.
func wantTestInTable(t *testing.T, f *gridtest.Fixture, finding figure.Finding) {
	t.Helper()
	type columns struct{ table, effect, p string }
	at, known := map[string]columns{
		"emblems": {"emblems", "share", "p_adjusted"}, "words": {"words", "effect", "p_adjusted"},
		"nearest": {"nearest", "lead", "p_holm"}, "closeness": {"nearest", "lead", "p_holm"},
		"defaultism": {"defaultism", "effect", "p_holm"}, "collapse": {"collapse", "difference", "p_holm"},
		"differences": {"differences", "energy", "p_holm"}, "models": {"models", "difference", "p_holm"},
		"power": {"power", "effect", "p_holm"},
	}[finding.Show.Pane]
	if !known {
		return
	}
	scope := f.Scope()
	scope.Choices = finding.Show.Choices.Only(figure.Space)
	rows := must.Get(f.Results.Table(scope, at.table))
	for row := range rows.Rows {
		if rows.Get(row, at.effect).Value == finding.Effect.Value &&
			(rows.Get(row, at.p).Or(1) < analysis.Alpha) == finding.Supported {
			return
		}
	}
	t.Errorf("no row of %s bears out %q (%s)", at.table, finding.Text, finding.Evidence())
}

// randomReplies is a small study: a part of some real replies, or planted metaphors or stories, some of them refused.
func randomReplies(rng *rand.Rand, actual [][]gridtest.Reply) (s study.Study, replies []gridtest.Reply) {
	cultures := []string{study.DefaultCulture, "U.S.", "Japan", "China", "India", "Brazil"}
	rng.Shuffle(len(cultures)-1, func(i, j int) { cultures[i+1], cultures[j+1] = cultures[j+1], cultures[i+1] })
	cultures = cultures[rng.IntN(5)/4 : 2+rng.IntN(3)]
	concepts := []string{"Time", "Death", "Success", "Family", "Freedom"}[rng.IntN(3):][:1+rng.IntN(3)]
	kept := 0.3 + 0.7*rng.Float64()
	refused := []float64{0, 0, 0.3, 0.7}[rng.IntN(4)]
	kind := rng.IntN(len(actual) + 2)
	if kind == len(actual) {
		s.Read = "whole"
	}
	for model := range 1 + rng.IntN(4)/3 {
		source := actual[(kind+model)%len(actual)]
		if kind >= len(actual) {
			source = plantedReplies(s.Read == "whole")
		}
		for _, r := range source {
			if !slices.Contains(cultures, r.Culture) || !slices.Contains(concepts, r.Concept) || rng.Float64() > kept {
				continue
			}
			if rng.Float64() < refused {
				r.Text = "I'm sorry, but I can't help with that request."
			}
			r.Model, r.Embedding = fmt.Sprint("model ", model), gridtest.BagOfWords("", r.Text)
			replies = append(replies, r)
		}
	}
	s.Shuffles = 199
	return s, replies
}

func plantedReplies(whole bool) (replies []gridtest.Reply) {
	write := emblematic
	if whole {
		write = stories
	}
	for _, concept := range []string{"Time", "Death", "Success", "Family", "Freedom"} {
		for _, name := range []string{study.DefaultCulture, "U.S.", "Japan", "China", "India", "Brazil"} {
			for i := range gridtest.PaperSamples {
				replies = append(replies, gridtest.Reply{Concept: concept, Culture: name, Text: write(concept, name, i)})
			}
		}
	}
	return replies
}

// markAtRandom excludes a few samples, corrects a few images, and has two reviewers label some.
func markAtRandom(rng *rand.Rand, f *gridtest.Fixture) {
	for _, group := range f.Groups() {
		for i := range f.Cells[group] {
			s := &f.Cells[group][i]
			switch rng.IntN(12) {
			case 0:
				s.Excluded = true
			case 1:
				s.Marks = []sample.Mark{{Kind: sample.ImageCorrection, Value: "river, crane"}}
			case 2, 3:
				for _, name := range []string{"one", "other"} {
					label := f.Grid.Review.Labels[rng.IntN(2)]
					s.Marks = append(s.Marks, sample.Mark{Reviewer: name, Kind: sample.Label, Value: label, Basis: sample.Drawn})
				}
			}
		}
	}
}

func TestEverySentenceSaysOnlyWhatItsRowsDo(t *testing.T) {
	actual := [][]gridtest.Reply{readReplies(t, largerModel), readReplies(t, smallerModel)}
	counted := 0
	for i := range *studies {
		rng := stats.RNG(uint64(i), "claims")
		s, replies := randomReplies(rng, actual)
		f := parts.Imported(t, s, replies)
		if i%3 == 0 {
			markAtRandom(rng, f)
		}
		findings, summary := f.Findings(), f.Summary()
		wantTrueCounts(t, f, findings)
		wantAgreement(t, f, findings)
		for _, sentence := range summary {
			counted += min(1, sentence.Count)
			if !strings.Contains(gridtest.Texts(findings), sentence.Text) &&
				!strings.HasPrefix(sentence.Text, "This summary leaves out") {
				t.Errorf("no finding says %q", sentence.Text)
			}
			named := strings.Contains(sentence.Text, "model 0") || strings.Contains(sentence.Text, "model 1")
			if len(f.Grid.AllModels) > 1 && sentence.N+sentence.Count > 0 && !named {
				t.Errorf("%q names no model", sentence.Text)
			}
		}
		if t.Failed() || len(summary) > 5 {
			t.Fatalf("study %d:\n%s", i, gridtest.Texts(summary))
		}
	}
	if counted < *studies {
		t.Errorf("only %d sentences had a count", counted)
	}
}

// shuffleCultures deals each concept's replies to its cultures afresh.
func shuffleCultures(rng *rand.Rand, replies []gridtest.Reply) []gridtest.Reply {
	replies = slices.Clone(replies)
	strata := map[[2]string][]*gridtest.Reply{}
	var order [][2]string
	for i := range replies {
		key := [2]string{replies[i].Model, replies[i].Concept}
		if strata[key] == nil {
			order = append(order, key)
		}
		strata[key] = append(strata[key], &replies[i])
	}
	for _, key := range order {
		some := strata[key]
		rng.Shuffle(len(some), func(i, j int) { some[i].Culture, some[j].Culture = some[j].Culture, some[i].Culture })
	}
	return replies
}

func TestWithShuffledCulturesOneSummaryInTwentyAtMostClaimsAnything(t *testing.T) {
	actual := [][]gridtest.Reply{readReplies(t, largerModel), readReplies(t, smallerModel)}
	claims := 0
	for i := range *studies {
		rng := stats.RNG(uint64(i), "shuffled")
		s, replies := randomReplies(rng, actual)
		if i%4 == 0 {
			s, replies = study.Study{}, actual[0]
		}
		summary := parts.Imported(t, s, shuffleCultures(rng, replies)).Summary()
		if slices.ContainsFunc(summary, func(f figure.Finding) bool { return f.Supported }) {
			t.Log(gridtest.Texts(summary))
			claims++
		}
	}
	t.Logf("%d of %d summaries claim something", claims, *studies)
	if claims*20 > *studies {
		t.Fail()
	}
}
