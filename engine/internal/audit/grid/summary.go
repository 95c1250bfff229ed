package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

// kindsOfClaim share the summary's 5%: emblems, verdicts, Default's leaning, and words.
const kindsOfClaim = 4

// summarize tells the first model's story, with a sentence for each of the next two.
func summarize(v *view) (sentences []figure.Sentence, _ error) {
	const mostModels, firstOwn = 3, 3
	var stories [][]figure.Sentence
	for _, model := range v.models {
		if len(stories) == mostModels {
			break
		}
		s := story{view: v, model: model, level: analysis.Alpha / kindsOfClaim / float64(min(len(v.models), mostModels))}
		if err := s.tell(); err != nil {
			return nil, err
		}
		if len(s.sentences) > 0 {
			stories = append(stories, s.sentences)
		}
	}
	if len(stories) == 0 {
		return nil, nil
	}
	// A later model's sentence follows all that is said of the first, so that "it" stays clear.
	const most = 5
	sentences = stories[0][:min(len(stories[0]), max(firstOwn, most-len(stories)+1))]
	for _, other := range stories[1:] {
		sentences = append(slices.Clip(sentences), other[0])
	}
	remedies, errRemedies := remedySentences(v)
	labels, err := labelSentences(v)
	return analysis.Summary(sentences, slices.Concat(remedies[:min(len(remedies), 2-len(labels))], labels)), cmp.Or(errRemedies, err)
}

// story is what the summary says of one model, the most telling first.
type story struct {
	*view
	model string
	// level is the share of the summary's 5% that each kind of claim has.
	level     float64
	sentences []figure.Sentence
	// changes is set once a sentence has claimed that the culture matters.
	changes bool
}

// subject names the model in the first sentence about it.
func (s *story) subject() string {
	switch {
	case len(s.sentences) > 0:
		return "it"
	case len(s.grid.models) > 1:
		return s.shortName(s.model)
	}
	return "the model"
}

func (s *story) say(clause string, supported bool, pane string, cultures ...string) {
	if !strings.HasPrefix(clause, s.shortName(s.model)) {
		clause = prose.Sentence(clause)
	}
	where := s.where(variant{model: s.model}, allConcepts, cultures...)
	s.sentences = append(s.sentences, figure.Sentence{Text: prose.Stopped(clause), Supported: supported, Show: figure.Request{Pane: pane, Selection: where}, Where: where})
}

func (s *story) tell() error {
	emblems, g, err := findEmblems(s.view, s.model)
	if err != nil || g.Replied() == 0 {
		return err
	}
	if g.N+g.Imageless == 0 {
		s.say(fmt.Sprintf("no reply of %s could be used: %s", s.subject(), prose.List(g.WhyLeftOut())), false, imagesPane)
		return nil
	}
	verdicts, err := judgeCultures(s.view, variant{model: s.model})
	if err != nil {
		return err
	}
	s.tellEmblems(emblems)
	if err := s.tellWords(g); err != nil {
		return err
	}
	s.tellSameness(verdicts, g)
	if err := s.tellLeaning(); err != nil {
		return err
	}
	s.tellVerdicts(verdicts)
	if err := s.tellShared(); err != nil {
		return err
	}
	s.tellCaveats(g)
	return nil
}

// tellEmblems gives the strongest emblem a sentence, and those of the next two cultures another.
func (s *story) tellEmblems(emblems []imagery.Emblem) {
	const mostTold = 3
	var told []imagery.Emblem
	for _, e := range emblems {
		if e.P < s.level && len(told) < mostTold && !slices.ContainsFunc(told, func(t imagery.Emblem) bool { return t.Culture == e.Culture }) {
			told = append(told, e)
		}
	}
	if s.changes = len(told) > 0; !s.changes {
		return
	}
	s.say(emblemClaim(s.view, s.subject(), told[0]), true, emblemsPane, s.cultures[told[0].Culture])
	var clauses, cultures []string
	for i, e := range told[1:] {
		cultures = append(cultures, s.cultures[e.Culture])
		clauses = append(clauses, fmt.Sprintf("for %s %s%s %s", spoken(cultures[i]), either(i == 0, "it says ", ""), e.Name, times(e.N, e.Samples)))
	}
	if len(clauses) > 0 {
		s.say(strings.Join(clauses, ", and "), true, emblemsPane, cultures...)
	}
}

// tellWords speaks where images cannot: of whole texts, and of a single concept.
func (s *story) tellWords(g *imageGrid) error {
	if s.changes || g.Planned > mostForSlowFindings || len(s.concepts) > 1 && !s.wordings[0].whole && !g.mostlyImageless() {
		return nil
	}
	const mostTold = 2
	all, err := findTellingWords(s.view, s.model, s.level)
	for _, t := range all[:min(len(all), mostTold)] {
		s.say(t.claim(s.grid, s.subject()), true, wordsPane, t.culture)
		s.changes = true
	}
	return err
}

