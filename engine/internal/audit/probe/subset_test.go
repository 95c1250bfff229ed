package probe

import (
	"slices"
	"strconv"
	"testing"
)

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

func TestLabelsKeepWhatTellsModelsApart(t *testing.T) {
	models := []string{"local:Owner/Small-360M-Instruct", "local:Owner/Small-135M-Instruct"}
	if got := Label("x", models[0], models); got != "x · Small-360M" {
		t.Errorf("got %q", got)
	}
	twins := []string{"a:big-chat", "b:big-chat"}
	if Label("", twins[0], twins) == Label("", twins[1], twins) {
		t.Error("two providers' models have one tag")
	}
}
