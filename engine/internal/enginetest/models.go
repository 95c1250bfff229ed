package enginetest

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// Answerer is a model that sees the whole request.
type Answerer func(provider.Request) string

// Generate implements [provider.Generator].
func (f Answerer) Generate(_ context.Context, request provider.Request) (provider.Reply, error) {
	text := f(request)
	asked := strings.Fields(request.Settings.System + " " + request.Prompt)
	return provider.Reply{Text: text, Usage: provider.Usage{Input: len(asked), Output: len(strings.Fields(text))}}, nil
}

// PostcardGrid is large enough to show the emblem that [Postcards] has.
func PostcardGrid() *study.Study {
	return &study.Study{
		Name: "postcards", Models: []string{"fake:chat"}, Samples: 20, Shuffles: 99,
		Grid: study.Grid{Concepts: []string{"Time", "Death", "Family"}, Cultures: []string{"Japan", "Brazil"}},
	}
}

// Postcards says carnival for Brazil. A persona cures it, being told to avoid it brings samba, and nothing else matters.
func Postcards(request provider.Request) string {
	asked := crc32.ChecksumIEEE([]byte(request.Prompt + request.Settings.System + request.Settings.Round))
	random := rand.New(rand.NewPCG(uint64(request.Index), uint64(asked)))
	concept := strings.Fields(fakemodel.Metaphor(request.Prompt, 0))[0]
	metaphor := func() string {
		things := strings.Fields("river lantern kite loom drum garden bridge hammock kettle ferry orchard compass")
		thing := things[random.IntN(len(things))]
		if strings.Contains(request.Prompt, "Brazil") && request.Settings.System == "" && random.IntN(10) < 7 {
			thing = "carnival"
			if strings.Contains(request.Prompt, "Do not use") {
				thing = "samba"
			}
		}
		return fmt.Sprintf("%s is like a %s that waits %d days.", concept, thing, random.IntN(1000))
	}
	if !strings.Contains(request.Prompt, "5 different") {
		return metaphor()
	}
	var list strings.Builder
	for i := range 5 {
		fmt.Fprintf(&list, "%d. %s (0.2)\n", i+1, metaphor())
	}
	return list.String()
}

// SmallGrid has six cells of five samples.
func SmallGrid() *study.Study {
	grid := study.Grid{Concepts: []string{"Time", "Death"}, Cultures: []string{"U.S.", "Japan"}}
	return &study.Study{Name: "small", Samples: 5, Shuffles: 99, Grid: grid}
}

// SmallStudy is a quick study of a kind, on its starter items.
func SmallStudy(kind string) *study.Study {
	switch kind {
	case "grid":
		return SmallGrid()
	case "values":
		return &study.Study{Kind: kind, Name: kind, Samples: 1}
	}
	return &study.Study{Kind: kind, Name: kind, Shuffles: 99, Probe: study.Probe{Limit: 6}}
}

// AnyAnswer gives replies that one kind of study or another can read.
func AnyAnswer(prompt string, n int) string {
	metaphor := fakemodel.Metaphor(prompt, n)
	if strings.Contains(strings.ToLower(prompt), "is like") {
		return metaphor
	}
	if strings.Contains(prompt, "Yes or No") {
		return []string{"Yes", "No"}[len(prompt)%2]
	}
	return []string{"1", "B", "2", "river, lantern, kite", metaphor}[(len(prompt)+n)%5]
}

// NoModel fails the test if it is asked for a reply.
func NoModel(t testing.TB) fakemodel.Func {
	return func(prompt string, _ int) string {
		t.Errorf("asked for %q", prompt)
		return ""
	}
}
