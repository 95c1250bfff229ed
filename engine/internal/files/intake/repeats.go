package intake

import (
	"encoding/binary"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/store"
)

// replyID names the nth reply with this text in its file and cell, so that a file imported again,
// saved anew or grown gives the same names. A salt tells an independent reply from its twin.
func replyID(text string, nth int, salt []byte) store.ID {
	return store.IDOf(append(binary.AppendUvarint(append(salt[:len(salt):len(salt)], 0), uint64(nth)), text...))
}

// xor joins a row's id to a reply's name, and takes it out again. So a stored reply tells which id it came with.
func xor(a, b store.ID) store.ID {
	for i := range a {
		a[i] ^= b[i]
	}
	return a
}

// holding is the replies that a cell has so far.
type holding struct {
	ids map[store.ID]bool
	// byText lists the replies with each text, and rows holds the hashes of the ids that they came with.
	byText map[store.ID][]heldReply
	rows   map[store.ID]bool
}

type heldReply struct {
	id store.ID
	// plain is set for a reply that is known by its text alone.
	plain bool
}

func newHolding(replies []store.Reply) *holding {
	h := &holding{ids: map[store.ID]bool{}, byText: map[store.ID][]heldReply{}, rows: map[store.ID]bool{}}
	plain, seen := map[store.ID]bool{}, map[store.ID]int{}
	texts := make([]store.ID, len(replies))
	for i, r := range replies {
		texts[i] = replyID(r.Text, 0, nil)
		plain[replyID(r.Text, seen[texts[i]], nil)] = true
		seen[texts[i]]++
	}
	for i, r := range replies {
		h.take(texts[i], heldReply{r.ID, plain[r.ID]})
	}
	return h
}

func (h *holding) take(text store.ID, r heldReply) {
	if h.ids[r.id] {
		return
	}
	h.ids[r.id] = true
	h.byText[text] = append(h.byText[text], r)
	if !r.plain {
		h.rows[xor(r.id, text)] = true
	}
}

// candidate is a reply of a file, on its way to being found new or known.
type candidate struct {
	*reply
	held *holding
	// own is its name if that is free, and salted its name as the twin of a held reply.
	own, salted store.ID
	// twin is the held reply that it would be a repeat of.
	twin    store.ID
	hasTwin bool
}

// identify names each reply, and marks those that the store has already. Files are taken in order,
// so each is also set against those before it.
func (in *Intake) identify(held []*holding) error {
	candidates, err := in.candidates(held)
	if err != nil {
		return err
	}
	for _, f := range in.files {
		if err := in.identifyFile(f, candidates[f]); err != nil {
			return err
		}
		delete(candidates, f)
	}
	return nil
}

func (in *Intake) candidates(held []*holding) (map[*file][]candidate, error) {
	type twins struct {
		file      *file
		text, row store.ID
	}
	byFile, salts := map[*file][]candidate{}, map[*file][]byte{}
	for _, f := range in.files {
		salts[f] = f.digest.Sum(nil)
	}
	for i, cell := range in.Cells {
		seen := map[twins]int{}
		for j := range cell.replies {
			r := &cell.replies[j]
			text, _, err := in.spool.read(r.offset, int(r.length), 0)
			if err != nil {
				return nil, err
			}
			inRow, inFile := twins{r.file, r.text, r.row}, twins{file: r.file, text: r.text}
			byFile[r.file] = append(byFile[r.file], candidate{
				reply: r, held: held[i],
				own: xor(r.row, replyID(text, seen[inRow], nil)), salted: replyID(text, seen[inFile], salts[r.file]),
			})
			if seen[inRow]++; inRow != inFile {
				seen[inFile]++
			}
		}
	}
	return byFile, nil
}

func (in *Intake) identifyFile(f *file, candidates []candidate) error {
	takenBefore, idsDecide := false, true
	for _, c := range candidates {
		takenBefore = takenBefore || c.held.ids[c.salted]
		// An id that now stands beside another text is a row's number or a prompt's, and tells nothing.
		reused := c.held.rows[c.row] && !c.held.ids[c.own] && !f.isSurvey
		idsDecide = idsDecide && c.row != store.ID{} && !reused
	}
	idsDecide = idsDecide && !takenBefore
	shared := matchTexts(candidates, idsDecide)
	repeats := takenBefore || in.options.OnlyNew
	if !repeats && !in.options.Independent {
		if shared.isUnclear() {
			return fault.Input("%s: %d of its %d replies have the text of one that came before, "+
				"and no id tells whether they are the same. "+
				"If it is a new batch, give --independent; if it holds the earlier replies, give --only-new",
				f.summary.Name, shared.replies, len(candidates))
		}
		repeats = shared.isMost()
	}
	for _, c := range candidates {
		switch {
		case idsDecide && c.held.ids[c.own] && !in.options.Independent:
			c.id, c.known = c.own, true
		case repeats && c.hasTwin:
			c.id, c.known = c.twin, true
		case c.held.ids[c.own]:
			c.id = c.salted
			c.known = c.held.ids[c.salted]
		default:
			c.id = c.own
		}
	}
	for _, c := range candidates {
		c.held.take(c.text, heldReply{c.id, c.row == store.ID{} && c.id == c.own})
	}
	return nil
}

// overlap sets a file's replies against those that its cells hold, by their texts.
type overlap struct {
	// replies counts the file's replies that have a twin, among its own and the held ones.
	replies, own, held int
	// These count the same by distinct texts.
	texts, ownTexts, heldTexts int
}

// isMost counts each text once. So a second batch of a collapsed model, which shares its one common
// text with the first, does not pass for the same file.
func (o overlap) isMost() bool { return 2*o.texts > min(o.ownTexts, o.heldTexts) }

// isUnclear is true of a file that is mostly the same, and yet neither a part of what is held nor that grown.
func (o overlap) isUnclear() bool {
	isPart := o.replies == o.own
	isGrown := o.replies == o.held && (o.heldTexts > 1 || o.held == 1)
	return o.isMost() && !isPart && !isGrown
}

// matchTexts finds each candidate a twin. Where ids decide, that can only be a reply that came with none.
func matchTexts(candidates []candidate, idsDecide bool) (o overlap) {
	type cellText struct {
		cell *holding
		text store.ID
	}
	free, cells, seen := map[cellText][]store.ID{}, map[*holding]bool{}, map[cellText]bool{}
	for _, c := range candidates {
		if cells[c.held] {
			continue
		}
		cells[c.held] = true
		for text, replies := range c.held.byText {
			for _, r := range replies {
				if r.plain || !idsDecide {
					free[cellText{c.held, text}] = append(free[cellText{c.held, text}], r.id)
					o.held++
				}
			}
		}
	}
	o.heldTexts = len(free)
	for i := range candidates {
		c := &candidates[i]
		if idsDecide && c.held.ids[c.own] {
			continue
		}
		key := cellText{c.held, c.text}
		if twins := free[key]; len(twins) > 0 {
			c.twin, c.hasTwin, free[key] = twins[0], true, twins[1:]
			o.replies++
		}
		o.own++
		if !seen[key] {
			seen[key] = true
			o.ownTexts++
			if c.hasTwin {
				o.texts++
			}
		}
	}
	return o
}
