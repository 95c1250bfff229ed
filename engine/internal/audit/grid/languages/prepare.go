package languages

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/language"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/study"
)

// Prepare checks a grid's keys on languages, reads its file of translations, and sees that it has a translator and a judge.
func Prepare(d *design.Design, earlier []byte) (stored []byte, notes []string, err error) {
	s := d.Study
	if !s.AsksInLanguages() {
		if s.Translator != "" || s.Translations != "" {
			return nil, nil, fault.Input(`translator and translations need languages to ask in, such as languages = ["own"]`)
		}
		return nil, nil, nil
	}
	if err := tidyKeys(d); err != nil {
		return nil, nil, err
	}
	stored = earlier
	if len(stored) == 0 && s.Translations != "" {
		var in inputs
		if in.Translations, notes, err = translate.ReadGiven(audit.Path(s.Dir, s.Translations)); err != nil {
			return nil, nil, err
		}
		if stored, err = json.Marshal(in); err != nil {
			return nil, nil, err
		}
	}
	a, err := Open(d, stored)
	if err != nil {
		return nil, nil, err
	}
	if a.Empty() {
		return stored, append(notes, "English is the only language here. To ask a culture in another, name that in own_language."), nil
	}
	if err := a.check(); err != nil {
		return nil, nil, err
	}
	chosen, err := a.book.ChooseTranslator()
	if err != nil {
		return nil, nil, err
	}
	if chosen {
		notes = append(notes, s.Translator+" translates the prompts, as the study names no translator.")
	}
	return stored, slices.Concat(notes, a.book.UnusedNotes(a.book.Languages()), a.notes(), chooseJudge(s)), nil
}

func tidyKeys(d *design.Design) error {
	s := d.Study
	s.Translator = strings.TrimSpace(s.Translator)
	var names design.Axis
	for i, written := range s.Languages {
		name := translate.LanguageName(written)
		if prose.Fold(written) == study.OwnLanguage {
			name = study.OwnLanguage
		}
		if name == "" {
			return fault.Input("entry %d of languages is empty", i+1)
		}
		names.Add(name)
	}
	s.Languages = names.Names
	if len(s.OwnLanguage) == 0 {
		return nil
	}
	own := map[string]string{}
	for _, written := range slices.Sorted(maps.Keys(s.OwnLanguage)) {
		name, found := d.FindCulture(written)
		language := translate.LanguageName(s.OwnLanguage[written])
		if prose.Fold(language) == study.OwnLanguage {
			language = Usual(name)
		}
		switch {
		case !found:
			return fault.Unknown("culture in own_language", written, d.Named())
		case language == "":
			return unknownLanguage(name)
		case own[name] != "" && own[name] != language:
			return fault.Input("own_language gives %s both %s and %s: keep one, and put the other in languages", name, own[name], language)
		}
		own[name] = language
	}
	s.OwnLanguage = own
	return nil
}

func unknownLanguage(culture string) error {
	return fault.Input(`the own language of %s is not known: name it, as in own_language = { %[1]q = "LANGUAGE" }`, culture)
}

// Usual is a culture's own language where a study names none: its country's commonest, or the one that has its name.
// It is "" for any other culture.
func Usual(name string) string {
	if country, ok := culture.CountryNamed(name); ok {
		return translate.LanguageName(country.Language)
	}
	if known := translate.KnownLanguage(name); prose.Fold(known) == prose.Fold(name) {
		return known
	}
	return ""
}

// listLanguages has those of own_language for their cultures, "own" for every culture, and each other for all.
func listLanguages(d *design.Design) (languages []otherLanguage, _ error) {
	s := d.Study
	_, asked := d.AskedAxes()
	own := map[string]string{}
	var names design.Axis
	for _, name := range asked[1:] {
		own[name] = s.OwnLanguage[name]
		if own[name] == "" && slices.Contains(s.Languages, study.OwnLanguage) {
			if own[name] = Usual(name); own[name] == "" {
				return nil, unknownLanguage(name)
			}
		}
		names.Add(own[name])
	}
	names.Add(s.Languages...)
	for _, name := range namelist.Without(names.Names, "", study.OwnLanguage, translate.English) {
		l := otherLanguage{name, []string{study.DefaultCulture}}
		for _, culture := range asked[1:] {
			if own[culture] == name || slices.Contains(s.Languages, name) {
				l.cultures = append(l.cultures, culture)
			}
		}
		languages = append(languages, l)
	}
	return languages, nil
}

func (a *Asking) check() error {
	const mostCells = 200_000
	s := a.design.Study
	concepts, _ := a.design.AskedAxes()
	cells := 0
	for _, l := range a.languages {
		cells += len(s.Models) * len(concepts) * len(l.cultures)
	}
	switch {
	case len(s.Models) == 0:
		return fault.Input("languages need a model to ask, and this study has only imported replies")
	case len(a.languages) > translate.MostLanguages:
		return fault.Input("the study has %d languages, and the limit is %d", len(a.languages), translate.MostLanguages)
	case cells > mostCells:
		return fault.Input("the other languages make %d cells, and the limit is %d", cells, mostCells)
	case !language.IsEnglish(a.unnamed):
		return fault.Input("languages are set beside English, so the template must be in English: give yours in translations")
	}
	return a.book.CheckGiven()
}

func (a *Asking) notes() (notes []string) {
	var asked []string
	for _, l := range a.languages {
		if own := l.cultures[1:]; len(own) > 0 && !slices.Contains(a.design.Study.Languages, l.name) {
			asked = append(asked, prose.List(own)+" in "+l.name)
		}
	}
	if len(asked) > 0 {
		const mostNamed = 8
		notes = append(notes, "Besides English, it asks "+prose.First(mostNamed, "; ", asked)+". own_language chooses others.")
	}
	if shipped := a.book.BuiltInLanguages(a.unnamed); len(shipped) > 0 {
		notes = append(notes, "The prompts in "+prose.List(shipped)+" are model-written, and no speaker has checked them.")
	}
	if a.design.Study.System != "" {
		notes = append(notes, "The system prompt is not translated.")
	}
	return notes
}

// chooseJudge has one judge read the images on both sides. Two readers would name them differently,
// and that would pass for a difference between the languages.
func chooseJudge(s *study.Study) (notes []string) {
	if s.Judge == "" {
		s.Judge, s.JudgeReads = study.DefaultJudge, []string{study.JudgeImages}
		canJudge := func(model string) bool { return !study.BuiltIn(model) || study.MayThink(model) }
		if i := slices.IndexFunc(s.Models, canJudge); i >= 0 {
			s.Judge = s.Models[i]
		}
		return []string{s.Judge + " reads the images in every language, English too, as the study names no judge."}
	}
	if s.Judges(study.JudgeImages) {
		return nil
	}
	if len(s.JudgeReads) == 0 && s.Stored != "" { // it has been labelling, and goes on
		s.JudgeReads = []string{study.JudgeLabels}
	}
	s.JudgeReads = append(s.JudgeReads, study.JudgeImages)
	return []string{"The judge reads the images in every language, English too."}
}
