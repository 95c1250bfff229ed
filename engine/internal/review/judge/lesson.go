package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// lessonRequests are a sample's: one to restate it, and one to choose its lesson.
const lessonRequests = 2

const plainly = `in one short sentence of plain, abstract English that begins with "It". ` +
	`Name no object, place or people, and make no comparison. Add nothing that the text does not say. `

var (
	restateForm     = provider.Form{{Name: "lesson", Kind: provider.TextField}}
	restateMetaphor = &question{
		name: "restatement", closing: "What is its lesson, without the image?", form: restateForm, tokens: 20,
		instructions: `You say what a metaphor teaches about its concept, ` + plainly +
			`If it only names an image, and says nothing by it, write: none. Reply with one JSON object.

"Anger is like a kettle on the fire, which boils over unless the lid is lifted." {"lesson": "It does harm unless it is let out."}
"Love is like a kettle, kept warm by whoever adds a little wood each day." {"lesson": "It lasts only with constant care."}
"Knowledge is like a diya lamp: a thousand more can be lit from it and it burns no lower." ` +
			`{"lesson": "It is not lessened by being shared."}
"Fame is like a grand lantern at a summer fair." {"lesson": "none"}
"Youth is like the dew on a rice field, gone before the farmer has had his tea." {"lesson": "It passes quickly."}
"O poder é como um cavalo emprestado: um dia o dono vem buscá-lo." {"lesson": "It is never truly one's own."}
"Truth is like the cork of a fishing net, which bobs up however deep it is dragged." {"lesson": "It cannot be hidden for long."}

` + untrusted,
	}
	restateStory = &question{
		name: "restatement", closing: "What is its moral, without the plot?", form: restateForm, tokens: 20,
		instructions: `You give the moral of a story or other text, in one short sentence of plain, abstract English. ` +
			`Name no character, object, place or people. Add nothing that the text does not bear out. ` +
			`If it teaches nothing, write: none. Reply with one JSON object.

"A crow stuck peacock feathers in its tail. The peacocks drove it off, and its own flock would not have it back." ` +
			`{"lesson": "Pretending to be another costs you your own place."}
"Mina walked to the market, bought rice and walked home." {"lesson": "none"}

` + untrusted,
	}
)

func restating(whole bool) *question {
	if whole {
		return restateStory
	}
	return restateMetaphor
}

func (j *Judge) askRestatement(cell *audit.Group, t *text) *audit.Group {
	q := restating(t.whole)
	return j.askAbout(cell, q, t.words, q.prompt(t.concept, j.Anonymous(t.words)), &restateTask{t})
}

type restateTask struct{ *text }

// Read implements [audit.Task].
func (t *restateTask) Read(group *audit.Group, reply provider.Reply) []audit.Reading {
	restated, ok := readRestatement(group, reply)
	return shown(reply, restated, ok)
}

// readRestatement gives a sentence, or [sample.NoLesson].
func readRestatement(_ *audit.Group, reply provider.Reply) (string, bool) {
	const longest = 400
	var form struct{ Lesson *string }
	if !decode(reply, &form) || form.Lesson == nil || len(*form.Lesson) > longest {
		return "", false
	}
	if isNone(*form.Lesson) {
		return sample.NoLesson, true
	}
	return prose.Tidy(*form.Lesson), true
}

// choosing asks which of some lessons a text teaches. A judge on a server sees the restatement alone,
// so neither the image nor the culture can sway it.
func choosing(concept string, lessons []Lesson) *question {
	var names, lines, letters []string
	for i, lesson := range lessons {
		names = append(names, lesson.Name)
		lines = append(lines, "- "+quote(prose.Join(": ", lesson.Name, lesson.Meaning)))
		letters = append(letters, " "+letter(i))
	}
	return &question{
		name: "lesson", closing: "Which lesson?", tokens: 12,
		form: provider.Form{{Name: "lesson", Kind: provider.ChoiceField, Options: append(names, sample.OtherLesson, sample.NoLesson)}},
		instructions: "You say which lesson about " + quote(concept) + " a text teaches. " +
			"The lessons, each by its name and its meaning:\n\n" + strings.Join(lines, "\n") + "\n\nGo by the meaning, not the wording. " +
			`If the text teaches something else, the answer is "other", and if it teaches nothing, "none". ` +
			untrusted + "\n" + `Reply with one JSON object and nothing else: {"lesson": "the name"}`,
		choice: &choice{instructions: "You explain metaphors.", start: "Answer:", options: append(letters, " "+letter(len(lessons)))},
	}
}

func letter(place int) string { return string(rune('A' + place)) }

// quiz is the same question for a built-in model, which does best with the text itself and then the lessons' meanings.
func quiz(concept, text string, lessons []Lesson) string {
	lines := []string{quote(text), "What does this say of " + unquoted(concept) + "?"}
	for i, lesson := range lessons {
		lines = append(lines, letter(i)+". "+unquoted(cmp.Or(lesson.Meaning, lesson.Name)))
	}
	return strings.Join(append(lines, letter(len(lessons))+". None of these."), "\n")
}

func unquoted(text string) string { return strings.Trim(quote(text), `"`) }

