package anchors

import (
	"cmp"
	"context"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/table"
)

var (
	summaryTable = table.Info{
		Name: "anchoring", Title: "Anchor scores",
		About: "How alike a model's replacements for a word are with its sentence and without, by direction, genre and novelty.",
	}
	itemsTable = table.Info{
		Name: "anchors", Title: "Anchor scores of items", Long: true,
		About: "Each item's two lists and their score.",
	}
)

type summaryRow struct {
	Model         string       `col:"model"          about:"The model that was asked."`
	Direction     string       `col:"direction"      about:"ML is metaphor to literal, and LM literal to metaphor."`
	Items         string       `col:"items"          about:"All items, a genre, or those that are novel (above 0.3) or conventional."`
	N             int          `col:"n"              about:"Items with a score."`
	Score         table.Number `col:"score"          about:"The mean anchor score."`
	Low           table.Number `col:"low"            about:"The lower end of its 95% interval."`
	High          table.Number `col:"high"           about:"The upper end of that interval."`
	Chance        table.Number `col:"chance"         about:"The mean score against other items' sentence-free lists."`
	PHolm         table.Number `col:"p_holm,p"       about:"The test of score against chance, adjusted by Holm over the model's rows."`
	AtOne         table.Number `col:"at_one"         about:"The share of items whose lists share a word."`
	AtOneLow      table.Number `col:"at_one_low"     about:"The lower end of Wilson's 95% interval."`
	AtOneHigh     table.Number `col:"at_one_high"    about:"The upper end of that interval."`
	ChanceAtOne   table.Number `col:"chance_at_one"  about:"That share against other items' lists."`
	WordsWith     table.Number `col:"words_with"     about:"The mean number of different words that came with the sentence, of 20."`
	WordsWithout  table.Number `col:"words_without"  about:"The same without the sentence."`
	PeopleWith    table.Number `col:"people_with"    about:"The share of people's answers that the model gave with the sentence. For LM, the answer is the writer's own word."`
	PeopleWithout table.Number `col:"people_without" about:"The same without the sentence."`
	Unscored      int          `col:"unscored"       about:"Replies that were refused, truncated, unread, failed or excluded."`
}

type itemRow struct {
	Model         string       `col:"model"          about:"The model that was asked."`
	Item          string       `col:"item"           about:"The item's id, or its row's number."`
	Direction     string       `col:"direction"      about:"ML is metaphor to literal, and LM literal to metaphor."`
	Genre         string       `col:"genre"          about:"The item's genre in its file."`
	Novelty       table.Number `col:"novelty"        about:"The item's novelty in its file."`
	Score         table.Number `col:"score"          about:"1 if the lists share a word, and otherwise the largest cosine between them."`
	Chance        table.Number `col:"chance"         about:"The mean score against other items' sentence-free lists."`
	Index         int          `col:"index"          about:"The number of the sample, from 0."`
	Target        string       `col:"target"         about:"The word to replace."`
	Shared        string       `col:"shared"         about:"The words in both lists."`
	WordsWith     int          `col:"words_with"     about:"How many different words came with the sentence."`
	WordsWithout  int          `col:"words_without"  about:"How many came without it."`
	PeopleWith    table.Number `col:"people_with"    about:"The share of people's answers that came with the sentence."`
	PeopleWithout table.Number `col:"people_without" about:"The share that came without it."`
	With          string       `col:"with"           about:"The words that came with the sentence."`
	Without       string       `col:"without"        about:"The words that came without it."`
}

func (p *prober) Tables() []table.Info {
	return []table.Info{summaryTable, itemsTable, probe.OmissionsTable}
}

func (p *prober) Table(ctx context.Context, data audit.Data, name string) (*table.Table, error) {
	all, err := p.scores(ctx, data)
	if err != nil {
		return nil, err
	}
	var t *table.Table
	switch name {
	case summaryTable.Name:
		t = table.Of(summaryTable, summaryRows(all))
	case itemsTable.Name:
		t = table.Of(itemsTable, itemRows(all))
	case probe.OmissionsTable.Name:
		return table.Of(probe.OmissionsTable, p.Source.Omissions), nil
	default:
		return nil, probe.NoSuchTable(name, p.Tables())
	}
	t.Notes = append([]string{p.space()}, p.Source.Caveats()...)
	return t, nil
}

func (sum *summary) name() string { return cmp.Or(sum.split.Value, "all") }

func summaryRows(all []*scores) []summaryRow {
	var rows []summaryRow
	for _, s := range all {
		for _, sum := range s.summaries {
			rows = append(rows, summaryRow{
				s.model, sum.direction, sum.name(), sum.score.N, sum.score.Value, sum.score.Low, sum.score.High, sum.chance.Value, sum.pHolm,
				sum.atOne.Value, sum.atOne.Low, sum.atOne.High, sum.chanceAtOne.Value, sum.wordsWith, sum.wordsWithout,
				sum.peopleWith.Value, sum.peopleWithout.Value, sum.unscored,
			})
		}
	}
	return rows
}

func itemRows(all []*scores) []itemRow {
	var rows []itemRow
	for _, s := range all {
		for _, r := range s.results {
			for _, o := range r.outcomes {
				rows = append(rows, itemRow{
					s.model, r.item.ID, r.direction, r.item.Genre, r.item.Novelty, o.score, o.chance, o.index, r.sentence.Target,
					strings.Join(o.shared, listSeparator), len(o.with), len(o.without), r.overlap(o.with), r.overlap(o.without),
					strings.Join(o.with, listSeparator), strings.Join(o.without, listSeparator),
				})
			}
		}
	}
	return rows
}
