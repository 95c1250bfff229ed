package importer_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/testdata/must"
)

// collapsed is a batch of 20 in which all but the last two replies are those of any other batch.
// Its ids follow the format, and there are none if that is "".
func collapsed(batch, idFormat string) string {
	rows := []string{"id,concept,culture,text"}
	for i := range 20 {
		text := []string{"pot", "pot", "river", "lamp", "pot", "wheel"}[i%6]
		if i >= 18 {
			text = fmt.Sprint(batch, i)
		}
		id := ""
		if idFormat != "" {
			id = fmt.Sprintf(idFormat, i)
		}
		rows = append(rows, id+",Time,India,"+text)
	}
	return strings.Join(rows, "\n") + "\n"
}

func TestIDsDecideWhetherABatchIsNew(t *testing.T) {
	const unclear = -1
	type options = engine.ImportOptions
	for name, c := range map[string]struct {
		first, second string
		options       options
		added         int
	}{
		"other ids":             {collapsed("a", "a-%d"), collapsed("b", "b-%d"), options{}, 20},
		"other ids, same texts": {collapsed("a", "a-%d"), collapsed("a", "b-%d"), options{}, 20},
		"the same ids":          {collapsed("a", "a-%d"), collapsed("a", "a-%d"), options{}, 0},
		"some of the same ids": {
			collapsed("a", "a-%d"), strings.ReplaceAll(collapsed("a", "a-%d"), "a-1", "b-1"), options{}, 11,
		},
		"ids dropped":             {collapsed("a", "a-%d"), collapsed("a", ""), options{}, 0},
		"ids added":               {collapsed("a", ""), collapsed("a", "a-%d"), options{}, 0},
		"no ids":                  {collapsed("a", ""), collapsed("b", ""), options{}, unclear},
		"row numbers for ids":     {collapsed("a", "%d"), collapsed("b", "%d"), options{}, unclear},
		"no ids, said to be new":  {collapsed("a", ""), collapsed("b", ""), options{Independent: true}, 20},
		"row numbers, said new":   {collapsed("a", "%d"), collapsed("b", "%d"), options{Independent: true}, 20},
		"no ids, said to overlap": {collapsed("a", ""), collapsed("b", ""), options{OnlyNew: true}, 2},
	} {
		b := enginetest.NewBench(t)
		must.Get(b.ImportText("first.csv", c.first, options{}))
		got, err := b.ImportText("second.csv", c.second, c.options)
		if c.added == unclear {
			if !errors.Is(err, engine.ErrInput) || len(b.Samples(b.ViewOf(""), engine.Query{})) != 20 {
				t.Fatalf("%s: got %v", name, err)
			}
			b.Holds(err.Error(), "18 of its 20", "--independent", "--only-new")
			continue
		}
		b.Check(err)
		again := must.Get(b.ImportText("second.csv", c.second, c.options)).Added +
			must.Get(b.ImportText("first.csv", c.first, options{})).Added
		if size := len(b.Samples(b.ViewOf(""), engine.Query{})); got.Added != c.added || again > 0 || size != 20+c.added {
			t.Errorf("%s: added %d and then %d, which makes %d", name, got.Added, again, size)
		}
	}
}