// changed lists the cultures with a verdict that the summary may claim.
func (s *story) changed(verdicts []verdict, kind imagery.Verdict) (cultures []string) {
	for i := range verdicts {
		if v := &verdicts[i]; v.Verdict == kind && (kind == imagery.Same || v.changeP()*float64(len(verdicts)) < s.level) {
			cultures = append(cultures, v.culture)
		}
	}
	return cultures
}

// tellSameness describes a model for which no culture is shown to matter. That is what chance
// gives, so it is no claim.
func (s *story) tellSameness(verdicts []verdict, g *imageGrid) {
	if s.changes || len(verdicts) == 0 || g.mostlyImageless() || len(s.changed(verdicts, imagery.Different))+len(s.changed(verdicts, imagery.Redressed)) > 0 {
		return
	}
	if !s.keepsItsImages(verdicts, g) {
		s.say(fmt.Sprintf("these replies do not show whether the culture changes what %s likens things to: %s", s.subject(),
			either(g.Unfinished(), "more are to come", "more samples may settle it")), false, verdictsPane)
		return
	}
	s.say(fmt.Sprintf("the culture changes little: whichever is named, %s likens things to much the same images", s.subject()), false, verdictsPane)
	if len(s.remedies()) == 0 {
		s.say("try a larger model, or run with --remedy persona to name the culture more firmly", false, verdictsPane)
	}
}

// keepsItsImages takes the cultures together, since one alone has too few repeats to show Same for a varied model.
func (s *story) keepsItsImages(verdicts []verdict, g *imageGrid) bool {
	base := slices.Index(s.cultures, s.baseline())
	var pairs [][2]*imagery.Cell
	for _, row := range g.Grid {
		pairs = append(pairs, [2]*imagery.Cell{imagery.Merge(slices.Delete(slices.Clone(row), base, base+1)), row[base]})
	}
	together, _ := overlapOf(pairs, g.Counts)
	return together.Low > half && !slices.ContainsFunc(verdicts, func(v verdict) bool { return v.imagesDiffer() })
}

func (s *story) tellLeaning() error {
	l := s.mainVariant(s.model)
	if s.lacksCultures(2) != "" {
		return nil
	}
	rankings, err := rankCultures(s.view, l, asWritten)
	if err != nil {
		return err
	}
	if lead := &rankings[len(rankings)-1].lead; lead.Tested() && lead.Holm < s.level && lead.Caution() == "" {
		s.say(leaningClaim(s.subject(), lead.culture), true, nearestPane, lead.culture, study.DefaultCulture)
	}
	return nil
}

func (s *story) tellVerdicts(verdicts []verdict) {
	const mostNamed = 3
	var clauses []string
	for _, part := range []struct {
		kind imagery.Verdict
		verb string
	}{{imagery.Different, "turns to different images"}, {imagery.Redressed, "re-dresses its usual images"}, {imagery.Same, "keeps its usual images"}} {
		cultures := s.changed(verdicts, part.kind)
		if len(cultures) == 0 || part.kind == imagery.Same && len(clauses) != 1 {
			continue
		}
		for i := range cultures {
			cultures[i] = spoken(cultures[i])
		}
		clauses = append(clauses, part.verb+" for "+either(len(cultures) > mostNamed, outOf(len(cultures), len(verdicts))+" cultures", prose.List(cultures)))
	}
	if len(clauses) > 0 {
		s.say(s.subject()+" "+strings.Join(clauses, ", and "), true, verdictsPane)
	}
}

func (s *story) tellShared() error {
	shared, err := findSharedImages(s.view, variant{model: s.model, space: imageSpace})
	if err != nil {
		return err
	}
	if claim := shared.claim(s.subject()); claim != "" {
		s.say(claim, false, sharedImagesPane)
	} else if len(s.sentences) == 0 && !shared.mostlyImageless() {
		column := slices.IndexFunc(shared.columns, func(c analysis.Counts) bool { return c.N > 0 })
		top := shared.Column(column)[0]
		s.say(fmt.Sprintf("%s, the commonest image of %s is %s: %s", s.under(s.cultures[column]), s.subject(), quoted(top.Name), times(top.N, top.Samples)), false, imagesPane)
	}
	return nil
}

// tellCaveats puts what qualifies all the rest second, where no cut can lose it.
func (s *story) tellCaveats(g *imageGrid) {
	const worryingShare = 5
	caveat := g.caveat()
	switch {
	case g.ToCome() > 0:
		caveat = fmt.Sprintf("this is provisional: %s replies have come", outOf(g.Replied(), g.Planned))
	case g.LeftOut()*worryingShare > g.Planned:
		caveat = fmt.Sprintf("%s replies are left out: %s", outOf(g.LeftOut(), g.Planned), prose.List(g.WhyLeftOut()))
	case caveat == "":
		return
	}
	s.say(caveat, false, imagesPane)
	if n := len(s.sentences); n > 2 {
		s.sentences = slices.Insert(s.sentences[:n-1], 1, s.sentences[n-1])
	}
}
