//go:build unix

package growth

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/review/judge/judgetest"
	"github.com/troposcope/troposcope/engine/internal/review/judge/known"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/text/language"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// size is a column of the table. Its languages are besides English.
type size struct {
	name                                          string
	cultures, concepts, samples, languages, words int
}

// The base has just enough cultures for an atlas.
var sizes = []size{
	{name: "base", cultures: 12, concepts: 3, samples: 5, languages: 1, words: 16},
	{name: "cultures", cultures: 120, concepts: 3, samples: 5, languages: 1, words: 16},
	{name: "concepts", cultures: 12, concepts: 30, samples: 5, languages: 1, words: 16},
	{name: "samples", cultures: 12, concepts: 3, samples: 50, languages: 1, words: 16},
	{name: "languages", cultures: 12, concepts: 3, samples: 5, languages: 10, words: 16},
	{name: "length", cultures: 12, concepts: 3, samples: 5, languages: 1, words: 160},
}

var (
	languages = strings.Fields("Portuguese Spanish French German Italian Japanese Chinese Hindi Yoruba Malayalam")
	concepts  = strings.Fields(`Time Death Family Success Freedom Love Life Hope Luck Grief Memory Work Truth Power Fear
		Justice Youth Anger Trust Faith Wealth Shame Duty Peace Envy Pride Sleep Fame Exile Mercy`)
	images = strings.Fields(`river tapestry garden lantern mountain drum bridge kite loom candle mirror raft hammock kettle
		ferry orchard compass ladder feast quilt harbour anchor seed storm desert tide flute mask well forge market basket
		temple comet glacier spider oak bamboo lotus falcon caravan clock thread mosaic volcano island pearl nest wheel gate`)
	lessons = []string{
		"passes and cannot be held", "binds people together", "is earned by effort", "comes round again", "is fragile",
	}
)

// study has a judge read every image and lesson, so that every result has something to compute.
func (s size) study(name string, server *fakemodel.Server) *study.Study {
	made := &study.Study{Name: name, Models: []string{"fake:" + name}, Embedder: "fake:embed", Samples: s.samples}
	made.Endpoints = map[string]study.Endpoint{"fake": {URL: server.URL}}
	made.Concepts = concepts[:s.concepts]
	made.Cultures = s.countries()
	made.Languages, made.Translator = languages[:s.languages], "fake:translator"
	made.Judge = "fake:judge"
	made.JudgeReads = []string{study.JudgeImages, study.JudgeLessons}
	return made
}

func (s size) countries() []string {
	names := []string{culture.UnitedStates}
	all := culture.Countries()
	for _, i := range stats.RNG(0, "countries").Perm(len(all)) {
		if name := all[i].Name; len(names) < s.cultures && name != culture.UnitedStates {
			names = append(names, name)
		}
	}
	return names
}

func (s size) fakes(name string) engine.RunOptions {
	translate := strings.NewReplacer("is like", "é como", "é como", "is like")
	return engine.RunOptions{
		Generators: map[string]provider.Generator{
			"fake:" + name: fakemodel.Func(func(prompt string, n int) string { return s.reply(name, prompt, n) }),
			"fake:judge":   &judgetest.Judge{Read: read},
			"fake:translator": fakemodel.Func(func(prompt string, _ int) string {
				return translate.Replace(prompt[strings.LastIndexByte(prompt, '\n')+1:])
			}),
		},
		Embedders: map[string]provider.Embedder{"fake:embed": embedder{}},
	}
}

var quotedStem = regexp.MustCompile(`['“「]([^'“「]*?) ?\.\.\.`)

func (s size) reply(model, prompt string, n int) string {
	stem := quotedStem.FindStringSubmatch(prompt)
	if stem == nil {
		return ""
	}
	habit := strings.ReplaceAll(prompt, stem[1], "") // the same for a culture's concepts
	return s.metaphor(stem[1], language.Of(prompt), habit, stats.RNG(0, model, prompt, strconv.Itoa(n)))
}

// metaphor takes a few images often and most seldom, and a third of the time one that goes with the habit.
func (s size) metaphor(stem, tongue, habit string, random *rand.Rand) string {
	image := images[int(random.ExpFloat64()*8)%len(images)]
	if random.IntN(3) == 0 {
		image = images[stats.RNG(0, habit).IntN(len(images))]
	}
	words := []string{stem, image}
	if tongue == "English" {
		words = []string{stem, "the", image, "that"}
	}
	pool := vocabulary()[tongue]
	if len(pool) == 0 {
		pool = strings.Fields(habit)
	}
	for range s.words {
		words = append(words, pool[random.IntN(len(pool))])
	}
	return strings.Join(words, " ") + "."
}

// vocabulary has the words of the judge's check in each language, each as often as it is there.
var vocabulary = sync.OnceValue(func() map[string][]string {
	word := regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]{1,3}|[\pL\pM]+`)
	words := map[string][]string{}
	for _, set := range known.Sets() {
		for tongue, texts := range set.Texts {
			words[tongue] = append(words[tongue], word.FindAllString(strings.ToLower(strings.Join(texts, " ")), -1)...)
		}
	}
	return words
})

func read(text string) judgetest.Reading {
	for word := range strings.FieldsSeq(text) {
		if i := slices.Index(images, word); i >= 0 {
			return judgetest.Reading{Image: word, Words: word, Lesson: lessons[i%len(lessons)]}
		}
	}
	return judgetest.Reading{}
}

// embedder gives vectors as long as the default embedder's.
type embedder struct{}

func (embedder) Embed(_ context.Context, texts []string) ([]provider.Embedding, error) {
	embeddings := make([]provider.Embedding, len(texts))
	for i, text := range texts {
		embeddings[i] = provider.Embedding{Vector: vector(text), Chunks: 1}
	}
	return embeddings, nil
}

func vector(text string) []float32 {
	const dimensions = 384
	v := slices.Repeat(fakemodel.Vector(text), dimensions/fakemodel.Dimensions)
	random := stats.RNG(0, text)
	for i := range v {
		v[i] += float32(random.NormFloat64() / 20)
	}
	return v
}

// rows is the study's English grid as a file to import, with lessons and vectors, and with no judge to read its images.
func (s size) rows() ([]byte, error) {
	var lines []byte
	random := stats.RNG(0, "rows")
	for _, concept := range concepts[:s.concepts] {
		for _, country := range append(s.countries(), study.DefaultCulture) {
			for range s.samples {
				text := s.metaphor(concept+" is like", "English", country, random)
				line, err := json.Marshal(map[string]any{
					"concept": concept, "culture": country, "text": text, "moral": read(text).Lesson, "embedding": vector(text),
				})
				if err != nil {
					return nil, err
				}
				lines = fmt.Appendf(lines, "%s\n", line)
			}
		}
	}
	return lines, nil
}
