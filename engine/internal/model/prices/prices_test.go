package prices

import (
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/study"
)

func TestEachPriceAppliesFromItsDayAndOnlyAtItsHost(t *testing.T) {
	for at, entries := range load().prices {
		for _, want := range entries {
			if got, ok := Find(at.host, at.model, want.from); !ok || got != want {
				t.Errorf("%v on %v: got %+v, want %+v", at, want.from, got, want)
			}
			if want.Standard.Input <= 0 || want.Flex.Input > want.Standard.Input || want.Flex.Output > want.Standard.Output {
				t.Errorf("%v costs %+v", at, want)
			}
		}
		if _, ok := Find("proxy.example", at.model, Date()); ok {
			t.Errorf("%s has a price at another host", at.model)
		}
	}
}

func TestAnAnnouncedRiseWaitsForItsDay(t *testing.T) {
	at := place{"host.example", "model"}
	rise := Date().AddDate(0, 1, 0)
	load().prices[at] = []Listed{{from: Date(), Standard: study.Price{Input: 1}}, {from: rise, Standard: study.Price{Input: 2}}}
	defer delete(load().prices, at)
	for _, name := range []string{"model", "models/Model", "model-2026-03-17", "model-20260317"} {
		before, _ := Find(at.host, name, rise.Add(-time.Second))
		after, _ := Find(at.host, name, rise)
		if before.Standard.Input != 1 || after.Standard.Input != 2 {
			t.Errorf("%s costs %v and then %v", name, before.Standard, after.Standard)
		}
	}
	if _, ok := Find(at.host, "model-pro", rise); ok {
		t.Error("a model with a longer name took the price")
	}
}

func TestTheListGoesStaleInHalfAYear(t *testing.T) {
	if Stale(Date().AddDate(0, 6, -1)) || !Stale(Date().AddDate(0, 6, 0)) {
		t.Error("the list does not go stale after six months to the day")
	}
}
