package store

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/testdata/must"
)

// clashing draws records from so few values that stores often hold the same key.
func clashing(random *rand.Rand) *Batch {
	var b Batch
	for range 12 {
		key := Key{byte(random.IntN(2))}
		index := random.IntN(6)
		word := fmt.Sprint(random.IntN(3))
		when := noon.Add(time.Duration(random.IntN(3)))
		switch random.IntN(5) {
		case 0:
			b.Replies = append(b.Replies, Reply{Series: key, Index: index, ID: IDOf([]byte(word)), Time: when, Text: word})
		case 1:
			b.Failures = append(b.Failures, Failure{key, index, when, word})
		case 2:
			b.Marks = append(b.Marks, Mark{Series: key, Time: when, Reviewer: word})
		case 3:
			b.Blocks = append(b.Blocks, Block{key, "embedder", []Vector{{ID{byte(index / 3)}, 1, []float32{random.Float32()}}}})
		default:
			b.Studies = append(b.Studies, Study{Name: "study", Updated: when, Spec: []byte(word)})
		}
	}
	return &b
}

func TestMergeIsTheSameInAnyOrderAndTwice(t *testing.T) {
	scratch := func() *Store {
		s := must.Get(OpenTemporary("scratch"))
		t.Cleanup(func() { must.Do(s.Close()) })
		return s
	}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		parts := []*Store{scratch(), scratch(), scratch()}
		for _, part := range parts {
			must.Do(part.Commit(clashing(random)))
		}
		merged := func(order []int) contents {
			s := scratch()
			for _, i := range order {
				must.Do(s.Merge(t.Context(), parts[i]))
			}
			return must.Get(readAll(s))
		}
		if diff := cmp.Diff(merged([]int{0, 1, 2}), merged(append(random.Perm(3), random.Perm(3)...))); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

func TestMergeKeepsIndependentReplies(t *testing.T) {
	ours, theirs := newStore(t), newStore(t)
	twin := replyAt(1, 0, "the same words")
	must.Do(ours.Commit(&Batch{Replies: []Reply{twin}}))
	twin.ID = ID{7}
	must.Do(theirs.Commit(&Batch{Replies: []Reply{twin}}))
	must.Do(ours.Merge(t.Context(), theirs))
	if got := must.Get(ours.Series(Key{1})).Replies; len(got) != 2 {
		t.Errorf("the merge holds %v", got)
	}
}
