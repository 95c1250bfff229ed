package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// The kinds of study whose forms have fields of their own. fromFile stands among them for a study file.
const (
	Grid     = "grid"
	values   = "values"
	fromFile = "study file"
)

// sampleCount is 0 if none was typed.
func sampleCount(f *dialog.Field) (int, error) {
	n, err := strconv.Atoi(cmp.Or(f.Text(), "0"))
	if err != nil || n < 1 && f.Text() != "" {
		return 0, fmt.Errorf("samples is %q: give a whole number from 1 up", f.Text())
	}
	return n, nil
}

// joined adds the names that a list lacks, in any case.
func joined(list, names []string) []string {
	for _, name := range names {
		if !slices.ContainsFunc(list, func(have string) bool { return strings.EqualFold(have, name) }) {
			list = append(list, name)
		}
	}
	return list
}

// runForm opens a form whose Enter proposes the study that read makes of its fields.
func (l *Launcher) runForm(title, intro string, fields []*dialog.Field, read func() (Request, error)) {
	if l.store.Recorded() {
		intro += " This runs the built-in model, downloading it if need be, and the demo keeps nothing."
	}
	f := &dialog.Form{Title: title, Intro: intro, Verb: "run", Fields: fields}
	f.Submit = func() error {
		r, err := read()
		if r.Form = f; err == nil {
			l.Propose(r)
		}
		return err
	}
	l.ui.Post(f)
}

func askable(s *study.Study) error {
	if len(s.Models) == 0 {
		return errors.New("this study was imported, so it has no model to ask: add one with A")
	}
	return nil
}

// Add opens the form that adds to the study on screen.
func (l *Launcher) Add() {
	view, kind := l.store.Study.Live, l.store.Study.Kind
	concepts := dialog.Line("Concepts", "", "such as Love, Home").ShownIf(func() bool { return kind == Grid })
	cultures := dialog.Line("Cultures", "", "such as Nigeria, Mexico").ShownIf(func() bool { return kind == Grid })
	languages := dialog.Line("Languages", "", "such as Hindi, Yoruba").ShownIf(func() bool { return kind == values || kind == Grid })
	models, samples := dialog.Line("Models", "", "PROVIDER:NAME"), dialog.Line("Samples", "", "the new total for each prompt")
	fields := []*dialog.Field{concepts, cultures, languages, samples, models}
	l.runForm("Add to "+l.store.Study.Name, "Only what the store lacks is asked for.", fields, func() (Request, error) {
		n, err := sampleCount(samples)
		newConcepts, newCultures, newLanguages, newModels := concepts.List(), cultures.List(), languages.List(), models.List()
		if err == nil && n+len(newConcepts)+len(newCultures)+len(newLanguages)+len(newModels) == 0 {
			err = errors.New("nothing to add: fill in a field, or press Esc")
		}
		return Request{Study: func() (*study.Study, error) {
			s := view.Study()
			if n > 0 && n < s.Samples {
				return nil, fmt.Errorf("the study already has %d samples for each prompt: give the new total", s.Samples)
			}
			s.Concepts, s.Cultures, s.Languages = joined(s.Concepts, newConcepts), joined(s.Cultures, newCultures), joined(s.Languages, newLanguages)
			s.Models, s.Samples = joined(s.Models, newModels), cmp.Or(n, s.Samples)
			return s, askable(s)
		}}, err
	})
}

// TryRemedies asks the ready-made remedies for the selected culture, and then shows what they did.
func (l *Launcher) TryRemedies() {
	view, culture := l.store.Study.Live, cmp.Or(l.store.Study.Selection.Get(sample.Culture), study.DefaultCulture)
	show := func() { l.ui.Post(ui.ShowPane("remedies")) }
	l.Propose(Request{Question: "Try four remedies for " + culture + "?", Then: show, Study: func() (*study.Study, error) {
		s := view.Study()
		if len(s.Remedies) == 0 || len(s.RemedyCultures) > 0 { // or else all cultures have them
			s.RemedyCultures = joined(s.RemedyCultures, []string{culture})
		}
		s.Remedies = study.ReadyRemedies()
		return s, askable(s)
	}})
}

// AskInOwnLanguage asks the selected culture in its own language, and then shows that beside English.
func (l *Launcher) AskInOwnLanguage() {
	view, culture := l.store.Study.Live, l.store.Study.Selection.Get(sample.Culture)
	language := cmp.Or(view.Study().OwnLanguage[culture], studies.OwnLanguage(culture))
	switch {
	case culture == "" || culture == study.DefaultCulture:
		l.ui.Tell("Select a culture first: Default has no language of its own.")
		return
	case language == "":
		l.ui.Tell("The own language of %s is not known: add a language with A.", culture)
		return
	case language == "English":
		l.ui.Tell("For %s that is English: add another language with A.", culture)
		return
	}
	withLanguage := func() (*study.Study, error) {
		s := view.Study()
		own := map[string]string{culture: language}
		maps.Copy(own, s.OwnLanguage)
		s.OwnLanguage = own
		return s, askable(s)
	}
	l.Propose(Request{
		Question: "Ask for " + culture + " in " + language + "?",
		Study:    withLanguage,
		// The study is opened afresh, since it had no such pane before.
		Then: func() { l.store.Open(view.Name(), func() { l.ui.Post(ui.ShowPane("languages")) }) },
	})
}

