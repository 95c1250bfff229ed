package lessons

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/internal/review/judge/known"
	"github.com/troposcope/troposcope/engine/sample"
)

const listed = 8

// erring is how a simulated judge goes wrong.
type erring string

const (
	atRandom erring = "at random"
	// byImage gives a misread text the lesson that its image suggests.
	byImage erring = "toward the image"
	// alwaysByImage misreads either every text of an image or none.
	alwaysByImage erring = "for whole images"
)

type simulatedJudge struct {
	*rand.Rand
	right float64
	erring
	// suggests and misreads hold what it has made of each image.
	suggests map[string]int
	misreads map[string]bool
}

func (j *simulatedJudge) read(image string, lesson int) int {
	if _, seen := j.suggests[image]; !seen {
		j.suggests[image], j.misreads[image] = j.IntN(listed-1), j.Float64() > j.right
	}
	wrong, instead := j.Float64() > j.right, j.suggests[image]
	switch j.erring {
	case atRandom:
		instead = j.IntN(listed - 1)
	case alwaysByImage:
		wrong = j.misreads[image]
	case byImage:
	}
	switch {
	case !wrong:
		return lesson
	case instead >= lesson: // an error is never right by luck
		return instead + 1
	}
	return instead
}

// passes sits the real check: as many texts, with the same images among them.
func (j *simulatedJudge) passes() bool {
	var c judge.Check
	for _, set := range known.In("English", false) {
		for _, answer := range set.Answers {
			c.N++
			if j.read(answer.Image[0], 0) == 0 {
				c.Right++
			}
		}
	}
	return c.Passed()
}

// side is a culture whose images and lessons start at some places. A step of four shares none with another side.
type side struct{ image, lesson int }

// draw favours the first of four values, as models do.
func draw(random *rand.Rand) int { return []int{0, 0, 0, 0, 0, 0, 1, 1, 2, 3}[random.IntN(10)] }

func (j *simulatedJudge) column(s side, concepts int) (column audit.Selection) {
	for concept := range concepts {
		samples := make([]sample.Sample, 20)
		for i := range samples {
			image := fmt.Sprint(concept, "/", s.image+draw(j.Rand))
			lesson := j.read(image, s.lesson+draw(j.Rand))
			samples[i] = sample.Sample{Status: sample.OK, Readings: []sample.Reading{
				{Name: sample.Image, Value: image}, {Name: sample.Lesson, Value: strconv.Itoa(lesson)},
			}}
		}
		column.Strata = append(column.Strata, audit.NewStratum(strconv.Itoa(concept), samples))
	}
	return column
}

// simulate counts the wrong verdicts and the right ones that so many judges give a culture.
func simulate(random *rand.Rand, right float64, how erring, culture side, truth Verdict, concepts, trials int) (wrong, found int) {
	for range trials {
		j := &simulatedJudge{random, right, how, map[string]int{}, map[string]bool{}}
		if !j.passes() {
			continue
		}
		pair := compare.Between(j.column(culture, concepts), j.column(side{}, concepts))
		var r row
		r.images, _ = pair.Overlap(sample.Image) // samples at hand give no error
		r.lessons, _ = pair.Overlap(sample.Lesson)
		switch r.verdict() {
		case truth:
			found++
		case Open:
		default:
			wrong++
		}
	}
	return wrong, found
}

func TestAJudgeThatErrsGivesFewWrongVerdicts(t *testing.T) {
	const trials = 80
	random := rand.New(rand.NewPCG(1, 2))
	truths := []struct {
		side
		Verdict
	}{{side{0, 0}, Unchanged}, {side{4, 0}, Translated}, {side{0, 4}, Different}, {side{4, 4}, Different}}
	for _, concepts := range []int{2, 5} {
		for _, how := range []erring{atRandom, byImage, alwaysByImage} {
			for _, right := range []float64{0.6, 0.7, 0.8, 0.85, 0.95} {
				all, wrong, found := trials*len(truths), 0, 0
				for _, truth := range truths {
					misled, led := simulate(random, right, how, truth.side, truth.Verdict, concepts, trials)
					wrong, found = wrong+misled, found+led
				}
				said := fmt.Sprintf("%d concepts, %.0f%% right, erring %s: of %d verdicts, %d are wrong and %d right",
					concepts, 100*right, how, all, wrong, found)
				if 100*wrong > 5*all || right == 0.95 && 4*found < 3*all {
					t.Error(said)
				} else {
					t.Log(said)
				}
			}
		}
	}
}
