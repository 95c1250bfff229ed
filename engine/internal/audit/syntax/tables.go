package syntax

import (
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

type syntaxRow struct {
	Model          string       `col:"model"           about:"The model that was asked."`
	Condition      string       `col:"condition"       about:"How the sentence was altered. The two literal conditions are controls."`
	N              int          `col:"n"               about:"Items with an answer that could be read."`
	Accuracy       table.Number `col:"accuracy"        about:"The share of yes to metaphors, or of no to controls."`
	Low            table.Number `col:"low"             about:"The lower end of Wilson's 95% interval."`
	High           table.Number `col:"high"            about:"The upper end of that interval."`
	Difference     table.Number `col:"difference"      about:"Accuracy minus that of the unaltered sentences, on the items that have both."`
	DifferenceLow  table.Number `col:"difference_low"  about:"The lower end of the difference's 95% interval."`
	DifferenceHigh table.Number `col:"difference_high" about:"The upper end of that interval."`
	P              table.Number `col:"p,p"             about:"The exact paired test of the difference."`
	PHolm          table.Number `col:"p_holm,p"        about:"p adjusted by Holm over the model's tests."`
	Unscored       int          `col:"unscored"        about:"Replies that were refused, truncated, unread, failed or excluded."`
	Unchanged      int          `col:"unchanged"       about:"Items that the alteration leaves as they were."`
}

func (r results) syntaxRows() (rows []syntaxRow, _ error) {
	for _, s := range r.models {
		for c := range conditionCount {
			score := &s.conditions[c]
			if a, e := &score.accuracy, &score.change; score.tally.Planned > 0 {
				rows = append(rows, syntaxRow{
					s.model, c.String(), a.N, a.Number(a.Value), a.Number(a.Low), a.Number(a.High),
					e.Number(e.Value), e.Number(e.Low), e.Number(e.High), e.Number(e.RawP), e.Number(e.Holm), score.tally.LeftOut(), score.unchanged,
				})
			}
		}
	}
	return rows, nil
}

type sentenceRow struct {
	Model     string       `col:"model"     about:"The model that was asked."`
	Item      string       `col:"item"      about:"The item's id, or its row's number."`
	Condition string       `col:"condition" about:"How the sentence was altered."`
	Right     table.Number `col:"right"     about:"The share of the model's answers that were right."`
	Sentence  string       `col:"sentence"  about:"The sentence, with its target between asterisks."`
}

func (r results) sentenceRows() (rows []sentenceRow, _ error) {
	for _, s := range r.models {
		for _, q := range r.Questions {
			rows = append(rows, sentenceRow{s.model, q.item.ID, q.conditionName(), *s.rightOf(q), q.sentence().Starred()})
		}
	}
	return rows, nil
}

func (d *design) posNotes() []string {
	if d.NoWordNet {
		return []string{getWordNet + "."}
	}
	lacking := 0
	for _, it := range d.Items {
		if it.Sentences[original] != nil && it.Sentences[pos] == nil {
			lacking++
		}
	}
	if lacking == 0 {
		return nil
	}
	return []string{"Bad grammar (pos) leaves out " + plain.Count(lacking, "item") + " with no synonym of another part of speech."}
}
