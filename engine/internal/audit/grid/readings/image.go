// Package readings holds the grid's results that count what was read from the samples: images or
// any other reading, emblems, verdicts, tropes and words. None of them needs a vector.
package readings

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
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
		Readers: []reading.Reader{judge.ImageReader, reading.ByRule(ruleImages)},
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
	return len(ruleImages(group, &sample.Sample{Text: text})) == 0, !design.TaskOf(group).IsMetaphor(text)
}

func ruleImages(group *audit.Group, s *sample.Sample) (images []sample.Reading) {
	task := design.TaskOf(group)
	if !task.IsMetaphor(s.Text) {
		for _, simile := range image.Similes(s.Text) {
			images = append(images, readingOf(simile))
		}
	} else if found, ok := image.Of(s.Text, task.Concept); ok {
		images = append(images, readingOf(found))
	}
	return images
}

func readingOf(found image.Image) sample.Reading {
	return sample.Reading{Value: found.Name, Class: found.Domain, Span: sample.Span{Start: found.Start, End: found.End}}
}

// namedImage gives a person's word for an image its usual name and its domain.
func namedImage(name string) sample.Reading {
	named := image.Named(name)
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
