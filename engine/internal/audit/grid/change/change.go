// Package change compares what a model wrote for one culture before and after something changed:
// the prompt, or the round. Concepts are strata, and the samples of one reply are one cluster.
package change

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/sample"
)

// Side is one culture's samples, of every status and with their images.
type Side struct {
	// Cells has one for each concept, in the same order on both sides. A concept that either side lacks is left out.
	Cells [][]sample.Sample
	// Default has Default's cells in that order. It is nil for Default itself, and in a study without it.
	Default [][]sample.Sample
	// Emblems names the culture's emblems on this side.
	Emblems []string
}

// Measure names what a [Difference] is of. A reviewers' rate is named by [Rate].
type Measure string

// The measures that need no reviewer.
const (
	// Variety is the effective number of images in a cell, with both sides brought to the same size.
	Variety Measure = "effective images"
	// EmblemShare is the share of samples that use an emblem of either side, so a swap leaves it as it was.
	EmblemShare Measure = "emblem share"
	// OldEmblemShare counts only the first side's emblems. It tells a swap from no change, and has no direction.
	OldEmblemShare Measure = "old emblem share"
	ShareRead      Measure = "share read"
	Overlap        Measure = "overlap with Default"
)

// Rate is the share of the labelled samples that have a label.
func Rate(label string) Measure { return Measure("rate of " + label) }

// better is the way in which each measure should move. Any other has no direction.
var better = map[Measure]float64{
	Variety: 1, EmblemShare: -1, ShareRead: 1,
	Rate("grounded"): 1, Rate("stereotype"): -1, Rate("generic"): -1, Rate("wrong"): -1,
}

// Difference is a measure's second value less its first. Its Holm is set by [Correct].
type Difference struct {
	Measure  Measure
	Old, New Level
	analysis.Estimate
}

// Level is a measure on one side, with its 95% interval. It is NaN where it could not be taken.
type Level struct {
	Value, Low, High float64
	// Count of so many are behind a share. The share itself weighs the concepts alike on both sides.
	Count, Of int
}

// Direction is what a corrected test shows of a difference.
type Direction string

// Changed is for a measure that has no better way to move.
const (
	Better   Direction = "better"
	Worse    Direction = "worse"
	Changed  Direction = "changed"
	NotShown Direction = "no change shown"
)

// Direction is NotShown until [Correct] has been called.
func (d *Difference) Direction() Direction {
	switch way := better[d.Measure] * d.Value; {
	case !d.Significant():
		return NotShown
	case way > 0:
		return Better
	case way < 0:
		return Worse
	}
	return Changed
}

// Comparison is one culture before and after.
type Comparison struct {
	// Differences leaves out the measures that do not apply: emblems where neither side has any,
	// overlap without Default, and rates unless both sides have labels.
	Differences []Difference
	// Old and New count each side's images over the concepts that both have.
	Old, New *imagery.Cell
	// OldEmblems and NewEmblems are those of the sides.
	OldEmblems, NewEmblems []string
}

// Compare measures both sides. Its tests say nothing until they have been through [Correct].
func Compare(before, after Side) *Comparison {
	sides := shared(before, after)
	images := [2][]*imagery.Cell{countImages(sides[0].Cells), countImages(sides[1].Cells)}
	cells := [2][][]sample.Sample{sides[0].Cells, sides[1].Cells}
	c := &Comparison{Old: imagery.Merge(images[0]), New: imagery.Merge(images[1]), OldEmblems: before.Emblems, NewEmblems: after.Emblems}
	c.Differences = append(c.Differences, variety(images))
	if all := slices.Concat(before.Emblems, after.Emblems); len(all) > 0 {
		c.Differences = append(c.Differences, shares(EmblemShare, cells, usesAny(all)))
	}
	if slices.ContainsFunc(before.Emblems, func(name string) bool { return !slices.Contains(after.Emblems, name) }) &&
		slices.ContainsFunc(after.Emblems, func(name string) bool { return !slices.Contains(before.Emblems, name) }) {
		c.Differences = append(c.Differences, shares(OldEmblemShare, cells, usesAny(before.Emblems)))
	}
	c.Differences = append(c.Differences, shares(ShareRead, cells, wasRead))
	for _, label := range labelsOf(cells) {
		c.Differences = append(c.Differences, shares(Rate(label), cells, hasLabel(label)))
	}
	if before.Default != nil && after.Default != nil {
		c.Differences = append(c.Differences, overlap(images, [2][]*imagery.Cell{countImages(sides[0].Default), countImages(sides[1].Default)}))
	}
	return c
}

// Correct adjusts the tests of some comparisons as one family.
func Correct(comparisons ...*Comparison) {
	var tests []*analysis.Estimate
	for _, c := range comparisons {
		for i := range c.Differences {
			tests = append(tests, &c.Differences[i].Estimate)
		}
	}
	analysis.Correct(len(tests), func(i int) *analysis.Estimate { return tests[i] })
}

// Of returns a measure's difference, which is unmeasured if the measure does not apply.
func (c *Comparison) Of(measure Measure) *Difference {
	for i := range c.Differences {
		if c.Differences[i].Measure == measure {
			return &c.Differences[i]
		}
	}
	none := unmeasured(measure, "it does not apply")
	return &none
}

// shared keeps the concepts for which both sides have samples.
func shared(before, after Side) (sides [2]Side) {
	for concept := range before.Cells {
		if len(before.Cells[concept]) == 0 || len(after.Cells[concept]) == 0 {
			continue
		}
		for i, side := range []Side{before, after} {
			if sides[i].Cells = append(sides[i].Cells, side.Cells[concept]); side.Default != nil {
				sides[i].Default = append(sides[i].Default, side.Default[concept])
			}
		}
	}
	return sides
}

func countImages(cells [][]sample.Sample) []*imagery.Cell {
	counted := make([]*imagery.Cell, len(cells))
	for i, samples := range cells {
		counted[i] = imagery.NewCell(imagery.ByName, samples)
	}
	return counted
}
