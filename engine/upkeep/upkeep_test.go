package upkeep_test

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/exporter"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

// changedEmbedder changes each of the fake embedder's vectors.
type changedEmbedder func([]float32) []float32

func (change changedEmbedder) Embed(ctx context.Context, texts []string) ([]provider.Embedding, error) {
	embeddings, err := fakemodel.Embedder{}.Embed(ctx, texts)
	for i := range embeddings {
		embeddings[i].Vector = change(embeddings[i].Vector)
	}
	return embeddings, err
}

func TestVectorsOfTwoModelsUnderOneNameNeverMeet(t *testing.T) {
	for name, embedder := range map[string]changedEmbedder{
		"longer": func(v []float32) []float32 { return append(v, 0) },
		"the same width": func(v []float32) []float32 {
			slices.Reverse(v)
			return v
		},
	} {
		ours := enginetest.NewBench(t)
		theirs := enginetest.NewBench(t)
		dir := filepath.Join(t.TempDir(), "export")
		before := ours.CSV(ours.Run(enginetest.SmallGrid(), enginetest.AnyAnswer), "diversity")
		s := enginetest.SmallGrid()
		s.Name = "theirs"
		s.Models = []string{"fake:chat"}
		s.Embedder = "fake:embed"
		s.Concepts = []string{"Love"}
		ours.Check(must.Get(theirs.Start(t.Context(), s, engine.RunOptions{
			Generators: map[string]provider.Generator{
				"fake:chat": fakemodel.Func(enginetest.AnyAnswer),
			}, Embedders: map[string]provider.Embedder{"fake:embed": embedder},
		})).Wait())
		ours.Check(exporter.Study(t.Context(), theirs.ViewOf(""), dir))
		_, merging := upkeep.Merge(t.Context(), ours.Catalog, theirs.Path(), false)
		_, restoring := importer.Restore(t.Context(), ours.Catalog, dir, "")
		for _, err := range []error{merging, restoring} {
			if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), "--skip-vectors") ||
				len(must.Get(ours.Studies())) != 1 {
				t.Fatalf("%s: got %v", name, err)
			}
		}
		must.Get(upkeep.Merge(t.Context(), ours.Catalog, theirs.Path(), true))
		ours.Check(ours.Rerun(ours.ViewOf("theirs").Study(), enginetest.NoModel(t)))
		fresh := enginetest.NewBench(t)
		if ours.CSV(ours.ViewOf("small"), "diversity") != before ||
			ours.CSV(ours.ViewOf("theirs"), "diversity") != fresh.CSV(fresh.Run(s, enginetest.AnyAnswer), "diversity") {
			t.Errorf("%s: the other model's vectors came in", name)
		}
	}
}

var flips = flag.Int("flips", 21, "how many bits to flip in each kept store; the full check is 1100")

// readings gives tables of each study that, between them, rest on every kind of record.
func readings(ctx context.Context, e *engine.Engine) (map[string]string, []*study.Study, error) {
	listings, err := e.Studies()
	tables, studies := map[string]string{}, []*study.Study{}
	for _, listing := range listings {
		view, err := e.View(ctx, listing.Name)
		if err != nil {
			return nil, nil, err
		}
		studies = append(studies, view.Study())
		for _, info := range view.Tables() {
			if !slices.Contains([]string{
				"samples", "labels", "diversity", "translation", "values", "anchoring", "meaning",
			}, info.Name) {
				continue
			}
			t, err := view.Table(ctx, info.Name)
			if err != nil {
				return nil, nil, err
			}
			var text strings.Builder
			tables[listing.Name+"/"+info.Name] = must.Get(&text, report.WriteTable(&text, t, report.CSV)).String()
		}
	}
	return tables, studies, err
}

// purchases runs studies again, and counts the replies and vectors that they ask for.
func purchases(
	ctx context.Context, e *engine.Engine, studies []*study.Study, embedders map[string]provider.Embedder,
) (n int64, err error) {
	var bought atomic.Int64
	for i := 0; i < len(studies) && err == nil; i++ {
		err = enginetest.RerunWith(ctx, e, studies[i], func(string, int) string {
			bought.Add(1)
			return "1"
		}, embedders)
	}
	for _, embedder := range embedders {
		bought.Add(embedder.(*enginetest.StoredEmbedder).Asked.Swap(0))
	}
	return bought.Load(), err
}

func TestAFlippedBitGivesTheSameTablesOrDamagedAndBuysNothing(t *testing.T) {
	const pageSize = 4096
	for _, name := range []string{"v1-translated", "v2"} {
		sound := enginetest.KeptStore(t, name)
		file := must.Get(os.ReadFile(sound.Path()))
		want, studies, err := readings(t.Context(), sound.Engine)
		// Today's code may want vectors that the kept store lacks, such as a sentinel's.
		embedders := enginetest.StoredEmbedders(sound)
		usual := must.Get(purchases(t.Context(), must.Get(sound.Engine, err), studies, embedders))
		random, damaged := rand.New(rand.NewPCG(1, 2)), 0
		for i := range *flips {
			// Two in three fall on a page's header or its table of records.
			at := random.IntN(len(file)/pageSize)*pageSize + random.IntN([]int{pageSize, 16, 160}[i%3])
			bit := byte(1) << random.IntN(8)
			file[at] ^= bit
			path := sound.File("flipped.db", string(file))
			file[at] ^= bit
			var got map[string]string
			var bought int64
			var running error
			e, err := engine.Open(path)
			if err == nil {
				got, _, err = readings(t.Context(), e)
				bought, running = purchases(t.Context(), e, studies, embedders)
				sound.Check(e.Close())
			}
			switch isDamaged := errors.Is(err, store.ErrDamaged); {
			case bought > usual, running != nil && !errors.Is(running, store.ErrDamaged):
				t.Errorf("%s, byte %d ^ %d: a run bought %d, and ended with %v", name, at, bit, bought-usual, running)
			case isDamaged:
				damaged++
			case err != nil || !cmp.Equal(want, got):
				t.Errorf("%s, byte %d ^ %d: other tables, with the error %v", name, at, bit, err)
			}
		}
		t.Logf("%s: %d of %d flips are damage, and the rest change nothing", name, damaged, *flips)
	}
}
