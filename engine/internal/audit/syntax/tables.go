package syntax

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

var (
	syntaxTable = table.Info{
		Name: "syntax", Title: "Detection by condition",
		About: "How often a model says yes to a metaphorical word in each condition, and no to a literal one.",
	}
	detectionTable = table.Info{
		Name: "detection", Title: "Metaphors against literal controls",
		About: "Whether a model says yes to metaphors more often than to literal uses.",
	}
	sentencesTable = table.Info{
		Name: "sentences", Title: "Altered sentences", Long: true,
		About: "Each sentence as a model saw it, and whether its answer was right.",
	}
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

type detectionRow struct {
	Model          string       `col:"model"          about:"The model that was asked."`
	N              int          `col:"n"              about:"Items behind the discrimination."`
	Hits           table.Number `col:"hits"           about:"The share of yes to the original metaphors."`
	FalseAlarms    table.Number `col:"false_alarms"   about:"The share of yes to the literal controls."`
	Discrimination table.Number `col:"discrimination" about:"Hits minus false alarms: 1 is perfect, and a fixed answer gets 0."`
	Low            table.Number `col:"low"            about:"The lower end of its 95% interval."`
	High           table.Number `col:"high"           about:"The upper end of that interval."`
	P              table.Number `col:"p,p"            about:"The exact paired test, where each metaphor has its own control."`
	PHolm          table.Number `col:"p_holm,p"       about:"p adjusted by Holm over the model's tests."`
}

type sentenceRow struct {
	Model     string       `col:"model"     about:"The model that was asked."`
	Item      string       `col:"item"      about:"The item's id, or its row's number."`
	Condition string       `col:"condition" about:"How the sentence was altered."`
	Right     table.Number `col:"right"     about:"The share of the model's answers that were right."`
	Sentence  string       `col:"sentence"  about:"The sentence, with its target between asterisks."`
}

func (d *detector) Tables() []table.Info {
	return []table.Info{syntaxTable, detectionTable, sentencesTable, probe.OmissionsTable}
}

func (d *detector) Table(ctx context.Context, data audit.Data, name string) (*table.Table, error) {
	all, err := d.scores(ctx, data)
	if err != nil {
		return nil, err
	}
	var t *table.Table
	switch name {
	case syntaxTable.Name:
		t = table.Of(syntaxTable, syntaxRows(all))
		t.Notes = d.posNotes()
	case detectionTable.Name:
		t = table.Of(detectionTable, detectionRows(all))
	case sentencesTable.Name:
		t = table.Of(sentencesTable, d.sentenceRows(all))
	case probe.OmissionsTable.Name:
		return table.Of(probe.OmissionsTable, d.Source.Omissions), nil
	default:
		return nil, probe.NoSuchTable(name, d.Tables())
	}
	t.Notes = append(t.Notes, d.Source.Caveats()...)
	return t, nil
}

func syntaxRows(all []*scores) []syntaxRow {
	var rows []syntaxRow
	for _, s := range all {
		for c, score := range s.conditions {
			accuracy, change := score.accuracy, score.change
			if score.tally.Planned > 0 {
				rows = append(rows, syntaxRow{
					s.model, condition(c).String(), accuracy.N, accuracy.Value, accuracy.Low, accuracy.High,
					change.Value, change.Low, change.High, change.p, change.pHolm, score.tally.LeftOut(), score.unchanged,
				})
			}
		}
	}
	return rows
}

func detectionRows(all []*scores) []detectionRow {
	var rows []detectionRow
	for _, s := range all {
		c := s.discrimination
		rows = append(rows, detectionRow{s.model, c.N, s.conditions[original].accuracy.Value, s.falseAlarms(), c.Value, c.Low, c.High, c.p, c.pHolm})
	}
	return rows
}

func (d *detector) sentenceRows(all []*scores) []sentenceRow {
	var rows []sentenceRow
	for _, s := range all {
		for _, group := range d.Of(s.model) {
			i, c := slot(group)
			rows = append(rows, sentenceRow{s.model, d.Items[i].ID, c.String(), s.right[c][i], d.Items[i].Sentences[c].Starred()})
		}
	}
	return rows
}

func (d *detector) posNotes() []string {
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
	return []string{"POS leaves out " + plain.Count(lacking, "item") + " with no synonym of another part of speech."}
}
