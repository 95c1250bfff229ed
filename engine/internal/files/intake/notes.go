package intake

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

func (in *Intake) remark(what string, row *sheet.Row) {
	in.remarks.Add(what, filepath.Base(row.Place()))
}

// Notes say what was understood, joined and skipped.
func (in *Intake) Notes() (notes []string) {
	for _, summary := range in.summaries() {
		notes = append(notes, summary.Notes()...)
	}
	for _, axis := range []*names{in.models, in.concepts, in.cultures} {
		if note := axis.note(); note != "" {
			notes = append(notes, note)
		}
	}
	return append(notes, in.remarks.Lines()...)
}

// Advice says how the files might be read better.
func (in *Intake) Advice() []string {
	return slices.Concat(in.baselineAdvice(), in.readingAdvice())
}

// readingAdvice points to the columns of images and lessons that were not asked for.
func (in *Intake) readingAdvice() (advice []string) {
	const wording = "If the column %q names each text's %s, give the same command with --column %[2]s=%[1]s."
	for _, field := range []string{"image", "lesson"} {
		for _, f := range in.files {
			i := slices.IndexFunc(f.summary.Ignored, func(name string) bool { return sheet.Fold(name) == field })
			if i >= 0 && !slices.Contains(f.summary.Understood, "excluded") { // our own samples table has what the rules read
				advice = append(advice, fmt.Sprintf(wording, f.summary.Ignored[i], field))
				break
			}
		}
	}
	return advice
}

// baselineAdvice says how to make Default of a culture that looks like a baseline.
func (in *Intake) baselineAdvice() []string {
	if in.cultures.has(study.DefaultCulture) {
		return nil
	}
	for _, cell := range in.Cells {
		if baseline.MatchString(sheet.Fold(cell.Culture)) {
			return []string{fmt.Sprintf("%q is read as a culture. If its replies were asked for with no culture, make it Default, "+
				"which the others are set against: undo this with `troposcope import --undo`, and import again with --default %[1]q",
				cell.Culture)}
		}
	}
	return nil
}

var baseline = regexp.MustCompile(
	`^(base(line)?|control|neutral|generic|general|universal|vanilla|plain|any|blank|unprompted|no(country|context|persona))$`)

// summaries has one entry for all the files that were read alike.
func (in *Intake) summaries() (alike []sheet.Summary) {
	var names [][]string
	for _, f := range in.files {
		s := f.summary
		i := slices.IndexFunc(alike, func(other sheet.Summary) bool {
			return len(s.Remarks)+len(other.Remarks) == 0 && s.Format == other.Format &&
				slices.Equal(s.Understood, other.Understood) && slices.Equal(s.Ignored, other.Ignored)
		})
		if i < 0 {
			alike, names = append(alike, s), append(names, []string{s.Name})
			continue
		}
		alike[i].Rows += s.Rows
		names[i] = append(names[i], s.Name)
		alike[i].Name = prose.First(3, ", ", names[i])
	}
	return alike
}

// TextBytes is the length of the texts that were read and are not yet staged.
func (in *Intake) TextBytes() (bytes int64) {
	for _, cell := range in.Cells {
		for _, r := range cell.replies {
			bytes += int64(r.length)
		}
	}
	return bytes
}

// MostlyLong reports whether most texts are longer than a metaphor's sentence or two.
func (in *Intake) MostlyLong() bool { return in.long > in.short }
