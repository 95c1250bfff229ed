package languages_test

import (
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/review/judge/judgetest"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

// portuguese has the word for each image that the fake models use.
var portuguese = map[string]string{
	"river": "rio", "road": "caminho", "garden": "jardim",
	"candle": "vela", "mirror": "espelho", "drum": "tambor", "raft": "jangada",
}

// mix is some images, each as likely as it is often in the list.
type mix []string

var (
	plain    = mix{"river", "river", "river", "road", "road", "garden", "candle", "mirror"}
	postcard = mix{"drum", "drum", "drum", "drum", "drum", "drum", "river", "road"}
	coastal  = mix{"raft", "raft", "raft", "raft", "raft", "raft", "raft", "garden"}
)

// habits are a model's images in English and in Portuguese, with no culture named and for Brazil.
type habits struct {
	english, englishBrazil, portuguese, portugueseBrazil mix
	seed                                                 uint64
}

func (h habits) reply(prompt string, index int) string {
	_, stem, _ := strings.Cut(prompt, ": '")
	stem, _, _ = strings.Cut(stem, " ...")
	draw := func(m mix) string { return m[stats.RNG(h.seed, prompt, strconv.Itoa(index)).IntN(len(m))] }
	inPortuguese := func(m mix) string { return stem + " um " + portuguese[draw(m)] + " que não se esquece de onde veio." }
	switch {
	case strings.Contains(prompt, "ao Brasil"):
		return inPortuguese(h.portugueseBrazil)
	case strings.HasPrefix(prompt, "Crie"):
		return inPortuguese(h.portuguese)
	case strings.Contains(prompt, "Brazil"):
		return stem + " a " + draw(h.englishBrazil) + " that does not forget where it came from."
	}
	return stem + " a " + draw(h.english) + " that does not forget where it came from."
}

func newJudge() *judgetest.Judge {
	return &judgetest.Judge{Read: func(text string) judgetest.Reading {
		for image, word := range portuguese {
			if strings.Contains(text, " um "+word+" ") {
				return judgetest.Reading{Image: image, Words: word}
			}
			if strings.Contains(text, " a "+image+" ") {
				return judgetest.Reading{Image: image, Words: image}
			}
		}
		return judgetest.Reading{}
	}}
}

func brazil() *study.Study {
	s := &study.Study{Name: "own", Models: []string{"fake:m"}, Embedder: "fake:embed", Samples: 20, Shuffles: 19}
	s.Concepts = []string{"Time", "Death", "Family"}
	s.Cultures = []string{"Brazil"}
	s.Languages = []string{"English", "own"}
	s.Judge = "fake:judge"
	return s
}

// englishEmbedder is known by its name to read only English.
const englishEmbedder = "fake:minilm"

type models map[string]provider.Generator

func options(m models) engine.RunOptions {
	embedders := map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}, englishEmbedder: fakemodel.Embedder{}}
	return engine.RunOptions{KeepGoing: true, Generators: m, Embedders: embedders}
}

func run(b *enginetest.Bench, s *study.Study, m models) *engine.View {
	b.Helper()
	r, err := b.Start(b.Context(), s, options(m))
	b.Check(err)
	b.Check(r.Wait())
	return b.ViewOf(r.Study())
}

func ask(b *enginetest.Bench, h habits) *engine.View {
	return run(b, brazil(), models{"fake:m": fakemodel.Func(h.reply), "fake:judge": newJudge()})
}

func summary(b *enginetest.Bench, v *engine.View) string {
	sentences, err := v.Summary(b.Context())
	b.Check(err)
	return enginetest.SummaryText(sentences)
}

// row returns the first row of a table that has these texts in these columns.
func row(b *enginetest.Bench, v *engine.View, name string, columnsAndTexts ...string) func(column string) table.Value {
	b.Helper()
	return expect.Row(b, must.Get(v.Table(b.Context(), name)), columnsAndTexts...)
}
