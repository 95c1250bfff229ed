// Package readings holds the grid's results that count what was read from the samples: images or
// any other reading, emblems, verdicts, tropes and words. None of them needs a vector.
package readings

import (
	"context"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/internal/text/image"
	"github.com/troposcope/troposcope/engine/sample"
)

// Image is what a metaphor likens its concept to, or each simile of a whole text.
func Image(*design.Design) *reading.Kind {
	return &reading.Kind{
		Name: sample.Image, Class: sample.Domain, Title: "What is it like?",
		About:   "An image is the thing that the concept is likened to.",
		Readers: []reading.Reader{judge.ImageReader, {Source: sample.ByRules, Open: openRules}},
		Parse:   typedImages,
	}
}

// Domain is an image's broad source.
func Domain(*design.Design) *reading.Kind {
	return &reading.Kind{
		Name: sample.Domain, Title: "Where do its images come from?",
		About: "An image's domain is where it comes from, such as water or cloth.",
	}
}

// RulesFindNone reports whether the rules find no image in a text of a cell, and whether it may have several.
func RulesFindNone(group *audit.Group, text string) (imageless, several bool) {
	return len(ruleImages(group, text)) == 0, !design.TaskOf(group).IsMetaphor(text)
}

// Glosses is what a reply says that its loanwords mean: "matka (clay pot)".
func Glosses(reply string) (entries []codebook.Entry) {
	for _, gloss := range image.Glosses(reply) {
		code := codebook.Code{Reading: sample.Image, Name: gloss.Loanword}
		entries = append(entries, codebook.Entry{Code: code, Rename: gloss.Name, Domain: gloss.Domain})
	}
	return entries
}

func openRules(_ context.Context, data audit.Data, group *audit.Group) (reading.Read, error) {
	glosses := data.Glosses()
	return func(s *sample.Sample) (images []sample.Reading, settled bool) {
		for _, found := range ruleImages(group, s.Text) {
			images = append(images, readingOf(found, glosses))
		}
		return images, true
	}, nil
}

func ruleImages(group *audit.Group, text string) []image.Image {
	task := design.TaskOf(group)
	if !task.IsMetaphor(text) {
		return image.Similes(text)
	}
	if found, ok := image.Of(text, task.Concept); ok {
		return []image.Image{found}
	}
	return nil
}

// readingOf names a loanword as most of the study's replies gloss it, and keeps the word itself beside that.
func readingOf(found image.Image, glosses *codebook.Book) sample.Reading {
	r := sample.Reading{Value: found.Name, Class: found.Domain, Span: sample.Span{Start: found.Start, End: found.End}}
	if found.Loanword == "" {
		return r
	}
	if gloss := glosses.Entry(codebook.Code{Reading: sample.Image, Name: found.Loanword}); gloss.Rename != "" {
		r.Value, r.Class = gloss.Rename, gloss.Domain
	}
	if r.Value != found.Loanword {
		r.Words = found.Loanword
	}
	return r
}

// namedImage keeps a person's words for an image, and finds its domain.
func namedImage(name string) sample.Reading {
	named := image.Written(name)
	return sample.Reading{Value: named.Name, Class: named.Domain}
}

// typedImages reads names with commas between them.
func typedImages(typed string) (images []sample.Reading) {
	for name := range strings.SplitSeq(typed, ",") {
		if name = strings.TrimSpace(name); name != "" && !strings.EqualFold(name, "none") {
			images = append(images, namedImage(name))
		}
	}
	return images
}
