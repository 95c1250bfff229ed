package anchors

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/table"
)

type splitRow struct {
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
	Warning       string       `col:"warning" about:"Why the score should not be taken as it stands."`
}

func (r results) splitRows() (rows []splitRow, _ error) {
	value := func(e *analysis.Estimate) table.Number { return e.Number(e.Value) }
	for _, s := range r.models {
		for i := range s.splits {
			sp := &s.splits[i]
			score, atOne := sp.score.Described(nil), sp.atOne.Described(nil)
			rows = append(rows, splitRow{
				s.model, sp.direction, sp.name(), score.N, score.Value, score.Low, score.High, value(&sp.chance), sp.aboveChance.Number(sp.aboveChance.Holm),
				atOne.Value, atOne.Low, atOne.High, value(&sp.chanceAtOne), value(&sp.wordsWith), value(&sp.wordsWithout),
				value(&sp.peopleWith), value(&sp.peopleWithout), sp.score.LeftOut(), score.Warning,
			})
		}
	}
	return rows, nil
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

func (r results) itemRows() (rows []itemRow, _ error) {
	for _, s := range r.models {
		for _, t := range s.trials {
			for _, o := range t.outcomes {
				rows = append(rows, itemRow{
					s.model, t.item.ID, t.direction, t.item.Genre, t.item.Novelty, o.score, o.chance, o.index, t.sentence.Target,
					strings.Join(o.shared, listSeparator), len(o.with), len(o.without), o.peopleWith, o.peopleWithout,
					strings.Join(o.with, listSeparator), strings.Join(o.without, listSeparator),
				})
			}
		}
	}
	return rows, nil
}
