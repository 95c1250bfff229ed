package document

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/track"
	"github.com/troposcope/troposcope/engine/progress"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/views"
)

// Diff is what changed from one study to another.
type Diff struct {
	// Document suits every format of report. Its first table is changes.
	Document *report.Document
	// Worse counts the measures that are shown to be worse, by a test corrected over the whole comparison.
	Worse int
}

// Compare compares the study with an earlier one of its kind, on what they share. Models are matched
// by name, and then the one that is left on each side; [View.With] narrows a side to one model.
func Compare(ctx context.Context, v *views.View, earlier *views.View) (*Diff, error) {
	v, earlier = v.Pinned(), earlier.Pinned()
	names := codebook.Joined(earlier.State().Data.Codebook(), v.State().Data.Codebook())
	old, err := tracked(ctx, earlier, names)
	if err != nil {
		return nil, err
	}
	now, err := tracked(ctx, v, names)
	if err != nil {
		return nil, err
	}
	if old.Name == now.Name && slices.Equal(old.Models, now.Models) {
		return nil, fault.Input("both sides are %s: `troposcope studies` lists the others, "+
			"and `troposcope run --round NAME` asks a study afresh", now.Name)
	}
	if old.Name == now.Name && len(old.Models)+len(now.Models) == 2 {
		old.Name, now.Name = study.ShortName(old.Models[0]), study.ShortName(now.Models[0])
	}
	d, err := track.Compare(ctx, old, now)
	if err != nil {
		return nil, err
	}
	if old.Data != earlier.State().Data || now.Data != v.State().Data {
		d.Note("The studies' codebooks differ. Both are counted under the names of both, so that a new name is no change.")
	}
	// The diff names the others itself.
	named := []string{"name", "round", "models", "imported", "concepts", "cultures", "languages", "its files"}
	keys := studies.DifferingKeys(earlier.State().Record, v.State().Record)
	keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(named, key) })
	if len(keys) > 0 {
		d.Note("The studies also differ in " + prose.List(keys) + ", so a change may not be the model's alone.")
	}
	return &Diff{d.Document(), d.Worse()}, nil
}

// tracked gathers what a diff and a card need of the study, which is counted under a codebook's names.
func tracked(ctx context.Context, v *views.View, names *codebook.Book) (*track.Study, error) {
	progress.Tell(ctx, "measuring "+v.Name(), 0, 0)
	v = v.Pinned()
	state := *v.State()
	state.Data = corpus.NamedBy(state.Data, names)
	s := &track.Study{Name: v.Name(), Kind: state.Study.Kind, Models: v.Models(), Data: state.Data}
	var err error
	if s.Provenance, err = Provenance(ctx, v); err != nil || state.Audit.Measures == nil {
		return s, err
	}
	s.Measures, err = state.Audit.Measures(state.Scope(ctx))
	s.Measures = slices.DeleteFunc(s.Measures, func(m audit.Measure) bool { return !slices.Contains(s.Models, m.Model) })
	return s, err
}
