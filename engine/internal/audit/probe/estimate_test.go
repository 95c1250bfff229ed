package probe

import (
	"math"
	"slices"
	"strconv"
	"testing"
)

func TestPairedIsMcNemarWithAgrestiAndMinsInterval(t *testing.T) {
	// 12 items up and 3 down of 50: the interval is 9/52 ± 1.96 √(16 − 81/52) / 52, and p is 2 × 576 / 2¹⁵.
	got, p := Paired(slices.Concat(slices.Repeat([]float64{1}, 12), slices.Repeat([]float64{-1}, 3), make([]float64, 35)))
	for i, pair := range [][2]float64{{got.Value.Value, 0.18}, {got.Low.Value, 0.02983}, {got.High.Value, 0.31632}, {p.Value, 0.03516}} {
		if math.Abs(pair[0]-pair[1]) > 1e-4 {
			t.Errorf("number %d is %v, want %v", i, pair[0], pair[1])
		}
	}
}

func TestNoItemsGiveNoNumber(t *testing.T) {
	paired, p := Paired(nil)
	if Share(nil).Value.Defined || Share(nil).Low.Defined || Mean(nil, 0, 1).Value.Defined || paired.Value.Defined || p.Defined {
		t.Error("a number came of no items")
	}
	if alike := Mean([]float64{1, 1}, 0, 1); alike.Value.Value != 1 || alike.Low.Defined {
		t.Errorf("two equal values give %+v", alike)
	}
}

func TestSubsetsAreSeededAndNested(t *testing.T) {
	items := make([]string, 100)
	for i := range items {
		items[i] = strconv.Itoa(i)
	}
	take := func(limit int, seed uint64) []string {
		return Subset(items, limit, seed, func(item *string) (string, int) { return *item, 0 })
	}
	few, more := take(10, 1), take(30, 1)
	if len(few) != 10 || slices.ContainsFunc(few, func(item string) bool { return !slices.Contains(more, item) }) {
		t.Errorf("%v is not within %v", few, more)
	}
	if !slices.Equal(few, take(10, 1)) || slices.Equal(few, take(10, 2)) || slices.Equal(few, items[:10]) {
		t.Error("the subset does not follow the seed")
	}
}

func TestTagsKeepWhatTellsModelsApart(t *testing.T) {
	models := []string{"local:Owner/Small-360M-Instruct", "local:Owner/Small-135M-Instruct"}
	if got := Tag(models[0], models); got != "Small-360M" {
		t.Errorf("got %q", got)
	}
	twins := []string{"a:big-chat", "b:big-chat"}
	if Tag(twins[0], twins) == Tag(twins[1], twins) {
		t.Error("two providers' models have one tag")
	}
}
