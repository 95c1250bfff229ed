package grid

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

func TestSeventeenEqualVectorsAndThreeApart(t *testing.T) {
	var replies []reply
	for i := range 20 {
		vector := make([]float32, 4)
		vector[max(0, i-16)] = 1
		replies = append(replies, reply{"m", "Death", "India", "a pot", vector})
	}
	f := imported(t, study.Study{}, replies)
	row := f.find(f.table("diversity"))
	if got := fmt.Sprintf("%.4f %.4f", row("diversity").Value, row("vendi").Value); got != "0.2842 1.7995" {
		t.Errorf("diversity and vendi are %s", got)
	}
}

func TestEqualVectorsHaveNoDiversityAndNoFinding(t *testing.T) {
	same := around(around(tilted(1, 0.3), 1)(stats.RNG(1)), 0)
	f := synthetic(t, 3, cellOf(study.DefaultCulture, same), cellOf("U.S.", same).sized(7), cellOf("Japan", same))
	for name, columns := range map[string][]string{
		"defaultism": {"p", "p_up", "p_down"}, "collapse": {"p"}, "differences": {"p"}, "nearest": {"p"},
	} {
		for _, column := range columns {
			if got := f.find(f.table(name))(column); got.Value != 1 {
				t.Errorf("%s of %s is %v, want 1", column, name, got.Number)
			}
		}
	}
	if got := f.find(f.table("diversity"))("diversity"); !got.Defined || got.Value != 0 {
		t.Errorf("diversity is %v", got.Number)
	}
	for _, finding := range f.ranked() {
		if finding.Supported {
			t.Errorf("found: %s", finding.Text)
		}
	}
	f.wantSound()
}

func TestTinyCellsGetADashAndItsReason(t *testing.T) {
	f := synthetic(t, 1, neutral, leaningTo("U.S.", 1, 0.4, 0.4).sized(1), leaningTo("Japan", 2, 0.4, 0.4).sized(2), leaningTo("India", 3, 0.4, 0.4).sized(1))
	delete(f.samples, f.group(f.mainVariant("m"), "C0", "India"))
	diversity := f.table("diversity")
	for _, c := range [][3]string{{"India", "diversity", analysis.NoSamples}, {"U.S.", "diversity", "needs 2 samples, has 1"}, {"Japan", "se", "needs 3 samples, has 2"}} {
		if got := f.find(diversity, "culture", c[0])(c[1]); got.Defined || got.Why != c[2] {
			t.Errorf("%s of %s is %+v, want a dash for %q", c[1], c[0], got.Number, c[2])
		}
	}
	f.wantSound()
}

