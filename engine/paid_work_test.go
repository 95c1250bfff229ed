package engine_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/testdata/must"
)

var histories = flag.Int("histories", 6, "how many random histories to check; the full check is 200")

// buyer is a store, with all that has been paid for, labelled or imported into it.
type buyer struct {
	*enginetest.Bench
	random   *rand.Rand
	seller   *seller
	study    *study.Study
	labels   map[sample.ID]bool
	imported map[string]bool
}

func newBuyer(t *testing.T, name string, seed uint64) *buyer {
	s := enginetest.PostcardGrid()
	s.Samples = 6
	s.Embedder = "fake:embed"
	s.RemedyCultures = []string{"Brazil"}
	s.Remedies = []string{"avoid"}
	return &buyer{
		Bench: enginetest.NewBench(t), random: rand.New(rand.NewPCG(seed, uint64(len(name)))), seller: newSeller(name, seed),
		study: s, labels: map[sample.ID]bool{}, imported: map[string]bool{},
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// changeStudy changes one key, or none.
func (b *buyer) changeStudy() {
	switch s := b.study; b.random.IntN(11) {
	case 0, 1, 2:
		s.Samples = pick(b.random, 4, 6, 9, 12)
	case 3:
		s.Cultures = pick(b.random, []string{"Japan", "Brazil"}, []string{"Brazil", "Kenya"}, []string{"Japan", "Brazil", "Kenya"})
	case 4:
		s.Remedies = pick(b.random, []string{"list"}, []string{"avoid"}, []string{"avoid", "persona"})
	case 5, 6:
		s.Judge = "fake:judge"
		s.JudgeReads = pick(b.random, nil, []string{study.JudgeLessons})
		if b.random.IntN(3) == 0 {
			s.Judge, s.JudgeReads = "", nil
		}
	case 7:
		s.Round = pick(b.random, "", "2026-01", "2027-01")
	case 8:
		s.MaxTokens = pick(b.random, 0, 500, 900)
	}
}

func (b *buyer) run(failing float64) {
	b.seller.failing = failing
	err := must.Get(b.Start(b.Context(), b.study, buyingFrom(b.seller))).Wait()
	if err != nil && (failing == 0 || !errors.Is(err, run.ErrStopped)) {
		b.Errorf("the run ended with: %v", err)
	}
}

// kill ends a run's process at a random sale. Only replies that it had not reported may be lost.
func (b *buyer) kill() {
	server := httptest.NewServer(b.seller)
	child := exec.Command(os.Args[0], "-test.run=^TestBuyingChild$")
	file := b.File("study.toml", string(must.Get(b.study.TOML())))
	child.Env = append(os.Environ(), "BUYER_STORE="+b.Path(), "BUYER_STUDY="+file, "BUYER_SELLER="+server.URL)
	var said strings.Builder
	child.Stdout = &said
	before := maps.Clone(b.seller.sales)
	left := 1 + b.random.IntN(60)
	b.seller.mu.Lock()
	b.seller.failing = 0
	b.seller.onSale = func() {
		left--
		if left == 0 {
			_ = child.Process.Kill()
		}
	}
	b.Check(child.Start())
	b.seller.mu.Unlock()
	_ = child.Wait() // it was killed, or had less to buy
	server.Close()
	b.seller.onSale = nil

	reported := 0
	for word := range strings.FieldsSeq(said.String()) {
		if n, err := strconv.Atoi(word); err == nil {
			reported = n
		}
	}
	held := b.look().held
	for receipt := range b.seller.sales {
		if _, old := before[receipt]; !old && !held[receipt] {
			b.seller.forget(receipt)
		}
	}
	if kept := len(b.seller.sales) - len(before); kept < reported {
		b.Errorf("the killed run had reported %d replies, and kept %d", reported, kept)
	}
}

func (b *buyer) label() {
	listings := must.Get(b.Studies())
	if len(listings) == 0 {
		return
	}
	view := b.ViewOf(pick(b.random, listings...).Name)
	where := pick(b.random, nil, sample.Where("wording", "avoid"))
	samples := b.Samples(view, engine.Query{Where: where, Status: sample.OK})
	for range min(len(samples), 3) {
		id := pick(b.random, samples...).ID
		b.Mark(view, id, "first", sample.Label, "generic")
		b.labels[id] = true
		if b.random.IntN(3) == 0 {
			b.Mark(view, id, "first", pick(b.random, sample.Exclusion, sample.Correction), "Time is like a bell.")
		}
	}
}

func (b *buyer) importBatch() {
	if len(must.Get(b.Studies())) == 0 {
		return
	}
	rows := []byte("model,concept,culture,text\n")
	for range 3 {
		text := fmt.Sprintf("Time is like a lamp of %s, number %d.", b.seller.name, len(b.imported))
		rows = fmt.Appendf(rows, "other,Time,Japan,%q\n", text)
		b.imported[text] = true
	}
	options := engine.ImportOptions{
		Study: pick(b.random, must.Get(b.Studies())[0].Study, "imported"), Embedder: study.DefaultEmbedder,
	}
	must.Get(b.ImportText("batch.csv", string(rows), options))
}

// merge takes in another store. What both had bought was bought once by each.
func (b *buyer) merge(other *buyer) {
	if len(must.Get(other.Studies())) == 0 {
		return
	}
	must.Get(upkeep.Merge(b.Context(), b.Catalog, other.Path(), false))
	maps.Copy(b.labels, other.labels)
	maps.Copy(b.imported, other.imported)
	maps.Copy(b.seller.sales, other.seller.sales)
	// Of two wordings of avoid one wins, and may lack samples that the other has.
	clear(b.seller.receipts)
	for receipt, sold := range b.seller.sales {
		b.seller.receipts[sold.request] = receipt
	}
}

// inSight is what the versions of a store's studies hold and show.
type inSight struct {
	// held and shown have receipts, and shown the texts of imports too.
	held, shown map[string]bool
	labelled    map[sample.ID]bool
}

func (b *buyer) look() inSight {
	seen := inSight{map[string]bool{}, map[string]bool{}, map[sample.ID]bool{}}
	for _, listing := range must.Get(b.Studies()) {
		state := b.ViewOf(listing.Name).State()
		for key, count := range state.Data.Held() {
			_, series, err := b.SeriesUpTo(key, count)
			b.Check(err)
			for _, reply := range series.Replies {
				seen.held[reply.Thinking] = true
			}
		}
		for _, group := range state.Groups(nil) {
			for _, one := range must.Get(state.Data.Samples(b.Context(), group)) {
				seen.shown[one.Reply.Thinking], seen.shown[one.Reply.Text] = true, true
				seen.labelled[one.ID] = seen.labelled[one.ID] || one.Mark("first", sample.Label).Value != ""
			}
		}
	}
	return seen
}

func (b *buyer) audit() {
	seen := b.look()
	for receipt, sold := range b.seller.sales {
		if !seen.held[receipt] || !sold.judging && !seen.shown[receipt] {
			b.Fatalf("no study has the reply %q to %s", receipt, sold.request)
		}
	}
	for text := range b.imported {
		if !seen.shown[text] {
			b.Fatalf("no study has the import %q", text)
		}
	}
	for id := range b.labels {
		if !seen.labelled[id] {
			b.Fatalf("no study has the label of %s", id)
		}
	}
	if doubles := b.seller.doubles; len(doubles) > 0 {
		b.Fatalf("%d were sold twice, such as %s", len(doubles), doubles[0])
	}
}

func TestNothingPaidForOrLabelledIsLostOrSoldTwice(t *testing.T) {
	const steps = 14
	for seed := range uint64(*histories) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			stores := []*buyer{newBuyer(t, "ours", seed), newBuyer(t, "theirs", seed)}
			random := rand.New(rand.NewPCG(seed, 0))
			for range steps {
				b, other := stores[0], stores[1]
				if random.IntN(4) == 0 {
					b, other = other, b
				}
				step := pick(random, "run", "run", "run", "fail", "fail", "kill", "label", "label", "import", "merge")
				if slices.Contains([]string{"run", "fail", "kill"}, step) {
					b.changeStudy()
				}
				s := b.study
				t.Log(b.seller.name, step, s.Samples, s.Cultures, s.Remedies, s.Judge, s.JudgeReads, s.Round, s.MaxTokens)
				map[string]func(){
					"run": func() { b.run(0) }, "fail": func() { b.run(0.3) }, "kill": b.kill,
					"label": b.label, "import": b.importBatch, "merge": func() { b.merge(other) },
				}[step]()
				b.audit()
			}
		})
	}
}

