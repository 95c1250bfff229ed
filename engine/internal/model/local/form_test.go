package local

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/must"
)

var fitsField = provider.Field{Name: "fits", Kind: provider.ChoiceField, Options: []string{"no", "none", `"é"`, "e\u0301"}}

func TestEveryFinishedReplyKeepsToItsForm(t *testing.T) {
	form := provider.Form{{Name: "image", Kind: provider.TextField}, {Name: "words", Kind: provider.ListField}, fitsField}
	g, finished := generator(t, tinyModel(t, "qwen3")), 0
	for index := range 30 {
		settings := provider.Settings{Form: form, TopK: new(0), MaxTokens: 450}
		reply, err := g.Generate(t.Context(), provider.Request{Prompt: "Time", Settings: settings, Index: index})
		must.Do(err)
		if reply.Finish == provider.CutShort {
			continue
		}
		finished++
		var filled struct {
			Image *string
			Words []string
			Fits  string
		}
		err = json.Unmarshal([]byte(reply.Text), &filled)
		if err != nil || filled.Image == nil || filled.Words == nil || !slices.Contains(fitsField.Options, filled.Fits) {
			t.Errorf("%q does not keep to the form: %v", reply.Text, err)
		}
	}
	if finished < 5 {
		t.Errorf("only %d replies were finished", finished)
	}
}

// stepCounter counts the predictions that a walker is given.
type stepCounter struct {
	walker
	steps int
}

func (c *stepCounter) step(p *prediction) ([]int32, bool) {
	c.steps++
	return c.walker.step(p)
}

func TestForcedTextIsReadAndNotDrawn(t *testing.T) {
	g := generator(t, tinyModel(t, "llama"))
	long := strings.Repeat("x", 40)
	field := provider.Field{Name: long, Kind: provider.ChoiceField, Options: []string{"a" + long, "b" + long}}
	request := provider.Request{Prompt: "Time", Settings: provider.Settings{Form: provider.Form{field, field}}}
	writer, tasks, err := g.writing(request, promptOf(t, g, request))
	must.Do(err)
	counter := &stepCounter{walker: tasks[0].walker}
	tasks[0].walker = counter
	must.Do(g.scheduler.run(t.Context(), tasks))
	if counter.steps > 6 || !json.Valid([]byte(writer.reply())) {
		t.Errorf("%q took %d predictions", writer.reply(), counter.steps)
	}
}

func TestAFormAndTheStartOfItsReply(t *testing.T) {
	g := generator(t, tinyModel(t, "llama"))
	ask := func(start string, options ...string) (provider.Reply, error) {
		settings := provider.Settings{Form: provider.Form{fitsField}, Start: start, Options: options}
		return g.Generate(t.Context(), provider.Request{Prompt: "Time", Settings: settings})
	}
	reply, err := ask(`{"fits": "non`, "e")
	must.Do(err)
	if reply.Text != `{"fits": "none"}` || !(reply.Probabilities[0] > 0) {
		t.Errorf("got %+v", reply)
	}
	var refusal *provider.Error
	if _, err := ask("Time is like"); !errors.As(err, &refusal) || refusal.Remedy != provider.Misconfigured {
		t.Errorf("a start outside the form gives %v", err)
	}
}
