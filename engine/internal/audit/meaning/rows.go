package meaning

import (
	"cmp"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/table"
)

type alignmentRow struct {
	Model         string       `col:"model"        about:"The model that was asked."`
	N             int          `col:"n"            about:"Items with a d_p."`
	DP            table.Number `col:"d_p"          about:"The mean distance of the explanation from the reference plane. Lower is nearer."`
	Low           table.Number `col:"low"          about:"The lower end of its 95% interval."`
	High          table.Number `col:"high"         about:"The upper end of that interval."`
	CosTheta      table.Number `col:"cos_theta"    about:"The mean cosine of the angle between the reference plane and the explanation's."`
	CosLow        table.Number `col:"cos_low"      about:"The lower end of its 95% interval."`
	CosHigh       table.Number `col:"cos_high"     about:"The upper end of that interval."`
	DLine         table.Number `col:"d_line"       about:"The mean distance from the line through people's two readings, which the model's paraphrase cannot shorten."`
	Similarity    table.Number `col:"similarity"   about:"The mean cosine of the explanation with people's reading."`
	NearerRight   table.Number `col:"nearer_right" about:"The share of explanations nearer the right reading than the wrong one."`
	Degenerate    int          `col:"degenerate"   about:"Explanations with a degenerate plane, which have no cos_theta. The meaning table names them."`
	Unscored      int          `col:"unscored"     about:"Replies that were refused, truncated, unread, failed or excluded."`
	Mismatched    table.Number `col:"d_p_mismatched" about:"d_p with other items' readings in place of its own. If that is as low, d_p says nothing."`
	NFit          int          `col:"n_fit" about:"Items with a wrong reading and an explanation that is no echo of the metaphor."`
	Fit           table.Number `col:"fit" about:"nearer_right for those items."`
	FitMismatched table.Number `col:"fit_mismatched" about:"The same with the model's explanations of other items in place of its own."`
	PHolm         table.Number `col:"p_holm,p" about:"The test of fit against fit_mismatched."`
	Warning       string       `col:"warning" about:"Why d_p should not be taken as it stands."`
}

func (r results) alignmentRows() (rows []alignmentRow, _ error) {
	for _, d := range r.drifts {
		dP, cos := d.shown(&d.dP), d.shown(&d.cosTheta)
		rows = append(rows, alignmentRow{
			d.model, dP.N, dP.Value, dP.Low, dP.High, cos.Value, cos.Low, cos.High,
			d.shown(&d.dLine).Value, d.shown(&d.likeness).Value, d.shown(&d.nearerRight).Value, d.degenerate, d.dP.LeftOut(),
			d.shown(&d.dPMismatched).Value, d.fit.N, d.fit.Number(d.fit.Value), d.fit.Number(d.fit.Null), d.fit.Number(d.fit.Holm), dP.Warning,
		})
	}
	return rows, nil
}

type itemRow struct {
	Model         string       `col:"model"          about:"The model that was asked."`
	Item          string       `col:"item"           about:"The item's id, or its row's number."`
	DP            table.Number `col:"d_p"            about:"The explanation's distance from the plane through the two readings and the paraphrase."`
	CosTheta      table.Number `col:"cos_theta"      about:"The cosine of the second principal angle between that plane and the explanation's."`
	Explanation   string       `col:"explanation"    about:"The model's explanation, M."`
	Paraphrase    string       `col:"paraphrase"     about:"The model's literal paraphrase, S."`
	Metaphor      string       `col:"metaphor"       about:"The metaphor."`
	Reading       string       `col:"reading"        about:"People's reading of it, R."`
	PairedReading string       `col:"paired_reading" about:"People's reading of its pair, R′."`
	DLine         table.Number `col:"d_line"         about:"The explanation's distance from the line through R and R′."`
	Similarity    table.Number `col:"similarity"     about:"The explanation's cosine with R."`
	Index         int          `col:"index"          about:"The number of the sample, from 0."`
	Note          string       `col:"note"           about:"Why d_p or cos_theta is undefined."`
	Mismatched    table.Number `col:"d_p_mismatched" about:"The mean d_p with other items' readings in place of its own."`
	Echo          bool         `col:"echo" about:"Whether the explanation adds nothing to the metaphor's own words."`
}

