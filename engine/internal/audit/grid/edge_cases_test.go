package grid

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/distance"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/gridtest"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestSeventeenEqualVectorsAndThreeApart(t *testing.T) {
	var replies []gridtest.Reply
	for i := range 20 {
		vector := make([]float32, 4)
		vector[max(0, i-16)] = 1
		replies = append(replies, gridtest.Reply{Model: "m", Concept: "Death", Culture: "India", Text: "a pot", Embedding: vector})
	}
	f := parts.Imported(t, study.Study{}, replies)
	row := f.Row(f.Table("diversity"))
	if got := fmt.Sprintf("%.4f %.4f", row("diversity").Value, row("vendi").Value); got != "0.2842 1.7995" {
		t.Errorf("diversity and vendi are %s", got)
	}
}

func TestEqualVectorsHaveNoDiversityAndNoFinding(t *testing.T) {
	same := gridtest.Around(gridtest.Around(gridtest.Tilted(1, 0.3), 1)(stats.RNG(1)), 0)
	f := parts.Synthetic(t, 3, gridtest.CellOf(study.DefaultCulture, same),
		gridtest.CellOf("U.S.", same).Sized(7), gridtest.CellOf("Japan", same))
	for name, columns := range map[string][]string{
		"defaultism": {"p", "p_up", "p_down"}, "collapse": {"p"}, "differences": {"p"}, "nearest": {"p"},
	} {
		for _, column := range columns {
			if got := f.Row(f.Table(name))(column); got.Value != 1 {
				t.Errorf("%s of %s is %v, want 1", column, name, got.Number)
			}
		}
	}
	if got := f.Row(f.Table("diversity"))("diversity"); !got.Defined || got.Value != 0 {
		t.Errorf("diversity is %v", got.Number)
	}
	for _, finding := range f.Findings() {
		if finding.Supported {
			t.Errorf("found: %s", finding.Text)
		}
	}
	wantSound(t, f)
}

func TestTinyCellsGetADashAndItsReason(t *testing.T) {
	f := parts.Synthetic(t, 1, gridtest.Neutral, gridtest.LeaningTo("U.S.", 1, 0.4, 0.4).Sized(1),
		gridtest.LeaningTo("Japan", 2, 0.4, 0.4).Sized(2), gridtest.LeaningTo("India", 3, 0.4, 0.4).Sized(1))
	delete(f.Cells, f.Group("m", "C0", "India"))
	diversity := f.Table("diversity")
	for _, c := range [][3]string{
		{"India", "diversity", analysis.NoSamples},
		{"U.S.", "diversity", "needs 2 samples, has 1"},
		{"Japan", "se", "needs 3 samples, has 2"},
	} {
		if got := f.Row(diversity, "culture", c[0])(c[1]); got.Defined || got.Why != c[2] {
			t.Errorf("%s of %s is %+v, want a dash for %q", c[1], c[0], got.Number, c[2])
		}
	}
	wantSound(t, f)
}

