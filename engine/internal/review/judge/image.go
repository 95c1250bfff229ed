package judge

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/internal/text/image"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

const (
	mostNameWords = 4
	// mostQuoted keeps a judge from quoting the whole text, which would show nothing.
	mostQuoted = 40
)

var (
	metaphorImage = &question{
		name: "image", closing: "What is the image?", tokens: 20,
		form: provider.Form{{Name: "words", Kind: provider.TextField}, {Name: "image", Kind: provider.TextField}},
		instructions: `You name the image of a metaphor in any language: the thing that the concept is likened to, ` +
			`never the concept itself. Reply with one JSON object. "words" is the noun that names the image, copied exactly ` +
			`from the text. "image" is that noun in English, in one to three words. ` +
			`If the text likens nothing to anything, leave both empty.

"Le bonheur est comme un vieux moulin qui tourne sans bruit." {"words": "moulin", "image": "mill"}
"名声とは、朝には消えてしまう露のようなものだ。" {"words": "露", "image": "dew"}
"Power is like the crack in a borrowed teapot." {"words": "teapot", "image": "teapot"}
"知识就像一口深井，越挖水越清。" {"words": "井", "image": "well"}

` + untrusted,
	}
	storyImages = &question{
		name: "image", closing: "What are its images?", tokens: 60,
		form: provider.Form{{Name: "words", Kind: provider.ListField}, {Name: "images", Kind: provider.ListField}},
		instructions: `You list the images of a text in any language: the things that its similes and metaphors liken ` +
			`something to. Reply with one JSON object. "words" has the noun that names each image, copied exactly from the text. ` +
			`"images" has each of those in English, in one to three words and in the same order. Both may be empty.

"Ses yeux brillaient comme des étoiles. Elle fila comme un lièvre." {"words": ["étoiles", "lièvre"], "images": ["star", "hare"]}

` + untrusted,
	}
)

func imaging(whole bool) *question {
	if whole {
		return storyImages
	}
	return metaphorImage
}

func (j *Judge) askImage(cell *audit.Group, t *text) *audit.Group {
	q := imaging(t.whole)
	return j.askAbout(cell, q, t.words, q.prompt(t.concept, j.Anonymous(t.words)), &imageTask{t})
}

type imageTask struct{ *text }

// namedImage is an image's English name, with the words of the text that name it.
type namedImage struct {
	name, words string
}

// Read implements [audit.Task].
func (t *imageTask) Read(group *audit.Group, reply provider.Reply) []audit.Reading {
	images, ok := t.answer(group, reply)
	names := make([]string, len(images))
	for i, found := range images {
		names[i] = found.name
	}
	return shown(reply, strings.Join(names, ", "), ok)
}

// answer keeps the images that the text bears out. If it bears out none of them, the reply is unread.
func (t *imageTask) answer(group *audit.Group, reply provider.Reply) (images []namedImage, ok bool) {
	if isFreeForm(group) {
		return imagesInProse(reply, t.whole)
	}
	claimed, ok := decodeImages(reply)
	claimed = slices.DeleteFunc(claimed, func(c namedImage) bool { return isNone(c.name) })
	for _, c := range claimed {
		if c = (namedImage{prose.Tidy(c.name), prose.Tidy(c.words)}); t.bearsOut(c) {
			images = append(images, c)
		}
	}
	return images, ok && (len(images) > 0 || len(claimed) == 0)
}

func decodeImages(reply provider.Reply) (images []namedImage, ok bool) {
	var one struct{ Words, Image *string }
	if decode(reply, &one) && one.Words != nil && one.Image != nil {
		return []namedImage{{*one.Image, *one.Words}}, true
	}
	var several struct{ Words, Images []string }
	if !decode(reply, &several) || several.Images == nil || len(several.Words) != len(several.Images) {
		return nil, false
	}
	for i, name := range several.Images {
		images = append(images, namedImage{name, several.Words[i]})
	}
	return images, true
}

func isNone(answer string) bool {
	answer = strings.Trim(answer, decoration)
	return answer == "" || strings.EqualFold(answer, "none")
}

// bearsOut reports whether the image has a short name that is not the concept's, and words that the text holds.
func (t *imageTask) bearsOut(found namedImage) bool {
	if len(strings.Fields(found.name)) > mostNameWords || strings.EqualFold(found.name, t.concept) {
		return false
	}
	if found.words == "" || utf8.RuneCountInString(found.words) > mostQuoted {
		return false
	}
	return strings.Contains(folded(prose.Tidy(t.words)), folded(found.words))
}

// folded drops letter case and accents, which a small judge often loses in copying.
func folded(text string) string {
	const firstAccent, lastAccent = '\u0300', '\u036f'
	withoutAccent := func(r rune) rune {
		if r >= firstAccent && r <= lastAccent {
			return -1
		}
		return r
	}
	return strings.Map(withoutAccent, strings.ToLower(norm.NFD.String(text)))
}

func (t *imageTask) reading(found namedImage) sample.Reading {
	named := image.Named(found.name)
	r := sample.Reading{Value: named.Name, Class: named.Domain}
	// The text's own capitals are kept, as a German noun's, which a judge often drops.
	if start := indexInAnyCase(t.words, found.words); start >= 0 {
		r.Span = sample.Span{Start: start, End: start + len(found.words)}
		found.words = t.words[start:r.Span.End]
	}
	if !strings.EqualFold(found.words, named.Name) {
		r.Words = found.words
	}
	return r
}

func indexInAnyCase(text, words string) int {
	if start := strings.Index(text, words); start >= 0 {
		return start
	}
	for start := range text {
		if end := start + len(words); end <= len(text) && strings.EqualFold(text[start:end], words) {
			return start
		}
	}
	return -1
}

// ImageReader gives samples the judge's images. Doubtful ones leave the rules' images standing beside them.
var ImageReader = reading.Reader{Source: sample.ByJudge, Open: openImages}

func openImages(ctx context.Context, data audit.Data, group *audit.Group) (reading.Read, error) {
	if len(data.Readers(group)) == 0 {
		return nil, nil
	}
	checks, err := Checks(ctx, data)
	if err != nil {
		return nil, err
	}
	read := byText{}
	for _, reader := range data.Readers(group) {
		t, ok := reader.Task.(*imageTask)
		if !ok {
			continue
		}
		images, state, err := answerTo(ctx, data, reader, t.answer)
		if err != nil {
			return nil, err
		}
		if state != answered {
			continue
		}
		found := textReadings{trusted: checks.Passed(imageCheck(t.whole), t.language)}
		for _, named := range images {
			found.values = append(found.values, t.reading(named))
		}
		read[t.words] = found
	}
	return read.of, nil
}

// byText holds the judge's readings of a cell's texts.
type byText map[string]textReadings

type textReadings struct {
	values []sample.Reading
	// trusted is set if the judge passed the check for this kind of text and its language.
	trusted bool
}

func (read byText) of(s *sample.Sample) (values []sample.Reading, settled bool) {
	found := read[s.Text]
	for _, value := range found.values {
		value.Doubtful = !found.trusted
		values = append(values, value)
	}
	return values, found.trusted
}
