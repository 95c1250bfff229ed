package store

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/troposcope/troposcope/testdata/must"
)

// openSound opens a store that must pass its check when the test ends.
func openSound(t testing.TB, path string) *Store {
	s := must.Get(Open(path))
	t.Cleanup(func() {
		must.Do(s.Close())
		again := must.Get(Open(path))
		defer again.Close()
		must.Do(again.Check(context.WithoutCancel(t.Context())))
	})
	return s
}

func newStore(t testing.TB) *Store { return openSound(t, filepath.Join(t.TempDir(), "test.db")) }

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func replyAt(series byte, index int, text string) Reply {
	return Reply{Series: Key{series}, Index: index, ID: IDOf([]byte(text)), Time: noon, Text: text}
}

// everyKind is a batch with records on each bucket.
func everyKind(replies int) *Batch {
	b := &Batch{
		Studies: []Study{{Name: "study", Updated: noon, Spec: []byte(`{}`), Inputs: []byte("inputs"), Notes: []string{"a note"}}},
		Plans: []Plan{{
			Study: (&Study{Spec: []byte(`{}`), Inputs: []byte("inputs")}).Version(),
			Basis: ID{9}, After: []Group{{Series: Key{2}, Count: 1}},
			Groups: []Group{{Facets: []string{"model", "m"}, Series: Key{1}, Count: replies + 1, Auxiliary: true}},
		}},
		Descriptions: []Description{{Key{1}, []byte(`{"model":"m"}`)}},
		Failures:     []Failure{{Series: Key{1}, Index: replies, Time: noon, Error: "timed out"}},
		Marks: []Mark{
			{Series: Key{1}, Reply: IDOf([]byte("reply 0")), Time: noon, Reviewer: "first", Kind: "label", Value: "generic"},
		},
		Blocks: []Block{{Key{1}, "embedder", []Vector{{ID{1}, 1, []float32{.6, .8}}, {ID{2}, 3, []float32{1, 0}}}}},
	}
	for i := range replies {
		r := replyAt(1, i, fmt.Sprint("reply ", i))
		r.Thinking = "hm\x00\xff"
		r.Served = "v1"
		r.Finish = 1
		r.InputTokens = 12
		r.OutputTokens = 930
		r.Probabilities = []float64{.25, .5}
		b.Replies = append(b.Replies, r)
	}
	return b
}

// contents is everything that can be read from a store.
type contents struct {
	Studies []Study
	Plans   []Plan
	Series  map[Key]Series
	Vectors map[Key]map[ID]Vector
	Counts  Counts
}

func readAll(s *Store) (c contents, err error) {
	c.Series, c.Vectors = map[Key]Series{}, map[Key]map[ID]Vector{}
	if c.Studies, err = s.Studies(); err != nil {
		return c, err
	}
	for _, study := range c.Studies {
		planned, err := s.Plans(study.Version())
		c.Plans = append(c.Plans, planned...)
		if err != nil {
			return c, err
		}
	}
	if c.Counts, err = s.Count(); err != nil {
		return c, err
	}
	_, heads, err := s.Changes(0)
	for key := range heads {
		if c.Series[key], err = s.Series(key); err != nil {
			return c, err
		}
		if c.Vectors[key], err = s.Vectors(key, "embedder"); err != nil {
			return c, err
		}
	}
	return c, err
}
