package transformer

import "github.com/troposcope/troposcope/engine/internal/model/kernel"

// group is rows whose pasts begin with the same pages, such as those of a judge's instructions.
type group struct {
	rows  []int
	pages int
}

// copyCost is the cost of copying shared pages into matrices, in queries that attend to them one by one.
const copyCost = 12

// shareOut puts each row in one group, so that as much attention as can be is done on shared pages.
// It also returns how many visits of a query to a page that saves. A row has so many queries for each head of keys.
func shareOut(pasts []*kernel.Past, rows []int, known, queries int) (groups []group, saved int) {
	worth := len(rows)*queries - copyCost
	if worth <= 0 || len(rows) < 2 {
		return []group{{rows: rows}}, 0
	}
	common := pasts[rows[0]].SharedPages(pasts[rows[1]], known)
	for _, row := range rows[2:] {
		common = min(common, pasts[rows[0]].SharedPages(pasts[row], known))
	}
	known += common
	// The rows part here. Their branches may share so much more that it pays to take them apart.
	for _, branch := range branches(pasts, rows, known) {
		finer, more := shareOut(pasts, branch, known, queries)
		groups, saved = append(groups, finer...), saved+more
	}
	if together := worth * known; together >= saved {
		return []group{{rows: rows, pages: known}}, together
	}
	return groups, saved
}

// branches sorts rows by the page that follows the known ones.
func branches(pasts []*kernel.Past, rows []int, known int) (sorted [][]int) {
	for _, row := range rows {
		i := 0
		for i < len(sorted) && pasts[sorted[i][0]].SharedPages(pasts[row], known) == 0 {
			i++
		}
		if i == len(sorted) {
			sorted = append(sorted, nil)
		}
		sorted[i] = append(sorted[i], row)
	}
	return sorted
}

// groupRows finds the groups of the batch.
func (d *Decoder) groupRows() {
	pasts, rows := make([]*kernel.Past, len(d.rows)), make([]int, len(d.rows))
	for i, r := range d.rows {
		pasts[i], rows[i] = r.past, i
	}
	d.groups, _ = shareOut(pasts, rows, 0, d.heads/d.keyHeads)
}
