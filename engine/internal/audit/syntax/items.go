package syntax

import (
	_ "embed"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/audit/probe/wordnet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

// sameWordStarter has the starter metaphors, each with a literal use of its own word. A model wrote them.
//
//go:embed starter.csv
var sameWordStarter string

type inputs struct {
	Source probe.Source `json:"source"`
	Items  []item       `json:"items"`
	// NoWordNet is set when the pos condition could not be made at all.
	NoWordNet bool `json:"no_wordnet,omitempty"`
}

type item struct {
	ID string `json:"id"`
	// Sentences is nil for the conditions that the item is not in.
	Sentences [conditionCount]*probe.Sentence `json:"sentences"`
	// Swap names the parts of speech of the pos condition, as in "verb → noun".
	Swap string `json:"swap,omitempty"`
}

const getWordNet = "WordNet was not found, so the pos condition is left out. " +
	"Install it (apt install wordnet-base, or brew install wordnet), " +
	"or unpack it from wordnet.princeton.edu and name its dict folder in `wordnet` or WNSEARCHDIR"

func prepare(s *study.Study, earlier []byte) ([]byte, []string, error) {
	if err := probe.Check(s); err != nil {
		return nil, nil, err
	}
	var in *inputs
	var err error
	if earlier != nil {
		in, err = probe.Decode[inputs](earlier)
	} else {
		in, err = read(s)
	}
	if err != nil {
		return nil, nil, err
	}
	for i := range in.Items {
		in.Items[i].alter(s.Seed)
	}
	stored, err := json.Marshal(in)
	return stored, in.Source.Notes, err
}

func read(s *study.Study) (*inputs, error) {
	starter := probe.Starter
	if s.Controls {
		starter = sameWordStarter
	}
	marked, source, err := probe.ReadMarked(s, starter, true)
	if err != nil {
		return nil, err
	}
	in := &inputs{Source: source}
	dictionary, err := wordnet.Find(audit.Path(s.Dir, s.WordNet))
	in.NoWordNet = errors.Is(err, wordnet.ErrNotInstalled)
	if err != nil && !in.NoWordNet {
		return nil, err
	}
	var unswapped []string
	for _, m := range marked {
		it := item{ID: m.ID}
		it.Sentences[original], it.Sentences[literal] = m.Metaphor, m.Literal
		if m.Metaphor != nil && dictionary != nil && !it.swap(dictionary, m.Answers) {
			unswapped = append(unswapped, m.Metaphor.Target)
		}
		in.Items = append(in.Items, it)
	}
	if in.NoWordNet {
		in.Source.Note(getWordNet)
	} else if len(unswapped) > 0 {
		in.Source.Note("%s with no synonym of another part of speech, left out of the pos condition (%s)",
			plain.Count(len(unswapped), "item"), prose.First(probe.MostNamed, ", ", unswapped))
	}
	return in, in.ensureControls()
}

// ensureControls borrows the starter items' literal sentences for a file that has none. Without
// controls, a model that always says yes would score 100%.
func (in *inputs) ensureControls() error {
	if slices.ContainsFunc(in.Items, func(it item) bool { return it.Sentences[literal] != nil }) {
		return nil
	}
	starters, _, err := probe.ReadMarked(&study.Study{}, probe.Starter, false)
	for _, starter := range starters {
		it := item{ID: "control-" + starter.ID}
		it.Sentences[literal] = starter.Literal
		in.Items = append(in.Items, it)
	}
	in.Source.Note("the file has no literal sentences, so %d that a model wrote are the controls: "+
		"add a `literal` column for matched ones", len(starters))
	in.Source.Credit += " The literal controls among them are Troposcope's, and a model wrote them."
	return err
}

func (it *item) swap(dictionary *wordnet.Dictionary, substitutes []string) bool {
	sentence := it.Sentences[original]
	usage := wordnet.Usage{Word: sentence.Target, Substitutes: substitutes}
	if before := strings.Fields(sentence.Before); len(before) > 0 {
		usage.Previous = before[len(before)-1]
	}
	own, known := dictionary.PartOf(usage)
	if !known {
		return false
	}
	synonym, found := dictionary.Across(sentence.Target, own)
	if found {
		it.Sentences[pos] = new(sentence.With(synonym.Word))
		it.Swap = own.String() + " → " + synonym.Part.String()
	}
	return found
}

func (it *item) alter(seed uint64) {
	shuffled := func(s *probe.Sentence) *probe.Sentence {
		return new(shuffle(*s, stats.RNG(seed, "shuffle", s.Starred())))
	}
	if s := it.Sentences[original]; s != nil {
		it.Sentences[random] = shuffled(s)
		it.Sentences[beginning] = new(move(*s, 0))
		it.Sentences[middle] = new(move(*s, 0.5))
		it.Sentences[end] = new(move(*s, 1))
	}
	if s := it.Sentences[literal]; s != nil {
		it.Sentences[literalRandom] = shuffled(s)
	}
}

// hasSameWord reports whether the item's literal sentence uses its metaphor's own word.
func (it *item) hasSameWord() bool {
	metaphor, control := it.Sentences[original], it.Sentences[literal]
	return metaphor != nil && control != nil && strings.EqualFold(metaphor.Target, control.Target)
}