// requests asks for every pane with every option.
func (f *fixture) requests() (all []figure.Request) {
	for _, pane := range f.Panes() {
		for _, model := range f.models {
			request := figure.Request{Pane: pane.Name, Selection: sample.Where(sample.Model, model, sample.Culture, f.cultures[len(f.cultures)-1])}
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
func (f *fixture) wantSound() {
	f.t.Helper()
	for _, info := range f.Tables() {
		f.table(info.Name)
	}
	for _, request := range slices.Concat(f.requests(), f.illustrations()) {
		drawn := f.figure(request)
		data := drawn.Data()
		if drawn.Empty == "" && drawn.Scatter == nil && len(data) == 0 {
			f.t.Errorf("%v is empty, and does not say why", request)
		}
		for _, d := range data {
			switch {
			case !d.Value.Defined && (d.Value.Why == "" || d.Value.Why == analysis.StillComputing):
				f.t.Fatalf("%v has a dash without a reason: %+v", request, d)
			case d.Value.Defined && f.selects(d.Where) < d.N && drawn.List == nil, strings.Contains(d.Detail, "NaN"):
				f.t.Fatalf("%v has a number that leads to %d samples: %+v", request, f.selects(d.Where), d)
			}
		}
	}
	for _, finding := range f.ranked() {
		complete := finding.Effect.Defined && finding.Low.Defined == finding.High.Defined && finding.N > 0
		if finding.P.Defined && !complete || f.selects(finding.Where) < finding.N && finding.P.Defined || strings.Contains(finding.Text, "NaN") {
			f.t.Fatalf("incomplete: %+v", finding)
		}
		f.figure(finding.Show)
	}
}

func (f *fixture) selects(filter sample.Facets) (n int) {
	for group, samples := range f.samples {
		if group.Facets.Match(filter) {
			n += len(samples)
		}
	}
	return n
}

func TestStudiesOfEveryShapeAreSound(t *testing.T) {
	us, japan := leaningTo("U.S.", 1, 0.2, 0.4), leaningTo("Japan", 2, 0.6, 0.2)
	many := []planted{neutral}
	for i := range 200 {
		many = append(many, leaningTo(fmt.Sprint("culture ", i), 1+i%30, 0.3, 0.4).sized(3+i%3))
	}
	for name, c := range map[string]struct {
		concepts int
		cells    []planted
	}{
		"one cell":                  {1, []planted{japan}},
		"only Default":              {2, []planted{neutral}},
		"one culture":               {2, []planted{neutral, japan}},
		"no Default":                {3, []planted{us, japan}},
		"unequal sizes":             {3, []planted{neutral.sized(4), us.sized(40), japan.sized(3)}},
		"200 cultures":              {1, many},
		"people in some cells":      {3, []planted{neutral, us, japan, japan.by("people").sized(6), leaningTo("Kenya", 3, 0.5, 0.5).by("people")}},
		"models that share no cell": {2, []planted{neutral, us, japan.by("people")}},
	} {
		t.Run(name, func(t *testing.T) { synthetic(t, c.concepts, c.cells...).wantSound() })
	}
	t.Run("missing cells", func(t *testing.T) {
		replies := slices.DeleteFunc(plant(stats.RNG(1), 4, neutral, us, japan), func(r reply) bool {
			return r.Concept == "C0" && r.Culture == study.DefaultCulture || r.Concept == "C1" && r.Culture == "Japan"
		})
		imported(t, study.Study{}, replies).wantSound()
	})
	t.Run("nothing asked yet", func(t *testing.T) {
		f := prepared(t, &study.Study{Models: []string{"a:m", "b:m"}, Embedder: "test:e", Embedders: []string{"test:f"}})
		f.wantSound()
		if all := f.findings(); all != "" {
			t.Error(all)
		}
	})
	t.Run("nothing embedded yet", func(t *testing.T) {
		f := reskinned(t, study.Study{}, 2)
		f.embed = nil
		f.wantSound()
	})
}

func TestTheSameSeedGivesTheSameTablesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var results [2][]*table.Table
	for i, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		f := reskinned(t, study.Study{Seed: 7, Embedders: []string{"test:other"}}, 3)
		infos := f.Tables()
		results[i] = make([]*table.Table, len(infos))
		// The order of asking must not matter either.
		for j := range infos {
			if i == 1 {
				j = len(infos) - 1 - j
			}
			results[i][j] = f.table(infos[j].Name)
		}
	}
	for j, first := range results[0] {
		if !reflect.DeepEqual(first, results[1][j]) {
			t.Errorf("%s differs", first.Name)
		}
	}
}

func TestEveryAnalysisStopsWhenCancelled(t *testing.T) {
	f := reskinned(t, study.Study{Embedders: []string{"test:other"}}, 2)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.Findings(audit.Scope{Ctx: ctx, Data: f})
	failures := map[string]error{"findings": err}
	for _, info := range f.Tables() {
		_, failures[info.Name] = f.Table(audit.Scope{Ctx: ctx, Data: f}, info.Name)
	}
	for _, pane := range f.Panes() {
		_, failures["pane "+pane.Name] = f.Figure(audit.Scope{Ctx: ctx, Data: f}, figure.Request{Pane: pane.Name})
	}
	for name, err := range failures {
		if !errors.Is(err, context.Canceled) && !strings.HasSuffix(name, modelsPane) {
			t.Errorf("%s: %v", name, err)
		}
	}
	f.wantSound()
}

func TestAChangedCellIsAllThatTheOverviewReadsAgain(t *testing.T) {
	f := synthetic(t, 10, neutral, leaningTo("U.S.", 1, 0.2, 0.4), leaningTo("Japan", 2, 0.6, 0.2))
	reads := func() int64 {
		f.reads.Store(0)
		f.figure(figure.Request{Pane: diversityPane})
		f.figure(figure.Request{Pane: defaultismPane})
		return f.reads.Load()
	}
	reads()
	if reads() > 0 {
		t.Error("an unchanged study was read again")
	}
	f.given[f.add(f.group(f.mainVariant("m"), "C3", "Japan"), "one more")] = tilted(2, 0.6)
	if got := reads(); got != 3 {
		t.Errorf("%d reads, want the cell twice and its Default once", got)
	}
}

func TestALivePaneThatIsShortOfTimeSettlesOnTheSameFigure(t *testing.T) {
	f := reskinned(t, study.Study{Embedders: []string{"test:other"}}, 3)
	for _, a := range listAnalyses(f.grid) {
		for _, p := range a.Panes {
			request := figure.Request{Pane: p.Name, Live: true}
			for _, choice := range p.Choices {
				request.Choices = request.Choices.With(choice.Name, choice.Options[0])
			}
			if p.Name == mapPane {
				continue
			}
			f.memory = audit.NewMemory(testMemory)
			var settled *figure.Figure
			for computations := int64(0); settled == nil; computations = 2*computations + 1 {
				drawn := must(live(p)(f.viewFor(computations), request))
				if !drawn.Unsettled {
					settled = drawn
				} else if strings.HasPrefix(drawn.Empty, "No ") {
					t.Errorf("%s says too soon: %s", p.Name, drawn.Empty)
				}
			}
			f.memory, request.Live = audit.NewMemory(testMemory), false
			if whole := f.figure(request); !reflect.DeepEqual(settled.Data(), whole.Data()) {
				t.Errorf("%s settles on another figure", p.Name)
			}
		}
	}
}
