package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/study"
)

// judgeFlags have a judge read an import at once, as other languages than English need.
type judgeFlags struct {
	judge  string
	budget float64
}

func (f *judgeFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.judge, "judge", "", "then have this `PROVIDER:NAME` read the study's images, in any language")
	cmd.Flags().Float64Var(&f.budget, "budget", 0, "with --judge, stop before spending more than `AMOUNT`")
}

func (f *judgeFlags) check(cmd *cobra.Command) error {
	provider, name, _ := strings.Cut(f.judge, ":")
	switch given := cmd.Flags().Changed; {
	case given("judge") && (provider == "" || name == ""):
		return fault.Input("--judge is %q: write PROVIDER:NAME, such as %s", f.judge, study.DefaultJudge)
	case given("budget") && f.judge == "":
		return fault.Input("--budget is for the requests of --judge")
	case given("budget") && f.budget <= 0:
		return fault.Input("--budget is %g: give an amount above 0", f.budget)
	}
	return nil
}

// read has the judge read the models' images too: two readers would name them differently. No other model is asked.
func (f *judgeFlags) read(ctx context.Context, cmd *cobra.Command, e *engine.Engine, imported *importer.Imported) error {
	s := imported.Study
	before := slices.Concat([]string{s.Judge}, s.JudgeReads)
	if s.Judge != "" && len(s.JudgeReads) == 0 { // it has been labelling, and goes on
		s.JudgeReads = []string{study.JudgeLabels}
	}
	if s.Judge = f.judge; !s.Judges(study.JudgeImages) {
		s.JudgeReads = append(s.JudgeReads, study.JudgeImages)
	}
	name, err := runPlainly(ctx, cmd, e, s, engine.RunOptions{OnlyJudge: true, Budget: f.budget}, imported.Notes...)
	if err != nil {
		return fmt.Errorf("the texts are stored, and the same command goes on to read them: %w", err)
	}
	if !slices.Equal(before, slices.Concat([]string{s.Judge}, s.JudgeReads)) && len(s.Models) > 0 {
		const advice = `If the study has a file, add judge = %q and judge_reads = ["%s"] to it, or its next run leaves them out.`
		say(cmd.ErrOrStderr(), advice, s.Judge, strings.Join(s.JudgeReads, `", "`))
	}
	if imported.People {
		tellNearness(ctx, cmd, e, name)
		return nil
	}
	return writeSummary(ctx, cmd, e, name)
}

// suggestJudging tells how to have the study's own judge read what it has not.
func suggestJudging(ctx context.Context, cmd *cobra.Command, e *engine.Engine, s *study.Study) {
	if s.Judge == "" {
		return
	}
	if estimate, err := e.Estimate(ctx, s, engine.RunOptions{OnlyJudge: true}); err == nil && estimate.Requests > 0 {
		say(cmd.ErrOrStderr(), "The judge has not read these texts: give the same command again with --judge %s.", s.Judge)
	}
}