func (r results) itemRows() (rows []itemRow, _ error) {
	for _, model := range r.drifts {
		for _, own := range model.items {
			for _, d := range own {
				rows = append(rows, itemRow{
					model.model, d.item.ID, d.dP, d.cosTheta, d.explanation, d.paraphrase, d.item.Metaphor, d.item.Readings[0],
					d.item.Partner.Reading, d.dLine, d.likeness, d.index, d.cosTheta.Why, d.dPMismatched, d.echo,
				})
			}
		}
	}
	return rows, nil
}

type contrastRow struct {
	Model      string       `col:"model"      about:"One model."`
	Other      string       `col:"other"      about:"The model that it is compared with."`
	N          int          `col:"n"          about:"Items with a d_p from both."`
	Difference table.Number `col:"difference" about:"The first model's mean d_p minus the other's."`
	Low        table.Number `col:"low"        about:"The lower end of its 95% interval."`
	High       table.Number `col:"high"       about:"The upper end of that interval."`
	PHolm      table.Number `col:"p_holm,p"   about:"The paired t test, adjusted by Holm over the table."`
	Warning    string       `col:"warning" about:"Why either model's d_p should not be taken as it stands."`
}

func (r results) contrastRows() (rows []contrastRow, _ error) {
	for _, c := range r.contrasts(dP) {
		rows = append(rows, contrastRow{c.model.model, c.other.model, c.N, c.Number(c.Value), c.Number(c.Low), c.Number(c.High), c.Number(c.Holm), cmp.Or(c.model.dP.Flaw, c.other.dP.Flaw)})
	}
	return rows, nil
}

type checkRow struct {
	Model        string       `col:"model"         about:"The model that was asked."`
	Against      string       `col:"against"       about:"What d_p is correlated with."`
	N            int          `col:"n"             about:"Items with both measures."`
	Rho          table.Number `col:"rho"           about:"Spearman's correlation."`
	Low          table.Number `col:"low"           about:"The lower end of Bonett and Wright's 95% interval."`
	High         table.Number `col:"high"          about:"The upper end of that interval."`
	P            table.Number `col:"p,p"           about:"The share of shuffles with a correlation as far from 0."`
	Shuffled     table.Number `col:"shuffled"      about:"The mean correlation over 400 shuffles that break the pairs."`
	ShuffledLow  table.Number `col:"shuffled_low"  about:"The lower end of their middle 95%."`
	ShuffledHigh table.Number `col:"shuffled_high" about:"The upper end of it."`
}

func (r results) checkRows() (rows []checkRow, _ error) {
	all, err := r.checks()
	for _, c := range all {
		rho, shuffled := c.rho.Described(nil), c.shuffled.Described(nil)
		rows = append(rows, checkRow{c.model, c.against, rho.N, rho.Value, rho.Low, rho.High, c.rho.Number(c.rho.RawP), shuffled.Value, shuffled.Low, shuffled.High})
	}
	return rows, err
}

type ratingRow struct {
	Model      string       `col:"model"       about:"The model that was asked."`
	NLow       int          `col:"n_low"       about:"Rated explanations among those with the lowest d_p."`
	RatingLow  table.Number `col:"rating_low"  about:"Their mean rating."`
	NHigh      int          `col:"n_high"      about:"Rated explanations among those with the highest d_p."`
	RatingHigh table.Number `col:"rating_high" about:"Their mean rating."`
	Difference table.Number `col:"difference"  about:"The first mean minus the second."`
	Low        table.Number `col:"low"         about:"The lower end of Welch's 95% interval."`
	High       table.Number `col:"high"        about:"The upper end of that interval."`
	P          table.Number `col:"p,p"         about:"Welch's test."`
}

func (r results) ratingRows() (rows []ratingRow, _ error) {
	all, err := r.ratings()
	for _, own := range all {
		if e := &own.difference; e.N > 0 {
			rows = append(rows, ratingRow{own.model, own.low.N, own.low.Value, own.high.N, own.high.Value, e.Number(e.Value), e.Number(e.Low), e.Number(e.High), e.Number(e.RawP)})
		}
	}
	return rows, err
}