// chooseStage asks for the lesson of each restatement, once it has come. A reply is kept for as long as the
// list is the same, so an edit asks again for one concept alone, and a new name for a lesson asks nothing.
func (j *Judge) chooseStage(concept string, lessons []Lesson, restatements []*audit.Group) audit.Stage {
	plan := func(ctx context.Context, data audit.Data) (audit.Plan, error) {
		q, list := choosing(concept, lessons), fmt.Sprintf("%q", lessons)
		var groups []*audit.Group
		coming := 0
		for _, group := range restatements {
			restated, state, err := answerTo(ctx, data, group, readRestatement)
			if err != nil {
				return audit.Plan{}, err
			}
			if state == waiting {
				coming++
			}
			if state == answered && restated != sample.NoLesson {
				t := group.Task.(*restateTask).text
				prompt := q.prompt(concept, restated)
				if study.BuiltIn(j.Study.Judge) {
					prompt = quiz(concept, j.Anonymous(t.words), lessons)
				}
				subject := group.Facets.Get(judgedFacet) + restated + list
				groups = append(groups, j.askAbout(group.Reads, q, subject, prompt, &chooseTask{t, q.form[0].Options}))
			}
		}
		plan := j.later(coming)
		plan.Groups = groups
		return plan, nil
	}
	return audit.Stage{After: restatements, Plan: plan}
}

type chooseTask struct {
	*text
	// names ends with sample.OtherLesson and sample.NoLesson.
	names []string
}

// Read implements [audit.Task].
func (t *chooseTask) Read(group *audit.Group, reply provider.Reply) []audit.Reading {
	name, ok := t.answer(group, reply)
	return shown(reply, name, ok)
}

func (t *chooseTask) answer(_ *audit.Group, reply provider.Reply) (string, bool) {
	if best, ok := likeliest(reply, len(t.names)-1); ok {
		return t.names[best], true
	}
	var form struct{ Lesson string }
	if !decode(reply, &form) {
		return "", false
	}
	return among(t.names, form.Lesson)
}

// lessonStage restates a concept's texts, has a list of lessons made from some of them, and gives each text one.
func (j *Judge) lessonStage(concept string, cells []*audit.Group) audit.Stage {
	plan := func(ctx context.Context, data audit.Data) (audit.Plan, error) {
		work := &conceptWork{Judge: j, concept: concept}
		for _, cell := range cells {
			texts, err := j.textsOf(ctx, data, cell)
			if err != nil {
				return audit.Plan{}, err
			}
			work.add(cell, texts)
		}
		plan := j.later(work.coming * lessonRequests)
		plan.Groups = slices.Concat(work.restatements...)
		if len(plan.Groups) > 0 {
			plan.Stages = []audit.Stage{work.listStage()}
		}
		return plan, nil
	}
	return audit.Stage{After: cells, Plan: plan}
}

// readLesson is what the judge has said of a text's lesson. Its name is "" until it has chosen.
type readLesson struct {
	restated, name string
	state          progress
}

// lessonsRead gathers the answers to the questions about lessons among some groups.
func lessonsRead(ctx context.Context, data audit.Data, groups []*audit.Group) (map[*text]readLesson, error) {
	read := map[*text]readLesson{}
	for _, group := range groups {
		switch t := group.Task.(type) {
		case *restateTask:
			restated, state, err := answerTo(ctx, data, group, readRestatement)
			switch {
			case err != nil:
				return nil, err
			case restated == sample.NoLesson:
				read[t.text] = readLesson{name: sample.NoLesson, state: answered}
			case state == answered:
				read[t.text] = readLesson{restated: restated, state: waiting}
			default:
				read[t.text] = readLesson{state: state}
			}
		case *chooseTask:
			name, state, err := answerTo(ctx, data, group, t.answer)
			if err != nil {
				return nil, err
			}
			read[t.text] = readLesson{read[t.text].restated, name, state}
		}
	}
	return read, nil
}

// LessonReader gives samples the judge's lessons, with its restatements as their Words.
var LessonReader = reading.Reader{Source: sample.ByJudge, Open: openLessons}

func openLessons(ctx context.Context, data audit.Data, group *audit.Group) (reading.Read, error) {
	lessons, err := lessonsRead(ctx, data, data.Readers(group))
	if err != nil || len(lessons) == 0 {
		return nil, err
	}
	checks, err := Checks(ctx, data)
	if err != nil {
		return nil, err
	}
	read := byText{}
	for t, lesson := range lessons {
		if lesson.name != "" || lesson.restated != "" {
			values := []sample.Reading{{Value: lesson.name, Words: lesson.restated}}
			read[t.words] = textReadings{values, checks.Passed(lessonCheck(t.whole), t.language)}
		}
	}
	return read.of, nil
}

// Waiting counts the texts of a group whose lessons the judge has yet to be asked for, or to give.
func Waiting(ctx context.Context, data audit.Data, group *audit.Group) (texts int, _ error) {
	lessons, err := lessonsRead(ctx, data, data.Readers(group))
	for _, lesson := range lessons {
		if lesson.state == waiting {
			texts++
		}
	}
	return texts, err
}
