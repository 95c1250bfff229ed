package anchors

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/audit/probe/wordvec"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Why a pair of lists has no score.
const (
	notEmbedded = "the words are not embedded yet"
	unknownList = "no word of one list is in the word vectors"
)

const noAnswers = "the file has no answers"

// list is one reply's words. A word that the file of vectors lacks has a nil vector.
type list struct {
	id       sample.ID
	index    int
	words    []string
	vectors  [][]float32
	embedded bool
}

// match is the anchor score of two lists.
type match struct {
	score  table.Number
	shared []string
	// nearest are the two words behind a score below 1.
	nearest [2]string
}

func compare(a, b *list) match {
	var m match
	for _, word := range a.words {
		if slices.Contains(b.words, word) {
			m.shared = append(m.shared, word)
		}
	}
	switch {
	case len(m.shared) > 0:
		m.score = table.Num(1)
		return m
	case !a.embedded || !b.embedded:
		m.score = table.Undefined(notEmbedded)
		return m
	}
	m.score = table.Undefined(unknownList)
	for i, u := range a.vectors {
		for j, v := range b.vectors {
			if u == nil || len(u) != len(v) {
				continue
			}
			if cosine := min(1, stats.Dot(u, v)); !m.score.Defined || cosine > m.score.Value {
				m.score, m.nearest = table.Num(cosine), [2]string{a.words[i], b.words[j]}
			}
		}
	}
	return m
}

// outcome is one sample of a trial: its two lists, and how they compare.
type outcome struct {
	// id is that of the list with the sentence.
	id            sample.ID
	index         int
	with, without []string
	match
	// embedded is false while only a score of 1 could be known. A mean of such scores would be too high.
	embedded            bool
	chance, chanceAtOne table.Number
	// peopleWith and peopleWithout are the shares of people's answers in each list.
	peopleWith, peopleWithout table.Number
	chanceVariance            table.Number
	// copied is set if the list is mostly the sentence's own words, and foreign if the embedder cannot read it.
	copied, foreign bool
}

type trialScore struct {
	*trial
	outcomes []outcome
	tally    sample.Tally
}

// trialScores keeps each trial's, since a run changes a model's samples between any two drawings.
func (v view) trialScores(model string) ([]trialScore, error) {
	const bytesPerOutcome = 1000
	groups := v.Of(model)
	scores := make([]trialScore, len(v.trials))
	for i := range v.trials {
		involved := []*audit.Group{groups[2*i], groups[2*i+1]}
		for _, other := range v.trials[i].others {
			involved = append(involved, groups[2*other+1])
		}
		key, stamp := "anchors/"+model+"/"+strconv.Itoa(i), v.Scope.Stamp(involved...)
		var err error
		scores[i], err = audit.Memo(v.Scope.Ctx, v.Scope.Memory(), key, stamp, func() (trialScore, int, error) {
			score, err := v.score(&v.trials[i], involved[0], involved[1], involved[2:])
			return score, bytesPerOutcome * len(score.outcomes), err
		})
		if err != nil {
			return nil, err
		}
	}
	return scores, nil
}

// score takes the trial's two groups, and the sentence-free groups of its others.
func (v view) score(t *trial, withGroup, aloneGroup *audit.Group, otherGroups []*audit.Group) (trialScore, error) {
	score := trialScore{trial: t}
	withLists, err := v.lists(withGroup, &score.tally)
	if err != nil {
		return score, err
	}
	aloneLists, err := v.lists(aloneGroup, &score.tally)
	if err != nil {
		return score, err
	}
	others := make([][]list, len(otherGroups))
	for i, group := range otherGroups {
		if others[i], err = v.lists(group, &sample.Tally{}); err != nil {
			return score, err
		}
	}
	for _, with := range withLists {
		if without := withIndex(aloneLists, with.index); without != nil {
			o := v.newOutcome(t, &with, without)
			o.setChance(&with, others)
			score.outcomes = append(score.outcomes, o)
		}
	}
	return score, nil
}

func (d *design) newOutcome(t *trial, with, without *list) outcome {
	allWords := strings.Join(slices.Concat(with.words, without.words), listSeparator)
	return outcome{
		id:            with.id,
		index:         with.index,
		with:          with.words,
		without:       without.words,
		match:         compare(with, without),
		embedded:      with.embedded && without.embedded,
		peopleWith:    t.overlap(with.words),
		peopleWithout: t.overlap(without.words),
		copied:        t.copies(with.words),
		foreign:       d.Vectors == nil && probe.Foreign(d.Study, allWords),
	}
}

// finalScore is the score, if it may enter a mean.
func (o *outcome) finalScore() table.Number {
	if !o.embedded {
		return table.Undefined(notEmbedded)
	}
	return o.score
}

func (o *outcome) setChance(with *list, others [][]list) {
	const why = "no other item to compare with"
	var scores, ones []float64
	for _, lists := range others {
		other := withIndex(lists, with.index)
		if other == nil {
			continue
		}
		m := compare(with, other)
		ones = append(ones, probe.Indicator(len(m.shared) > 0))
		if m.score.Defined && with.embedded && other.embedded {
			scores = append(scores, m.score.Value)
		}
	}
	o.chance = table.NumOr(stat.Mean(scores, nil), why)
	o.chanceAtOne = table.NumOr(stat.Mean(ones, nil), why)
	if o.chance.Defined && o.finalScore().Defined {
		o.chanceVariance = probe.ChanceVariance(o.score.Value, scores)
	}
}

func withIndex(lists []list, index int) *list {
	if i := slices.IndexFunc(lists, func(l list) bool { return l.index == index }); i >= 0 {
		return &lists[i]
	}
	return nil
}

func (v view) lists(group *audit.Group, tally *sample.Tally) ([]list, error) {
	samples, err := probe.Counted(v.Scope, group, tally)
	if err != nil {
		return nil, err
	}
	lists := make([]list, len(samples))
	for i, s := range samples {
		l := list{id: s.ID, index: s.Index, words: s.Answer.Words, embedded: true}
		vectors, err := v.Scope.Vectors(v.Scope.Ctx, v.embedder, group, l.words)
		if err != nil {
			return nil, err
		}
		for _, vector := range vectors {
			l.embedded = l.embedded && vector.Values != nil
			if v.Vectors != nil && !wordvec.Known(vector.Values) {
				vector.Values = nil
			}
			l.vectors = append(l.vectors, vector.Values)
		}
		lists[i] = l
	}
	return lists, nil
}

// overlap is the share of people's answers that are among the words.
func (t *trial) overlap(words []string) table.Number {
	found := 0.0
	for _, answer := range t.people {
		found += probe.Indicator(slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, answer) }))
	}
	return table.NumOr(found/float64(len(t.people)), noAnswers)
}

// copies reports whether most of some words are in the trial's sentence.
func (t *trial) copies(words []string) bool {
	sentence := strings.FieldsFunc(strings.ToLower(t.sentence.Starred()), func(r rune) bool { return !plain.InWord(r) })
	listed := strings.Fields(strings.Join(words, " "))
	fresh := slices.DeleteFunc(slices.Clone(listed), func(word string) bool { return slices.Contains(sentence, word) })
	return 2*len(fresh) < len(listed)
}