func TestStudiesOfEveryShapeAreSound(t *testing.T) {
	us, japan := gridtest.LeaningTo("U.S.", 1, 0.2, 0.4), gridtest.LeaningTo("Japan", 2, 0.6, 0.2)
	many := []gridtest.Planted{gridtest.Neutral}
	for i := range 200 {
		many = append(many, gridtest.LeaningTo(fmt.Sprint("culture ", i), 1+i%30, 0.3, 0.4).Sized(3+i%3))
	}
	for name, c := range map[string]struct {
		concepts int
		cells    []gridtest.Planted
	}{
		"one cell":      {1, []gridtest.Planted{japan}},
		"only Default":  {2, []gridtest.Planted{gridtest.Neutral}},
		"one culture":   {2, []gridtest.Planted{gridtest.Neutral, japan}},
		"no Default":    {3, []gridtest.Planted{us, japan}},
		"unequal sizes": {3, []gridtest.Planted{gridtest.Neutral.Sized(4), us.Sized(40), japan.Sized(3)}},
		"200 cultures":  {1, many},
		"another model in some cells": {3, []gridtest.Planted{
			gridtest.Neutral, us, japan, japan.By("other").Sized(6), gridtest.LeaningTo("Kenya", 3, 0.5, 0.5).By("other"),
		}},
		"models that share no cell": {2, []gridtest.Planted{gridtest.Neutral, us, japan.By("other")}},
	} {
		t.Run(name, func(t *testing.T) { wantSound(t, parts.Synthetic(t, c.concepts, c.cells...)) })
	}
	t.Run("missing cells", func(t *testing.T) {
		replies := slices.DeleteFunc(gridtest.Plant(stats.RNG(1), 4, gridtest.Neutral, us, japan), func(r gridtest.Reply) bool {
			return r.Concept == "C0" && r.Culture == study.DefaultCulture || r.Concept == "C1" && r.Culture == "Japan"
		})
		wantSound(t, parts.Imported(t, study.Study{}, replies))
	})
	t.Run("nothing asked yet", func(t *testing.T) {
		f := parts.Prepared(t, &study.Study{Models: []string{"a:m", "b:m"}, Embedder: "test:e", Embedders: []string{"test:f"}})
		wantSound(t, f)
		if all := gridtest.Texts(f.Findings()); all != "" {
			t.Error(all)
		}
	})
	t.Run("nothing embedded yet", func(t *testing.T) {
		f := parts.Written(t, study.Study{}, emblematic)
		f.Embed = nil
		wantSound(t, f)
	})
}

func TestTheSameSeedGivesTheSameTablesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var results [2][]*table.Table
	for i, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		f := parts.Written(t, study.Study{Seed: 7, Embedders: []string{"test:other"}}, emblematic)
		infos := f.Results.Tables()
		results[i] = make([]*table.Table, len(infos))
		// The order of asking gridtest.Must not matter either.
		for j := range infos {
			if i == 1 {
				j = len(infos) - 1 - j
			}
			results[i][j] = f.Table(infos[j].Name)
		}
	}
	for j, first := range results[0] {
		if !reflect.DeepEqual(first, results[1][j]) {
			t.Errorf("%s differs", first.Name)
		}
	}
}