func TestAJudgeAndAvoidEndWellWhereACultureHasNoEmblem(t *testing.T) {
	b := newBuyer(t, "ours", 1)
	b.study.Judge, b.study.RemedyCultures = "fake:judge", nil
	b.run(0)
	b.run(0)
	b.audit()
	view := b.ViewOf("")
	if tally := must.Get(view.Tally(t.Context(), nil)); tally.OK != tally.Planned || tally.OK != 3*6*4 {
		t.Errorf("the study has %+v", tally)
	}
}

func TestRoundsShareNoReplyOfTheJudge(t *testing.T) {
	b := newBuyer(t, "ours", 1)
	b.study.Judge, b.study.Remedies, b.study.RemedyCultures = "fake:judge", nil, nil
	var held [2]map[string]bool
	for i, round := range []string{"2026-01", "2027-01"} {
		b.study.Round = round
		b.run(0)
		held[i] = map[string]bool{}
		for _, one := range b.Samples(b.ViewOf(""), engine.Query{Where: sample.Where(sample.Model, "fake:judge (judge)")}) {
			held[i][one.Reply.Thinking] = true
		}
	}
	for receipt := range held[1] {
		if held[0][receipt] {
			t.Fatalf("both rounds have the reply to %s", b.seller.sales[receipt].request)
		}
	}
	if len(held[1]) == 0 {
		t.Error("the judge has no replies")
	}
}