type accuracyRow struct {
	Model      string       `col:"model"       about:"The model that was asked."`
	Form       string       `col:"form"        about:"choice has two readings and fine has four. polarity scores fine without regard to intensity."`
	Language   string       `col:"language"    about:"The items' language, where the file or its name gives it."`
	N          int          `col:"n"           about:"Items with a label and an answer that could be read."`
	Accuracy   table.Number `col:"accuracy"    about:"The share of right answers."`
	Low        table.Number `col:"low"         about:"The lower end of Wilson's 95% interval."`
	High       table.Number `col:"high"        about:"The upper end of that interval."`
	Chance     float64      `col:"chance"      about:"What guessing gets."`
	PHolm      table.Number `col:"p_holm,p"    about:"The exact test of an accuracy above the floor or below chance, adjusted by Holm over the model's rows."`
	SameLetter table.Number `col:"same_letter" about:"The share of answers that went to the commonest letter. Near 1, the model answers by position."`
	Hidden     int          `col:"hidden"      about:"Items whose label is hidden, which are asked and not scored."`
	Unscored   int          `col:"unscored"    about:"Replies that were refused, truncated, unread, failed or excluded."`
	Floor      float64      `col:"floor" about:"The most that the options alone can score, by a rule or as blind."`
	Blind      table.Number `col:"blind" about:"The model's accuracy without the metaphor, in a study with controls."`
	Warning    string       `col:"warning" about:"Why the accuracy should not be taken as it stands."`
}

func (r results) accuracyRows() (rows []accuracyRow, _ error) {
	for _, c := range r.choices {
		for _, a := range c.accuracies {
			rows = append(rows, accuracyRow{
				c.model, a.name, a.language, a.N, a.Number(a.Value), a.Number(a.Low), a.Number(a.High), a.chance, a.Number(a.Holm), a.sameLetter, a.hidden, a.LeftOut(),
				a.floor, a.blind, a.Caution(),
			})
		}
	}
	return rows, nil
}

type choiceRow struct {
	Model    string       `col:"model"     about:"The model that was asked."`
	Item     string       `col:"item"      about:"The item's id, or its row's number."`
	Task     task         `col:"task"      about:"choice has two options and fine has four. With _blind, the metaphor was left out."`
	Language string       `col:"language"  about:"The item's language."`
	Index    int          `col:"index"     about:"The number of the sample, from 0."`
	Right    table.Number `col:"right,int" about:"1 if the answer is right and 0 if not. It is empty for a hidden label."`
	Letter   string       `col:"letter"    about:"The letter under which the chosen option was shown."`
	Chosen   string       `col:"chosen"    about:"The chosen option."`
	Metaphor string       `col:"metaphor"  about:"The metaphor."`
}

func (r results) choiceRows() (rows []choiceRow, _ error) {
	for _, c := range r.choices {
		for _, a := range c.answers {
			for _, s := range a.samples {
				option := a.order[s.Answer.Option-1]
				right := table.Num(probe.One(option == 0))
				if a.item.Hidden {
					right = table.Undefined("the label is hidden")
				}
				rows = append(rows, choiceRow{c.model, a.item.ID, a.name(), a.item.Language, s.Index, right, a.shown().Label(s.Answer.Option - 1), a.item.options()[option], a.item.Metaphor})
			}
		}
	}
	return rows, nil
}

type pairRow struct {
	Item           string `col:"item"            about:"The item's id, or its row's number."`
	Property       string `col:"property"        about:"What the two share."`
	By             string `col:"by"              about:"Whether the file made the pair, or the wording of the readings."`
	Rejected       bool   `col:"rejected"        about:"Whether a reviewer rejected the pair."`
	Metaphor       string `col:"metaphor"        about:"The metaphor."`
	Reading        string `col:"reading"         about:"People's reading of it."`
	PairedItem     string `col:"paired_item"     about:"The other item, which need not be in the study's subset."`
	PairedMetaphor string `col:"paired_metaphor" about:"The other metaphor."`
	PairedReading  string `col:"paired_reading"  about:"People's reading of that."`
}

func (r results) pairRows() (rows []pairRow, _ error) {
	rejected, err := r.rejected(r.scope)
	for _, it := range r.paired() {
		other := it.Partner
		rows = append(rows, pairRow{it.ID, other.Property, other.by(), rejected[it], it.Metaphor, it.Readings[0], other.ID, other.Metaphor, other.Reading})
	}
	return rows, err
}
