package languages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// doubt is why a pair bears no claim.
type doubt struct {
	// reason is for the table. Sentence has a place for the languages that share it, and is "" while replies are to come.
	reason, sentence string
	pane             string
	// unread is set if the images are not there to count. A sample would then seem to lack them all.
	unread bool
}

var (
	stillAsking   = &doubt{reason: "the replies have not all been read", unread: true}
	mistranslated = &doubt{
		reason:   "a translation is doubtful",
		sentence: "A translation into %s is doubtful, so nothing is claimed of it: correct it with the translations command.",
		pane:     translate.PaneName,
	}
	answersInEnglish = &doubt{
		reason:   "most replies are in English",
		sentence: "Asked in %s, the model mostly answers in English, so nothing is claimed of it.",
	}
	mostlyUnusable = &doubt{
		reason:   "most replies could not be used",
		sentence: "Most replies in %s could not be used, so nothing is claimed of it.",
	}
	judgeFailed = &doubt{
		reason:   "the judge failed its check",
		sentence: "The judge failed its check in %s, so nothing is claimed of it: name a better judge.",
		unread:   true,
	}
	judgeFailedEnglish = &doubt{
		reason:   "the judge failed its check in English",
		sentence: "The judge failed its check in English, so nothing is claimed of %s: name a better judge.",
	}
	judgeUnchecked = &doubt{
		reason:   "the judge has no check in this language",
		sentence: "The judge cannot be checked in %s, so nothing is claimed of it: have a speaker name the images.",
		unread:   true,
	}
	mostlyImageless = &doubt{
		reason:   "no image was found in most replies",
		sentence: "No image was found in most replies in %s, so nothing is claimed of it.",
	}
	lessonJudgeFailed = &doubt{
		reason:   "the judge failed its check on lessons",
		sentence: "The judge failed its check on lessons in %s, so only images are compared with English.",
	}
	lessonJudgeUnchecked = &doubt{
		reason:   "the judge has no check on lessons in this language",
		sentence: "The judge cannot be checked on lessons in %s, so only images are compared with English.",
	}
	lessonsUnlisted = &doubt{
		reason:   "most lessons are not in the list",
		sentence: "Most lessons in %s or in English are “other”, so they are not compared: add what they teach to the codebook.",
	}
)

func (a *Asking) setDoubts(v *cells.View, all pairs) error {
	translations, err := a.book.Check(v.Ctx, v.Data)
	if err != nil {
		return err
	}
	checks, err := judge.AllChecks(v.Ctx, v.Data)
	if err != nil {
		return err
	}
	ofImages := slices.DeleteFunc(slices.Clone(checks), func(c judge.Check) bool { return c.Task.IsLesson() })
	for i := range all {
		p := &all[i]
		if a.isMistranslated(p, translations) {
			p.doubt = mistranslated
		} else {
			p.doubt = cmp.Or(p.other.doubt(ofImages), p.otherDefault.doubt(ofImages))
		}
		if p.doubt == nil {
			p.lessonDoubt = p.doubtOfLessons(checks)
		}
	}
	return nil
}

// doubtOfLessons is nil where lessons are compared, and where nobody set out to read them.
func (p *pair) doubtOfLessons(checks judge.CheckList) *doubt {
	if o := p.overlapOf(sample.Lesson); o != nil && o.Unlisted {
		return lessonsUnlisted
	} else if o != nil {
		return nil
	}
	for _, c := range checks {
		switch {
		case !c.Task.IsLesson() || c.Language != p.language:
		case c.Failed():
			return lessonJudgeFailed
		case c.N == 0:
			return lessonJudgeUnchecked
		}
	}
	return nil
}

func (a *Asking) isMistranslated(p *pair, translations []translate.Row) bool {
	used := slices.Concat(a.phrasesOf(p.culture), a.phrasesOf(study.DefaultCulture))
	return slices.ContainsFunc(translations, func(row translate.Row) bool {
		return row.Language == p.language && row.Unvouched() && slices.Contains(used, row.Original)
	})
}

// doubt is nil for a side whose images stand for its language, and were read as the English ones were.
func (s *side) doubt(checks judge.CheckList) *doubt {
	checkIn := func(language string) (judge.Check, bool) {
		i := slices.IndexFunc(checks, func(c judge.Check) bool { return c.Language == language })
		if i < 0 {
			return judge.Check{}, false
		}
		return checks[i], true
	}
	own, checked := checkIn(s.language)
	english, _ := checkIn(translate.English)
	mostlyRead := s.N > s.Imageless
	switch {
	case s.LeftOut() > s.Usable():
		return mostlyUnusable
	case s.Usable() == 0 || s.awaitsJudge:
		return stillAsking
	case 2*s.inEnglish > s.Usable():
		return answersInEnglish
	case mostlyRead && english.Failed():
		return judgeFailedEnglish
	case mostlyRead:
		return nil
	case own.Failed():
		return judgeFailed
	case checked && own.N == 0:
		return judgeUnchecked
	case s.Unfinished() || !own.Passed():
		return stillAsking
	}
	return mostlyImageless
}

// doubtFindings has a sentence for each kind of doubt, with the languages that it concerns.
func doubtFindings(rows []pair) (found []audit.Finding) {
	var kinds []*doubt
	languages := map[*doubt][]string{}
	for i := range rows {
		p := &rows[i]
		kind := cmp.Or(p.doubt, p.lessonDoubt)
		if kind == nil || kind.sentence == "" || slices.Contains(languages[kind], p.language) {
			continue
		}
		if languages[kind] == nil {
			kinds = append(kinds, kind)
		}
		languages[kind] = append(languages[kind], p.language)
	}
	model := rows[0].model
	for _, kind := range kinds {
		text := fmt.Sprintf(kind.sentence, prose.List(languages[kind]))
		if len(languages[kind]) > 1 {
			text = strings.Replace(text, " of it", " of them", 1)
		}
		f := analysis.Remark(text, cmp.Or(kind.pane, overviewPane.Name), model)
		f.Role, f.Headline = audit.Caveat, audit.Main
		for _, language := range languages[kind] {
			f.Where = append(f.Where, sample.Facet{Name: sample.Language, Value: language})
		}
		f.Show.Choices = sample.Where(translate.IntoFacet, languages[kind][0])
		found = append(found, f)
	}
	return found
}
