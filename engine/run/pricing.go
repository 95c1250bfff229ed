package run

import (
	"fmt"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/model/prices"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// pricing is what a model's tokens cost.
type pricing struct {
	// known is set if the model has a price, and listed if that is from the built-in list.
	known, listed bool
	standard      study.Price
	// flex is the listed price of the flex tier, whether or not the study uses it. It is zero if there is none.
	flex study.Price
}

// priceOf prefers the study's own price, which holds in whatever tier the study uses.
func (p *Plan) priceOf(m *Model) pricing {
	name, _ := study.SplitEmbedder(m.Name)
	if own, ok := p.study.Prices[name]; ok || study.BuiltIn(name) {
		return pricing{known: true, standard: own}
	}
	if !m.hosted() {
		return pricing{}
	}
	listed, ok := m.Route.ListedPrice(p.now)
	return pricing{known: ok, listed: ok, standard: listed.Standard, flex: listed.Flex}
}

// Priced reports whether the model's cost is known.
func (m *Model) Priced() bool { return m.pricing.known }

// flexPrice is the price of the flex tier if the model is asked in it, and otherwise zero.
func (m *Model) flexPrice() study.Price {
	if m.hosted() && m.Route.Flex {
		return m.pricing.flex
	}
	return study.Price{}
}

// expectedCost is the cost of some tokens, if the server uses the tier that it is asked to.
func (m *Model) expectedCost(usage provider.Usage) table.Number {
	if flex := m.flexPrice(); flex != (study.Price{}) {
		return m.cost(dispatch.Cost(flex, usage))
	}
	return m.cost(dispatch.Cost(m.pricing.standard, usage))
}

// cost is that amount, or undefined if the model has no price.
func (m *Model) cost(amount float64) table.Number {
	if !m.pricing.known {
		return table.Undefined("no price is known for " + m.Name)
	}
	return table.Num(amount)
}

func addCosts(a, b table.Number) table.Number {
	switch {
	case !a.Defined:
		return a
	case !b.Defined:
		return b
	}
	return table.Num(a.Value + b.Value)
}

// checkBudget reports why a model's price cannot back the run's budget, if it has one.
func (p *Plan) checkBudget(m *Model) error {
	name, _ := study.SplitEmbedder(m.Name)
	howToPrice := fmt.Sprintf("add [prices.%q] to the study file, with input and output for a million tokens", name)
	switch {
	case p.options.Budget == 0:
		return nil
	case !m.pricing.known:
		return fault.Input("a budget needs the price of %s: %s", name, howToPrice)
	case m.pricing.listed && prices.Stale(p.now):
		return fault.Input("the listed price of %s is from %s, too old to back a budget: update Troposcope, or %s",
			name, formatDay(prices.Date()), howToPrice)
	}
	return nil
}

// priceNotes say where the prices come from, and what a budget does to a reply.
func (p *Plan) priceNotes() (notes []string) {
	var listed, own, billsOutput bool
	for _, m := range p.models() {
		if m.wanted {
			listed = listed || m.pricing.listed
			own = own || !m.pricing.listed && m.pricing.standard != study.Price{}
			billsOutput = billsOutput || m.pricing.standard.Output > 0
		}
	}
	if listed {
		notes = append(notes, listedPricesNote(own, p.now))
	}
	for _, m := range p.generators {
		if price := m.pricing.standard; !m.pricing.listed && price.Input > 0 && price.Output == 0 {
			notes = append(notes, fmt.Sprintf("[prices.%q] gives no output price, so the cost counts only the prompts", m.Name))
		}
		if m.pricing.listed && m.Route.Flex && m.pricing.flex == (study.Price{}) {
			notes = append(notes, "the list has no flex price for "+m.Name+", so its standard price is counted")
		}
	}
	if p.options.Budget > 0 && p.study.MaxTokens == 0 && billsOutput {
		notes = append(notes, fmt.Sprintf("with a budget and no max_tokens, a reply may have up to %d tokens", dispatch.BudgetLimit))
	}
	return notes
}

func listedPricesNote(besideOwn bool, now time.Time) string {
	note := fmt.Sprintf("prices are in US dollars, as %s listed them on %s", prices.Source, formatDay(prices.Date()))
	if prices.Stale(now) {
		note += ", and may well have changed since"
	}
	if besideOwn {
		note += "; the study's own are added to them, so give those in dollars too"
	}
	return note
}

// flexNotes say what the flex tier would save on each endpoint that does not use it. The estimates are the generators'.
func (p *Plan) flexNotes(estimates []ModelEstimate) (notes []string) {
	var endpoints []string
	savings := map[string]float64{}
	for i, m := range p.generators {
		if m.pricing.flex == (study.Price{}) || m.Route.Flex || !m.Route.Protocol.Flex || estimates[i].Lacking == 0 {
			continue
		}
		if !slices.Contains(endpoints, m.Route.Endpoint) {
			endpoints = append(endpoints, m.Route.Endpoint)
		}
		usage := estimates[i].Usage
		savings[m.Route.Endpoint] += dispatch.Cost(m.pricing.standard, usage) - dispatch.Cost(m.pricing.flex, usage)
	}
	for _, endpoint := range endpoints {
		notes = append(notes, fmt.Sprintf(`tier = "flex" under [endpoints.%s] would save about %s, and each reply may wait some minutes`,
			endpoint, table.Num(savings[endpoint]).Money()))
	}
	return notes
}

func formatDay(day time.Time) string { return day.Format("2 January 2006") }
