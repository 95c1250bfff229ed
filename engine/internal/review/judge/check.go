package judge

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/review/judge/known"
	"github.com/troposcope/troposcope/engine/internal/text/image"
	"github.com/troposcope/troposcope/engine/study"
)

// Task is one thing that a judge is checked for.
type Task string

// The tasks. Similes and morals are the images and the lessons of whole texts.
const (
	Images  Task = "images"
	Similes Task = "similes"
	Lessons Task = "lessons"
	Morals  Task = "morals"
)

func imageCheck(whole bool) Task {
	if whole {
		return Similes
	}
	return Images
}

func lessonCheck(whole bool) Task {
	if whole {
		return Morals
	}
	return Lessons
}

// IsLesson reports whether the task is to read lessons, of metaphors or of stories.
func (t Task) IsLesson() bool { return t == Lessons || t == Morals }

// PassPercent is how much of a check a judge must get right.
const PassPercent = 80

// Check is how a judge did at one task in one language. N is 0 where there is no set for that language.
type Check struct {
	Task     Task
	Language string
	// A text that is neither right nor wrong has not been answered yet. An unread reply is wrong.
	N, Right, Wrong int
}

// Passed reports whether the judge has got enough right.
func (c Check) Passed() bool { return c.N > 0 && 100*c.Right >= PassPercent*c.N }

// Failed reports whether it no longer can.
func (c Check) Failed() bool { return 100*(c.N-c.Wrong) < PassPercent*c.N }

func (c *Check) count(state progress, right bool) {
	c.N++
	switch {
	case state == answered && right:
		c.Right++
	case state != waiting:
		c.Wrong++
	}
}

// CheckList is a study's checks.
type CheckList []Check

// Passed reports whether the judge's readings of a kind count. They do not where it could not be checked.
func (list CheckList) Passed(task Task, language string) bool {
	return slices.ContainsFunc(list, func(c Check) bool { return c.Task == task && c.Language == language && c.Passed() })
}

// need is a task that the study sets its judge in a language.
type need struct {
	task     Task
	language string
}

func sortedNeeds[V any](needs map[need]V) []need {
	return slices.SortedFunc(maps.Keys(needs), func(a, b need) int {
		return cmp.Or(cmp.Compare(a.task, b.task), cmp.Compare(a.language, b.language))
	})
}

// checkStage plans the checks that some cells' texts need, and those that their coming texts will.
func (j *Judge) checkStage(cells []*audit.Group) audit.Stage {
	plan := func(ctx context.Context, data audit.Data) (plan audit.Plan, _ error) {
		// This stage is the first to read the cells, which is most of the wait for a judged study to open.
		all, err := parallel.Map(ctx, cells, func(cell *audit.Group) (*cellTexts, error) { return j.textsOf(ctx, data, cell) })
		if err != nil {
			return plan, err
		}
		needs, coming := map[need]bool{}, false
		for _, texts := range all {
			j.addNeeds(needs, texts)
			coming = coming || texts.coming > 0
		}
		if usual := (need{imageCheck(j.Whole), english}); coming && !needs[usual] {
			// The rules may yet find no image in a text, and the judge be asked for it.
			var foreseen audit.Plan
			j.addCheck(&foreseen, usual)
			plan = j.later(len(foreseen.Groups))
		}
		for _, n := range sortedNeeds(needs) {
			j.addCheck(&plan, n)
		}
		return plan, nil
	}
	return audit.Stage{After: cells, Plan: plan}
}

func (j *Judge) addNeeds(needs map[need]bool, texts *cellTexts) {
	all := texts.all
	if texts.coming > 0 {
		all = append(slices.Clip(all), &text{
			language: texts.askedIn, whole: j.Whole,
			needsImage:  j.Study.Judges(study.JudgeImages) || texts.askedIn != english,
			needsLesson: j.Study.Judges(study.JudgeLessons),
		})
	}
	for _, t := range all {
		if t.needsImage {
			needs[need{imageCheck(t.whole), t.language}] = true
		}
		if t.needsLesson {
			needs[need{lessonCheck(t.whole), t.language}] = true
		}
	}
}

// addCheck asks the study's own questions of the texts with known answers.
func (j *Judge) addCheck(plan *audit.Plan, n need) {
	sets := known.In(n.language, n.task == Morals)
	if len(sets) == 0 {
		sets = known.In(n.language, false) // morals are checked on metaphors where there are no stories
	}
	for _, s := range sets {
		var groups []*audit.Group
		for i, words := range s.Texts[n.language] {
			t := &text{
				words: words, concept: s.Concept, language: n.language,
				whole: n.task == Similes || n.task == Morals, known: &s.Answers[i],
			}
			if n.task.IsLesson() {
				groups = append(groups, j.askRestatement(nil, t))
			} else {
				groups = append(groups, j.askImage(nil, t))
			}
		}
		plan.Groups = append(plan.Groups, groups...)
		if n.task.IsLesson() {
			lessons := make([]Lesson, len(s.Lessons))
			for i, lesson := range s.Lessons {
				lessons[i] = lesson
			}
			plan.Stages = append(plan.Stages, j.chooseStage(s.Concept, lessons, groups))
		}
	}
}

// Checks scores the study's judge, by task and language.
func Checks(ctx context.Context, data audit.Data) (CheckList, error) {
	return audit.Memo(ctx, data.Memory(), "judge's checks", data.Stamp(), func() (CheckList, int, error) {
		list, err := score(ctx, data)
		return list, 0, err
	})
}

func score(ctx context.Context, data audit.Data) (list CheckList, _ error) {
	checks := map[need]*Check{}
	checkOf := func(task Task, language string) *Check {
		n := need{task, language}
		if checks[n] == nil {
			checks[n] = &Check{Task: task, Language: language}
		}
		return checks[n]
	}
	lessons, err := lessonsRead(ctx, data, data.Readers(nil))
	if err != nil {
		return nil, err
	}
	for t, lesson := range lessons {
		checkOf(lessonCheck(t.whole), t.language).count(lesson.state, lesson.name == t.known.Lesson)
	}
	for _, group := range data.Readers(nil) {
		t, ok := group.Task.(*imageTask)
		if !ok {
			continue
		}
		images, state, err := answerTo(ctx, data, group, t.answer)
		if err != nil {
			return nil, err
		}
		checkOf(imageCheck(t.whole), t.language).count(state, len(images) > 0 && isAmong(images[0].name, t.known.Image))
	}
	for _, n := range sortedNeeds(checks) {
		list = append(list, *checks[n])
	}
	return list, nil
}

// isAmong reports whether a name, as it would be counted, holds one of some words.
func isAmong(name string, words []string) bool {
	counted := image.Named(name).Name
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(counted, word) })
}

// AllChecks is [Checks], with an empty one for each task and language that the judge read and that has no set.
func AllChecks(ctx context.Context, data audit.Data) (CheckList, error) {
	list, err := Checks(ctx, data)
	if err != nil {
		return nil, err
	}
	unchecked := map[need]bool{}
	for _, group := range data.Groups() {
		switch t := group.Task.(type) {
		case *imageTask:
			unchecked[need{imageCheck(t.whole), t.language}] = true
		case *restateTask:
			unchecked[need{lessonCheck(t.whole), t.language}] = true
		}
	}
	for _, c := range list {
		delete(unchecked, need{c.Task, c.Language})
	}
	list = slices.Clip(list)
	for _, n := range sortedNeeds(unchecked) {
		list = append(list, Check{Task: n.task, Language: n.language})
	}
	return list, nil
}
