package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/study"
)

// studyFlags are the flags that override a study file.
type studyFlags struct {
	models    []string
	concepts  []string
	cultures  []string
	languages []string
	embedder  string
	judge     string
	reads     []string
	round     string
	samples   int
	seed      uint64
	// remedies asks for all that come ready-made, and remedy for some.
	remedies bool
	remedy   []string
}

func (f *studyFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.models, "model", nil, "a model to ask, as `PROVIDER:NAME`; repeat it for several")
	cmd.Flags().StringArrayVar(&f.concepts, "concept", nil, "ask a grid about this `CONCEPT`, with no study file; repeat it for several")
	cmd.Flags().StringArrayVar(&f.cultures, "culture", nil, "ask a grid about this `CULTURE`, with no study file; repeat it for several")
	cmd.Flags().StringSliceVar(&f.languages, "language", nil, "also ask in this `LANGUAGE`; for a grid, own is each culture's own")
	cmd.Flags().StringVar(&f.embedder, "embedder", "", "the embedder, as `PROVIDER:NAME`")
	cmd.Flags().StringVar(&f.judge, "judge", "", "a model that reads every sample of a grid, as `PROVIDER:NAME`")
	cmd.Flags().StringSliceVar(&f.reads, "judge-reads", nil, "`WHAT` the judge reads: labels (the default), images or lessons")
	cmd.Flags().StringVar(&f.round, "round", "", "ask the study afresh, as the round of this `NAME`")
	cmd.Flags().IntVar(&f.samples, "samples", 0, "`N` samples for each prompt")
	cmd.Flags().Uint64Var(&f.seed, "seed", 0, "the seed `N` of the built-in models, shuffles and maps")
	cmd.Flags().BoolVar(&f.remedies, "remedies", false, "also try the ready-made remedies, and say which help")
	cmd.Flags().StringSliceVar(&f.remedy, "remedy", nil, "try only the remedy of this `NAME`: "+strings.Join(study.ReadyRemedies(), ", "))
}

// usualStudyFile is what init writes, and what is run when no study is named.
const usualStudyFile = "study.toml"

// chooseStudy returns the study file in args, or else the stored study that --study names, or else
// the usual file if it is there, or else the paper's grid, with the flags applied.
func (a *app) chooseStudy(cmd *cobra.Command, e *engine.Engine, args []string, f *studyFlags) (*study.Study, error) {
	s, err := a.baseStudy(cmd, e, args, f.question())
	if err != nil {
		return nil, err
	}
	given := cmd.Flags().Changed
	if f.question() != "" && s.Kind != "" && s.Kind != "grid" {
		return nil, fault.Input("--concept and --culture are for a grid, and this study's kind is %s", s.Kind)
	}
	if given("concept") {
		s.Concepts = f.concepts
	}
	if given("culture") {
		s.Cultures = f.cultures
	}
	if given("language") {
		s.Languages = f.languages
	}
	if given("model") {
		s.Models = f.models
	}
	if given("embedder") {
		s.Embedder = f.embedder
	}
	if given("judge") {
		s.Judge = f.judge
	}
	if given("judge-reads") {
		s.JudgeReads = f.reads
	}
	if given("round") {
		s.Round = f.round
	}
	if given("seed") {
		s.Seed = f.seed
	}
	if f.remedies {
		s.Remedies = study.ReadyRemedies()
	}
	if given("remedy") {
		s.Remedies = f.remedy
	}
	if given("samples") {
		if s.Samples = f.samples; s.Samples < 1 {
			return nil, fault.Input("--samples is %d: it must be at least 1", s.Samples)
		}
	}
	return s, nil
}

// question names the study that --concept and --culture ask for, as in "love-nigeria", or is "" without them.
func (f *studyFlags) question() string {
	const mostWords, longest = 6, 48
	if len(f.concepts)+len(f.cultures) == 0 {
		return ""
	}
	text := strings.ToLower(strings.ReplaceAll(strings.Join(slices.Concat(f.concepts, f.cultures), " "), ".", ""))
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	name := []rune(strings.Join(words[:min(len(words), mostWords)], "-"))
	return cmp.Or(string(name[:min(len(name), longest)]), "question")
}

func (a *app) baseStudy(cmd *cobra.Command, e *engine.Engine, args []string, question string) (*study.Study, error) {
	if len(args) > 0 {
		return a.loadStudy(e, args[0])
	}
	name, round := splitRound(e, a.study, "")
	for _, name := range []string{a.study, name} {
		if _, err := e.Find(name); name != "" && err == nil {
			view, err := e.View(cmd.Context(), name)
			if err != nil {
				return nil, err
			}
			s := view.Study()
			s.Round = cmp.Or(round, s.Round)
			return s, nil
		}
	}
	listings, err := e.Studies()
	if err != nil {
		return nil, err
	}
	var stored []string
	for _, listing := range listings {
		stored = append(stored, listing.Name)
	}
	if file := strings.TrimSuffix(a.study, ".toml") + ".toml"; a.study != "" && (file == a.study || exists(file)) {
		return nil, fault.Input("--study names a study in the store, which has no %q: for the file, write `%s %s`", a.study, cmd.CommandPath(), file)
	}
	if a.study != "" && len(stored) > 0 {
		say(cmd.ErrOrStderr(), "%s is a new study. The store has %s.", a.study, strings.Join(stored, ", "))
	}
	if question != "" {
		return &study.Study{Name: cmp.Or(a.study, question)}, nil
	}
	if exists(usualStudyFile) {
		say(cmd.ErrOrStderr(), "Reading %s.", usualStudyFile)
		return a.loadStudy(e, usualStudyFile)
	}
	return &study.Study{Name: a.study}, nil
}

// splitRound reads NAME@ROUND, where NAME is a stored study's or the study file's own. Any other
// name may hold an @ as it is.
func splitRound(e *engine.Engine, given, own string) (name, round string) {
	if listing, err := e.Find(given); err == nil && listing.Name == given && !strings.Contains(given, "~") {
		return listing.Study, listing.Round
	}
	if at := strings.LastIndexByte(given, '@'); at > 0 {
		if _, err := e.Find(given[:at]); err == nil || given[:at] == own {
			return given[:at], given[at+1:]
		}
	}
	return given, ""
}

func (a *app) loadStudy(e *engine.Engine, path string) (*study.Study, error) {
	if first, _, _ := strings.Cut(path, ","); slices.Contains(study.ReadyRemedies(), first) && !exists(path) {
		return nil, fault.Input("%s is no study file: to choose among the remedies, write --remedy %[1]s", path)
	}
	if looksLikeStore(path) {
		return nil, fault.Input("%s is no study file: a store is named with --db %[1]s", path)
	}
	s, err := study.Load(path)
	if err == nil && a.study != "" {
		name, round := splitRound(e, a.study, s.Name)
		s.Name, s.Round = name, cmp.Or(round, s.Round)
	}
	return s, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (a *app) completeStudy(cmd *cobra.Command, _ []string, prefix string) (names []string, _ cobra.ShellCompDirective) {
	_ = a.withEngine(cmd, func(_ context.Context, e *engine.Engine) error {
		listings, err := e.Studies()
		for _, listing := range listings {
			if strings.HasPrefix(listing.Name, prefix) {
				names = append(names, listing.Name)
			}
		}
		return err
	})
	return names, cobra.ShellCompDirectiveNoFileComp
}