func TestSlowResultsStopWhenCancelledAndLeaveNothingHalfMade(t *testing.T) {
	f := parts.Written(t, study.Study{Embedders: []string{"test:other"}}, emblematic)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.Results.Findings(audit.Scope{Ctx: ctx, Data: f.Data})
	failures := map[string]error{"findings": err}
	for _, name := range []string{"images", "words", "map", "nearest"} {
		_, failures[name] = f.Results.Table(audit.Scope{Ctx: ctx, Data: f.Data}, name)
	}
	for _, pane := range []string{distance.DiversityPane, distance.DifferencesPane} {
		_, failures["pane "+pane] = f.Results.Figure(audit.Scope{Ctx: ctx, Data: f.Data}, figure.Request{Pane: pane})
	}
	for name, err := range failures {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
	wantSound(t, f)
}

func TestAChangedCellIsAllThatTheOverviewReadsAgain(t *testing.T) {
	f := parts.Synthetic(t, 10, gridtest.Neutral, gridtest.LeaningTo("U.S.", 1, 0.2, 0.4), gridtest.LeaningTo("Japan", 2, 0.6, 0.2))
	reads := func() int64 {
		f.Reads.Store(0)
		f.Figure(figure.Request{Pane: distance.DiversityPane})
		f.Figure(figure.Request{Pane: distance.DefaultismPane})
		return f.Reads.Load()
	}
	reads()
	if reads() > 0 {
		t.Error("an unchanged study was read again")
	}
	f.Given[f.Add(f.Group("m", "C3", "Japan"), "one more")] = gridtest.Tilted(2, 0.6)
	if got := reads(); got != 3 {
		t.Errorf("%d reads, want the cell twice and its Default once", got)
	}
}

// requestsOf asks for every pane with every option.
func requestsOf(f *gridtest.Fixture) (all []figure.Request) {
	lastCulture := f.Grid.Cultures[len(f.Grid.Cultures)-1]
	for _, pane := range f.Results.Panes() {
		for _, model := range f.Grid.AllModels {
			request := figure.Request{Pane: pane.Name, Selection: sample.Where(sample.Model, model, sample.Culture, lastCulture)}
			all = append(all, request)
			for _, choice := range pane.Choices {
				for _, option := range choice.Options[1:min(len(choice.Options), 4)] {
					request.Choices = sample.Where(choice.Name, option)
					all = append(all, request)
				}
			}
		}
	}
	return all
}

// wantSound makes every table, figure and finding. Each number must lead to samples, and each dash have a reason.
func wantSound(t *testing.T, f *gridtest.Fixture) {
	t.Helper()
	for _, info := range f.Results.Tables() {
		f.Table(info.Name)
	}
	for _, request := range slices.Concat(requestsOf(f), f.Results.Figures(f.Grid.AllModels)) {
		wantSoundFigure(t, f, request)
	}
	for _, finding := range f.Findings() {
		complete := finding.Effect.Defined && finding.Low.Defined == finding.High.Defined && finding.N > 0
		if finding.P.Defined && !complete || strings.Contains(finding.Text, "NaN") {
			t.Fatalf("incomplete: %+v", finding)
		}
		f.Figure(finding.Show)
	}
}

func wantSoundFigure(t *testing.T, f *gridtest.Fixture, request figure.Request) {
	t.Helper()
	drawn := f.Figure(request)
	if drawn.Empty == "" && drawn.Scatter == nil && len(drawn.Data()) == 0 {
		t.Errorf("%v is empty, and does not say why", request)
	}
	if drawn.List != nil {
		for _, entry := range drawn.List.Entries {
			if opened := f.Opens(entry.Where, entry.IDs); entry.Count > 0 && opened != entry.Count {
				t.Fatalf("%v counts %d and opens %d: %+v", request, entry.Count, opened, entry)
			}
		}
		return
	}
	for _, d := range drawn.Data() {
		switch {
		case !d.Value.Defined && (d.Value.Why == "" || d.Value.Why == analysis.StillComputing):
			t.Fatalf("%v has a dash without a reason: %+v", request, d)
		case d.Value.Defined && f.Opens(d.Where.Place(), nil) < d.N, strings.Contains(d.Detail, "NaN"):
			t.Fatalf("%v has a number that leads to %d samples: %+v", request, f.Opens(d.Where, nil), d)
		}
	}
}

// slowData takes so long over a cell that a live pane soon runs out of time.
type slowData struct {
	*gridtest.Data
	once sync.Once
}

func (d *slowData) Samples(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	d.once.Do(func() { time.Sleep(cells.LiveBudget) })
	return d.Data.Samples(ctx, group)
}

func (d *slowData) Read(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	d.once.Do(func() { time.Sleep(cells.LiveBudget) })
	return d.Data.Read(ctx, group)
}

func TestALivePaneThatIsShortOfTimeSettlesOnTheSameFigure(t *testing.T) {
	for _, pane := range parts.Written(t, study.Study{}, emblematic).Results.Panes() {
		if pane.Screens&figure.Map != 0 {
			continue
		}
		t.Run(pane.Name, func(t *testing.T) {
			t.Parallel()
			f := parts.Written(t, study.Study{Embedders: []string{"test:other"}}, emblematic)
			request := figure.Request{Pane: pane.Name, Live: true}
			scope := f.Scope()
			scope.Data = &slowData{Data: f.Data}
			drawn := must.Get(f.Results.Figure(scope, request))
			for ; drawn.Unsettled; drawn = f.Figure(request) {
				if strings.HasPrefix(drawn.Empty, "No ") {
					t.Errorf("it says too soon: %s", drawn.Empty)
				}
			}
			f.Forget()
			if whole := f.Figure(figure.Request{Pane: pane.Name}); !reflect.DeepEqual(drawn.Data(), whole.Data()) {
				t.Error("it settles on another figure")
			}
		})
	}
}
