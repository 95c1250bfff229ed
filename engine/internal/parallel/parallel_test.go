package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
)

func TestBlocksCoverEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 7, 8, 1000} {
		visits := make([]int, n)
		err := Blocks(t.Context(), n, 7, func(start, end int) {
			for i := start; i < end; i++ {
				visits[i]++
			}
		})
		if err != nil || !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Errorf("n = %d: %v, %v", n, visits, err)
		}
	}
}

func TestMapKeepsOrderAndReportsTheEarliestFailure(t *testing.T) {
	double := func(x int) (int, error) {
		if x < 0 {
			return 0, fmt.Errorf("negative: %d", x)
		}
		return 2 * x, nil
	}
	if got, err := Map(t.Context(), []int{3, 1, 2}, double); err != nil || !slices.Equal(got, []int{6, 2, 4}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := Map(t.Context(), []int{1, -2, -3, -4}, double); err == nil || err.Error() != "negative: -2" {
		t.Errorf("got %v", err)
	}
}

func TestCancellingEndsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := For(ctx, 1<<30, func(int) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
