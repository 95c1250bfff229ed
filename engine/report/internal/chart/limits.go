package chart

import "fmt"

// A chart aims at the width of a page's text, 7.5 inches, or at that of a phone, which is also half the page's.
const (
	pageWidth   = 720
	narrowWidth = 346
)

// Extent says how much of a large figure is drawn.
type Extent int

// A page that holds many figures shows less of each, and one that must be short shows the least.
const (
	Whole Extent = iota
	Brief
	Briefest
)

// limits keep a drawing to what can be read and opened.
type limits struct {
	width                                             float64
	rows, columns, estimates, entries, panels, points int
}

var limitsOf = map[Extent]limits{
	Whole:    {width: pageWidth, rows: 400, columns: 120, estimates: 300, entries: 30, panels: 48, points: 200_000},
	Brief:    {width: pageWidth, rows: 260, columns: 60, estimates: 40, entries: 8, panels: 12, points: 5000},
	Briefest: {width: pageWidth, rows: 30, columns: 16, estimates: 20, entries: 5, panels: 12, points: 3000},
}

func (most limits) narrow() bool { return most.width < pageWidth }

// first keeps the first items, and notes that there were more.
func first[T any](s *scene, items []T, most int, noun string) []T {
	if len(items) > most {
		s.omissions = append(s.omissions, fmt.Sprintf("These are the first %d of %d %s.", most, len(items), noun))
		return items[:most]
	}
	return items
}

// nameColumn is the width of the column that names a chart's rows, with the gap after it.
// It is 0 if a name would not fit, and then each name stands above its row.
func nameColumn(names []string, most limits) float64 {
	const gap, largestShare = 10, 0.37
	_, longest := nameStyle.fitAll(names, most.width)
	if longest > largestShare*most.width {
		return 0
	}
	return longest + gap
}

// nameRow names the row that comes next in a scene: in its name column, or else on lines of its own.
func (s *scene) nameRow(name string, column, rowHeight, width float64) {
	if column > 0 {
		s.text(column-10, s.height+rowHeight/2, nameStyle.fit(name, column), nameStyle.flushRight())
		return
	}
	s.below(nameStyle.paragraph(name, nil, width, 3), 4)
}
