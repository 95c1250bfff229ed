package design

import (
	"cmp"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/study"
)

// Templates returns the wording's template for a prompt that names a culture, and for Default's.
func (w *Wording) Templates() (named, unnamed string) { return w.named, w.unnamed }

// TranslatedCell makes a cell of the main wording in another language, but for its prompt.
// Word is the concept's name there, and opening the words before the stem's blank.
func (d *Design) TranslatedCell(model, concept, culture, word, opening string) *audit.Group {
	s, main := d.Study, d.Main()
	w := &Wording{Whole: main.Whole, Wording: study.Wording{Stem: opening, Names: map[string]string{concept: word}}}
	settings := settingsOf(s, w, model, concept)
	settings.System = main.system(s.System, concept, culture)
	// Where the blank comes first, no reply is started, and the metaphor is found by its concept.
	w.Stem = cmp.Or(opening, word, concept)
	return &audit.Group{Settings: settings, Count: s.Samples, Task: NewTask(w, concept, true)}
}