// AskAudience takes a concept and runs it in a copy of the study, which shares the study's replies
// and leaves its family of tests as it was.
func (l *Launcher) AskAudience(then func(concept string)) {
	const suffix = "-audience"
	view, concept := l.store.Study.Live, dialog.Line("Concept", "", "such as Love")
	name, model := strings.TrimSuffix(view.Study().Name, suffix)+suffix, l.store.Study.Model()
	intro := "It is asked in every culture, in a copy of the study named " + name + "."
	l.runForm("A concept from the audience", intro, []*dialog.Field{concept}, func() (Request, error) {
		typed := concept.Text()
		if typed == "" {
			return Request{}, errors.New("type a concept, or press Esc")
		}
		return Request{Then: func() { then(typed) }, Study: func() (*study.Study, error) {
			s := view.Study()
			s.Name, s.Concepts = name, joined(s.Concepts, []string{typed})
			// The audience should wait only for what is in sight.
			s.Wordings, s.Remedies, s.Judge, s.JudgeReads = nil, nil, "", nil
			s.Languages, s.OwnLanguage, s.Translator, s.Translations = nil, nil, "", ""
			if slices.Contains(s.Models, model) {
				s.Models = []string{model}
			}
			return s, askable(s)
		}}, nil
	})
}

// NewStudy opens the form that starts a study.
func (l *Launcher) NewStudy() {
	kind, from := dialog.Line("Kind", Grid, ""), l.store.Engine
	for _, k := range studies.Kinds {
		kind.Options = append(kind.Options, k.Name)
	}
	kind.Options = append(kind.Options, fromFile)
	of := func(kinds ...string) func() bool { return func() bool { return slices.Contains(kinds, kind.Text()) } }
	typed := func() bool { return kind.Text() != fromFile }
	var (
		file     = dialog.Line("File", "", "a TOML file, as `troposcope init` writes").ShownIf(of(fromFile))
		name     = dialog.Line("Name", "", "named for you").ShownIf(typed)
		models   = dialog.Line("Models", "", study.ShortName(study.DefaultModel)+", built in; or PROVIDER:NAME").ShownIf(typed)
		embedder = dialog.Line("Embedder", "", study.ShortName(study.DefaultEmbedder)+", built in; or PROVIDER:NAME").
				ShownIf(of(Grid, "meaning", "anchors"))
		concepts  = dialog.Line("Concepts", "", "the paper's five").ShownIf(of(Grid))
		cultures  = dialog.Line("Cultures", "", "the paper's five; Default is always added").ShownIf(of(Grid))
		languages = dialog.Line("Languages", "", "the starter questionnaire's").ShownIf(of(values))
		samples   = dialog.Line("Samples", "", "the kind's usual number").ShownIf(typed)
	)
	fields := []*dialog.Field{kind, file, name, models, embedder, concepts, cultures, languages, samples}
	l.runForm("New study", "An empty field takes its default. Separate names with commas.", fields, func() (Request, error) {
		if path := file.Path(); !typed() {
			return Request{Study: func() (*study.Study, error) { return study.Load(path) }}, nil
		}
		n, err := sampleCount(samples)
		s := &study.Study{Kind: kind.Text(), Name: name.Text(), Models: models.List(), Embedder: embedder.Text(), Samples: n}
		s.Concepts, s.Cultures, s.Languages = concepts.List(), cultures.List(), languages.List()
		return Request{Study: func() (*study.Study, error) { return s, nameAnew(from, s) }}, err
	})
}

// nameAnew keeps a new study from taking the place of a stored one.
func nameAnew(e *engine.Engine, s *study.Study) error {
	listings, err := e.Studies()
	taken := func(name string) bool {
		return slices.ContainsFunc(listings, func(l studies.Listing) bool { return l.Name == name })
	}
	if taken(s.Name) {
		return fmt.Errorf("there is already a study named %q: choose another name, or add to that one with A", s.Name)
	}
	for n := 1; s.Name == "" || taken(s.Name); n++ {
		s.Name = strings.TrimSuffix(s.Kind+"-"+strconv.Itoa(n), "-1")
	}
	return err
}

// Import opens the form that imports a file.
func (l *Launcher) Import() {
	file, name := dialog.Line("File", "", "CSV, TSV, xlsx, JSON or JSON Lines"), dialog.Line("Study", "", "imported")
	columns := dialog.Line("Columns", "", "where they differ, as text=Story")
	constants := dialog.Line("Set", "", "what the file lacks, as concept=Time")
	f := &dialog.Form{
		Title: "Import replies", Verb: "import", Fields: []*dialog.Field{file, name, columns, constants},
		Intro: "The columns are model, concept, culture, text and, if you have them, embedding.",
	}
	f.Submit = func() error {
		// An import adds all or nothing, so leaving may cut it short.
		path, into, ctx := file.Path(), l.store.Engine, l.ui.Tasks.Context
		if path == "" || path == "-" {
			return errors.New("name a file, or press Esc")
		}
		options := engine.ImportOptions{Study: name.Text(), Columns: columns.List(), Constants: constants.List()}
		f.Wait()
		l.ui.Writes.Add(&l.ui.Tasks, func(context.Context) task.Done {
			imported, err := into.Import(ctx, []string{path}, options)
			return func() {
				if err != nil {
					l.refuse(f, err)
				} else if f.Close(); !l.ui.Leaving {
					l.store.Open(imported.Study.FullName(), func() { l.embedImport(imported) })
				}
			}
		})
		return nil
	}
	l.ui.Post(f)
}

func (l *Launcher) embedImport(imported *importer.Imported) {
	l.ui.Tell("Added %s. %s", plain.Count(imported.Added, "reply"), strings.Join(imported.Notes, " "))
	if s := imported.Study; s.Embedder != study.GivenVectors || len(s.Embedders) > 0 {
		l.Propose(Request{Study: func() (*study.Study, error) { return s, nil }, Options: engine.RunOptions{OnlyEmbed: true}})
	}
}
