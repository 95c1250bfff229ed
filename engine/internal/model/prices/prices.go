// Package prices holds the providers' list prices, as genai-prices gave them on one day. renew.py renews them.
package prices

import (
	_ "embed"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/troposcope/troposcope/engine/study"
)

// Source credits the list.
const Source = "genai-prices"

//go:embed prices.csv
var listed string

// Listed is a model's prices, in US dollars.
type Listed struct {
	Standard study.Price
	// Flex is zero if the model has no such tier.
	Flex study.Price
	from time.Time
}

type place struct{ host, model string }

type list struct {
	date time.Time
	// prices has each model's prices in order of their first day.
	prices map[place][]Listed
}

// The file is part of the program and is tested, so a fault in it is a bug.
var load = sync.OnceValue(func() list {
	reader := csv.NewReader(strings.NewReader(listed))
	reader.Comment = '#'
	rows := must(reader.ReadAll())
	l := list{prices: map[place][]Listed{}}
	for _, row := range rows {
		at := place{host: row[0], model: row[1]}
		entry := Listed{
			from:     must(time.Parse(time.DateOnly, row[2])),
			Standard: parsePrice(row[3], row[4]),
			Flex:     parsePrice(row[5], row[6]),
		}
		l.prices[at] = append(l.prices[at], entry)
		if l.date.IsZero() || entry.from.Before(l.date) {
			l.date = entry.from
		}
	}
	return l
})

func parsePrice(input, output string) study.Price {
	return study.Price{Input: must(strconv.ParseFloat(input, 64)), Output: must(strconv.ParseFloat(output, 64))}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic("prices.csv: " + err.Error())
	}
	return value
}

// Date is the day that the list was made.
func Date() time.Time { return load().date }

// Stale reports whether the list is half a year old, and so cannot back a budget.
func Stale(now time.Time) bool { return !now.Before(Date().AddDate(0, 6, 0)) }

var releaseDate = regexp.MustCompile(`-20\d\d-?\d\d-?\d\d$`)

// Find returns what a model costs at a provider's own host. A change that was announced before the
// list was made applies from its day. A dated release that is not listed costs what its model does.
func Find(host, model string, now time.Time) (Listed, bool) {
	model = strings.ToLower(strings.TrimPrefix(model, "models/"))
	entries := load().prices[place{host, model}]
	if entries == nil {
		entries = load().prices[place{host, releaseDate.ReplaceAllString(model, "")}]
	}
	if entries == nil {
		return Listed{}, false
	}
	current := entries[0]
	for _, entry := range entries[1:] {
		if !now.Before(entry.from) {
			current = entry
		}
	}
	return current, true
}
