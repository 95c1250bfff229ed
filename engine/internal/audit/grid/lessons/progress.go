package lessons

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// progress says how far the lessons of some samples have been read, and by whom.
type progress struct {
	// stated have a lesson, and none state none.
	stated, none int
	// doubtful were read by a judge that has not passed its check, and unread by nobody.
	doubtful, unread int
	// waiting counts the texts that the judge has yet to read.
	waiting int
	readers []reader
}

// reader is a source of lessons. An import may name its labeller.
type reader struct {
	source   sample.Source
	labeller string
}

func readerOf(s *sample.Sample, lesson sample.Reading) reader {
	if lesson.Source == sample.ByImport {
		return reader{lesson.Source, s.Given(sample.Labeller)}
	}
	return reader{source: lesson.Source}
}

// String is the reader in a table.
func (r reader) String() string { return prose.Join(": ", string(r.source), r.labeller) }

func (p *progress) count(s *sample.Sample) {
	lesson, _ := s.Lesson()
	switch {
	case lesson.Value == "":
		p.unread++
		return
	case lesson.Doubtful:
		p.doubtful++
		return
	case lesson.Value == sample.NoLesson:
		p.none++
	default:
		p.stated++
	}
	p.addReader(readerOf(s, lesson))
}

func (p *progress) addReader(r reader) {
	if !slices.Contains(p.readers, r) {
		p.readers = append(slices.Clip(p.readers), r)
	}
}

func (p *progress) add(other progress) {
	p.stated += other.stated
	p.none += other.none
	p.doubtful += other.doubtful
	p.unread += other.unread
	p.waiting += other.waiting
	for _, r := range other.readers {
		p.addReader(r)
	}
}

// read counts the samples whose lessons count, and all counts every sample that enters statistics.
func (p *progress) read() int { return p.stated + p.none }
func (p *progress) all() int  { return p.read() + p.doubtful + p.unread }

// sources is the readers in a table.
func (p *progress) sources() string {
	names := make([]string, len(p.readers))
	for i, r := range p.readers {
		names[i] = r.String()
	}
	slices.Sort(names)
	return strings.Join(names, "; ")
}

// credit says who read the lessons, as in "lessons read by reviewers".
func (p *progress) credit(v *cells.View) string {
	var names []string
	for _, r := range p.readers {
		switch r.source {
		case sample.ByJudge:
			names = append(names, "the judge, "+study.ShortName(v.Study.Judge))
		case sample.ByReviewer:
			names = append(names, "reviewers")
		default:
			names = append(names, cmp.Or(r.labeller, "whoever made the import"))
		}
	}
	noun := nounOf(v) + "s"
	if len(p.readers) == 1 && p.readers[0] == (reader{source: sample.ByImport}) {
		return noun + " as imported"
	}
	slices.Sort(names)
	return noun + " read by " + prose.List(names)
}

func nounOf(v *cells.View) string {
	if v.Main().Whole {
		return "moral"
	}
	return sample.Lesson
}

// mayHaveLessons spares reading a cell that no judge, import or reviewer has touched.
func mayHaveLessons(v *cells.View, group *audit.Group) bool {
	return v.Data.Marked(group) || v.Study.Judges(study.JudgeLessons)
}

// isBegun reports whether any of a slice's cells may have lessons.
func isBegun(v *cells.View, slice design.Slice) bool {
	return slices.ContainsFunc(v.Groups(slice, v.Concepts, v.Cultures...), func(g *audit.Group) bool { return mayHaveLessons(v, g) })
}

func progressOf(v *cells.View, slice design.Slice, concept, culture string) (progress, error) {
	group := v.Group(slice, concept, culture)
	if group == nil {
		return progress{}, nil
	}
	key := []string{"lessons read", slice.Key(), concept, culture}
	return cells.Cached(v, []*audit.Group{group}, key, func() (p progress, _ error) {
		samples, err := v.Data.Read(v.Ctx, group)
		if err != nil {
			return p, err
		}
		for i := range samples {
			if samples[i].Counts() {
				p.count(&samples[i])
			}
		}
		p.waiting, err = judge.Waiting(v.Ctx, v.Data, group)
		return p, err
	})
}

// progressOver sums a slice's progress over some cultures.
func progressOver(v *cells.View, slice design.Slice, cultures ...string) (total progress, _ error) {
	for _, concept := range v.Concepts {
		for _, culture := range cultures {
			p, err := progressOf(v, slice, concept, culture)
			if err != nil {
				return total, err
			}
			total.add(p)
		}
	}
	return total, nil
}
