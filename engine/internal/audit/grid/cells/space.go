package cells

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/table"
)

// Space is what stands for a sample when distances are taken.
type Space struct {
	Name string
	// Reading is what the space counts. It is nil for a space of embeddings.
	Reading *reading.Kind
	// Note says what the space does to the numbers, and title marks a figure that is drawn in it.
	// The paper's space has neither.
	Note, title string
	load        func(v *View, of Variant, group *audit.Group) (*Cell, error)
}

// The spaces of embeddings.
var (
	Sentence = &Space{Name: "sentence", load: loadSentences}
	Stemless = &Space{
		Name: "stemless", title: "without the stem", load: loadStemless,
		Note: "Each text is taken without its stem, so that naming the concept sets nothing apart.",
	}
)

func spaceOf(kind *reading.Kind) *Space {
	const note = "Samples are alike only if they have the same %s. " +
		"Diversity is then the chance that two differ, and a corrected cosine is an overlap."
	return &Space{Name: kind.Name, Reading: kind, title: "by " + kind.Name, Note: fmt.Sprintf(note, kind.Name), load: loadIndicators}
}

// SpaceChoice offers every space.
func (g *Grid) SpaceChoice() figure.Choice {
	choice := figure.Choice{Name: figure.Space}
	for _, space := range g.Spaces {
		choice.Options = append(choice.Options, space.Name)
	}
	return choice
}

// ReadingChoice offers the spaces that count a reading.
func (g *Grid) ReadingChoice() figure.Choice {
	return figure.Choice{Name: figure.Space, Options: g.Readings.Names()}
}

// Space is the reader's choice, or else the paper's.
func (v *View) Space() *Space {
	chosen := v.Choices.Get(figure.Space)
	return v.Spaces[max(0, slices.IndexFunc(v.Spaces, func(s *Space) bool { return s.Name == chosen }))]
}

// Reading is what the reader's space counts, or else the image.
func (v *View) Reading() *reading.Kind { return cmp.Or(v.Space().Reading, v.Readings[0]) }

// In returns the view in another space.
func (v *View) In(space string) *View {
	other := *v
	other.Choices = v.Choices.With(figure.Space, space)
	return &other
}

// Preferring is [View.In], unless the reader has chosen a space.
func (v *View) Preferring(space string) *View {
	return v.In(cmp.Or(v.Choices.Get(figure.Space), space))
}

// Variant picks one grid of vectors out of the study.
type Variant struct {
	design.Slice
	Embedder string
	Space    *Space
}

// Key is the same for equal variants alone.
func (of Variant) Key() string { return of.Slice.Key() + "\x00" + of.Embedder + "\x00" + of.Space.Name }

// Variant is a slice under the study's first embedder, in the reader's space.
func (v *View) Variant(s design.Slice) Variant { return Variant{s, v.Study.Embedder, v.Space()} }

// StemNote warns beside numbers that compare concepts in the paper's space.
func (v *View) StemNote() string {
	if len(v.Concepts) < 2 || v.Main().Whole || v.Space() != Sentence {
		return ""
	}
	return "Each sentence is embedded with its stem, as in the paper, and the stem alone sets the concepts apart: " +
		"compare concepts in the stemless space."
}

// InSpaces lets an analysis be made in any space, and says so wherever that is not the paper's.
func (g *Grid) InSpaces(a Analysis) Analysis {
	for i, t := range a.Tables {
		a.Tables[i].Fill = func(v *View, info table.Info) (*table.Table, error) {
			filled, err := t.Fill(v, info)
			if err == nil && v.Space().Note != "" {
				filled.Notes = append(filled.Notes, v.Space().Note)
			}
			return filled, err
		}
	}
	for i, p := range a.Panes {
		a.Panes[i].Choices = append(slices.Clone(p.Choices), g.SpaceChoice())
		a.Panes[i].Draw = func(v *View, request figure.Request) (*figure.Figure, error) {
			f, err := p.Draw(v, request)
			if space := v.Space(); err == nil && space.Note != "" {
				f.Name = cmp.Or(f.Name, p.Name) + "-" + space.Name
				f.Title = cmp.Or(f.Title, p.Title) + " · " + space.title
				f.Notes = append(slices.Clip(f.Notes), space.Note)
			}
			return f, err
		}
	}
	return a
}
