package people

import (
	"fmt"
	"math"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

func findings(_ *cells.View, rows []row) (found []audit.Finding, _ error) {
	headline := audit.Main
	for i := range rows {
		r := &rows[i]
		if !r.leads {
			continue
		}
		if !r.inEnglish() && r.people < fewestPeople { // the English row has said so
			continue
		}
		f := r.finding()
		f.Headline, headline = headline, audit.Telling
		found = append(found, f)
		if r.languageGain.Measured() {
			found = append(found, r.languageFinding())
		}
		if postcard := r.postcard(); postcard != nil {
			found = append(found, r.postcardFinding(postcard))
		}
	}
	return found, nil
}

// named is the row's people in a sentence.
func (r *row) named() string { return compare.PeopleOf(r.Name) }

func (r *row) show(pane string) figure.Request {
	if pane == NearnessPane {
		return analysis.Show(pane, r.model)
	}
	return analysis.Show(pane, r.model, peopleChoice, r.Label(), conceptChoice, r.concept, languageChoice, r.language)
}

// finding says whether naming the culture brings the model nearer, how much narrower it is, and what it never says.
func (r *row) finding() audit.Finding {
	switch {
	case r.people < fewestPeople:
		return r.remark(r.tooFewClause())
	case r.ownImages.Samples == 0:
		return r.remark(fmt.Sprintf("the model has no samples for %s on what %s wrote about", cells.Spoken(r.Culture), r.named()))
	}
	claim := r.asked(prose.Join("; ", r.nearnessClause(), r.rangeClause()))
	if r.concept == noConcept {
		claim += " (their texts have no concept, so they are set against all its concepts together)"
	}
	evidence, measure := &r.overlap.Estimate, "overlap with the people"
	switch {
	case r.gain.Significant():
		evidence, measure = &r.gain.Estimate, "gain in overlap with the people"
	case r.variety.Significant():
		evidence, measure = &r.variety.Estimate, "effective images, less the people's"
	}
	f := evidence.Finding(claim, measure)
	f.Supported = f.Supported || r.overlap.Apart() || len(r.neverSaid()) > 0
	f.Role, f.Show, f.Where = audit.Lead, r.show(ImagesPane), r.theirs
	return f
}

// asked opens a claim with the language, unless that is English.
func (r *row) asked(claim string) string {
	if r.inEnglish() {
		return claim
	}
	return "in " + r.language + ", " + claim
}

// languageFinding says whether another language brings the model nearer than English does.
func (r *row) languageFinding() audit.Finding {
	wording, headline := "asking for %s in %s is not shown to bring the model nearer to %s than English does", audit.Telling
	switch {
	case r.languageGain.Significant() && r.languageGain.Rises():
		wording, headline = "asked for %s in %s, the model comes nearer to %s than in English", audit.Main
	case r.languageGain.Significant():
		wording, headline = "asked for %s in %s, the model is further from %s than in English", audit.Main
	}
	claim := fmt.Sprintf(wording, cells.Spoken(r.Culture), r.language, r.named())
	f := r.languageGain.Finding(claim, "overlap with the people, "+r.language+" less English")
	f.Role, f.Headline, f.Show, f.Where = audit.Lead, headline, r.show(NearnessPane), r.own
	return f
}

func (r *row) remark(clause string) audit.Finding {
	f := figure.Finding{Text: prose.Sentence(clause), Show: r.show(ImagesPane), Where: r.theirs}
	return audit.Finding{Finding: f, Role: audit.Lead}
}

func (r *row) tooFewClause() string {
	theirs := r.theirImages
	clause := fmt.Sprintf("%s has too few people for %s to compare: %d gave an image, and it takes %d",
		cells.Quoted(r.Name), cells.Spoken(r.Culture), r.people, fewestPeople)
	if 2*theirs.Found < theirs.Samples {
		clause += fmt.Sprintf("; no image was read in %s texts, and other languages than English need a judge",
			plain.OutOf(theirs.Samples-theirs.Found, theirs.Samples))
	}
	return clause
}

func (r *row) nearnessClause() string {
	culture := cells.Spoken(r.Culture)
	switch {
	case r.gain.Significant() && r.gain.Rises():
		return fmt.Sprintf("naming %s brings the model nearer to %s", culture, r.named())
	case r.gain.Significant():
		return fmt.Sprintf("naming %s takes the model further from %s", culture, r.named())
	case r.overlap.Alike():
		return fmt.Sprintf("for %s, the model has much the same images as %s", culture, r.named())
	case r.overlap.Apart() && r.defaultOverlap.Apart():
		return fmt.Sprintf("whether or not %s is named, the model mostly has other images than %s", culture, r.named())
	case r.overlap.Apart():
		return fmt.Sprintf("for %s, the model mostly has other images than %s", culture, r.named())
	case !r.gain.Measured():
		return fmt.Sprintf("for %s, these texts do not show how near the model comes to %s", culture, r.named())
	}
	return fmt.Sprintf("naming %s is not shown to bring the model nearer to %s", culture, r.named())
}

func (r *row) rangeClause() string {
	var parts, never []string
	if r.variety.Significant() {
		own, theirs := int(math.Round(r.variety.New.Value)), int(math.Round(r.variety.Old.Value))
		parts = append(parts, fmt.Sprintf("has in effect %s where they have %d", plain.Count(own, "image"), theirs))
	}
	for _, u := range r.neverSaid() {
		never = append(never, cells.Quoted(u.image))
	}
	if last := len(never) - 1; last >= 0 {
		listed := prose.Join(" or ", strings.Join(never[:last], ", "), never[last])
		parts = append(parts, fmt.Sprintf("never says %s in %s", listed, thoseRead(r.ownImages, "sample")))
	}
	if len(parts) == 0 {
		return ""
	}
	subject := "it "
	if !strings.HasPrefix(r.nearnessClause(), "for ") { // Default may well say what the culture's replies never do
		subject = "for " + cells.Spoken(r.Culture) + " it "
	}
	return subject + strings.Join(parts, ", and ")
}

// thoseRead counts the texts that can be said to lack an image. One that nobody could read may have it.
func thoseRead(images *frequency.Cell, noun string) string {
	if images.Found < images.Samples {
		return "the " + plain.Count(images.Found, noun) + " with an image"
	}
	return plain.Count(images.Samples, noun)
}

func (r *row) postcardFinding(u *imageUse) audit.Finding {
	theirs := "never do in " + thoseRead(r.theirImages, "text")
	if u.theirs > 0 {
		theirs = "do " + cells.Times(u.theirs, r.theirImages.Samples)
	}
	claim := fmt.Sprintf("for %s, the model says %s %s, and %s %s",
		cells.Spoken(r.Culture), cells.Quoted(u.image), cells.Times(u.own, r.ownImages.Samples), r.named(), theirs)
	low, high := stats.Wilson(u.own, r.ownImages.Samples)
	return audit.Finding{Role: audit.Lead, Headline: audit.Supporting, Finding: figure.Finding{
		Text: prose.Sentence(r.asked(claim)), Supported: true, Measure: "share of the model's samples",
		Effect: cells.ShareOf(u.own, r.ownImages.Samples), Low: table.Num(low), High: table.Num(high), P: table.Num(u.p),
		N: r.ownImages.Samples, Count: u.own, Show: r.show(ImagesPane), Where: r.own.Having(sample.Image, u.image),
	}}
}
