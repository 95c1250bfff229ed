package meaning

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

type inputs struct {
	Source probe.Source `json:"source"`
	Items  []item       `json:"items"`
}

type item struct {
	ID       string `json:"id"`
	Language string `json:"language,omitempty"`
	Metaphor string `json:"metaphor"`
	// Readings are the right one and the wrong one, which may be "". If the label is Hidden they are
	// in the file's order.
	Readings [2]string `json:"readings"`
	Hidden   bool      `json:"hidden,omitempty"`
	// Weaker are milder forms of the readings, or both "".
	Weaker  [2]string `json:"weaker,omitzero"`
	Partner *partner  `json:"partner,omitempty"`
	// Turns are the item's numbers among its language's two-way and fine-grained questions.
	Turns [2]int `json:"turns"`

	// pair is what the file calls the item's pair, and property is what its right reading names.
	pair, property string
}

// partner is another metaphor with the same property.
type partner struct {
	ID       string `json:"id,omitempty"`
	Metaphor string `json:"metaphor"`
	Reading  string `json:"reading"`
	Property string `json:"property,omitempty"`
	// Given is set for a pair that the file made.
	Given bool `json:"given,omitempty"`
}

// options has the right polarity at its even places, and the right answer first.
func (it *item) options() [4]string {
	return [4]string{it.Readings[0], it.Readings[1], it.Weaker[0], it.Weaker[1]}
}

// references are R, R′ and, if there is one, the wrong reading.
func (it *item) references() []string {
	if it.Readings[1] == "" {
		return []string{it.Readings[0], it.Partner.Reading}
	}
	return []string{it.Readings[0], it.Partner.Reading, it.Readings[1]}
}

func prepare(s *study.Study, earlier []byte) ([]byte, []string, error) {
	if err := probe.Check(s); err != nil {
		return nil, nil, err
	}
	if err := checkTasks(s); err != nil {
		return nil, nil, err
	}
	if earlier != nil {
		return earlier, nil, nil
	}
	in, err := read(s)
	if err != nil {
		return nil, nil, err
	}
	pairUp(in.Items, s.Seed)
	numberTurns(in.Items)
	if err := in.take(s); err != nil {
		return nil, nil, err
	}
	stored, err := json.Marshal(in)
	return stored, in.Source.Notes, err
}

func checkTasks(s *study.Study) error {
	for i, name := range s.Tasks {
		s.Tasks[i] = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(studyTasks, s.Tasks[i]) {
			return fault.Unknown("task", name, studyTasks)
		}
	}
	if len(s.Tasks) == 0 {
		s.Tasks = slices.Clone(studyTasks)
	}
	return nil
}

// take keeps the study's subset of each language, and says which tasks its items are fit for.
func (in *inputs) take(s *study.Study) error {
	all := len(in.Items)
	usable := slices.DeleteFunc(in.Items, func(it item) bool { return len(it.questions(s.Tasks, 0)) == 0 })
	if len(usable) == 0 {
		return fault.Input("none of the %s is fit for %s: "+
			"explain needs a label and another metaphor of the same property or `pair`, "+
			"choice needs a `wrong` reading, and fine needs `weak_reading` and `weak_wrong` "+
			"unless the readings are as plain as \"It is slow\"",
			plain.Count(all, "item"), strings.Join(s.Tasks, " or "))
	}
	languages := languagesOf(usable)
	// Languages can be compared only if each is sampled alike.
	pairedFirst := len(languages) == 1 && slices.Contains(s.Tasks, string(explain))
	in.Items = nil
	for _, language := range languages {
		own := slices.DeleteFunc(slices.Clone(usable), func(it item) bool { return it.Language != language })
		in.Items = append(in.Items, probe.Subset(own, s.Limit, s.Seed, func(it *item) (string, int) {
			switch {
			case it.Hidden:
				return it.Metaphor, 2
			case pairedFirst && it.Partner == nil:
				return it.Metaphor, 1
			}
			return it.Metaphor, 0
		})...)
	}
	if unfit := all - len(usable); unfit > 0 {
		in.Source.Note("%s fit for none of the study's tasks, left out", plain.Count(unfit, "item"))
	}
	if pairedFirst && len(in.Items) < len(usable) && slices.ContainsFunc(usable, func(it item) bool { return it.Partner == nil }) {
		in.Source.Note("limit takes the items that have a pair first")
	}
	in.noteTasks(s.Tasks)
	in.Source.NoteCounts(all, len(in.Items))
	return nil
}

func (in *inputs) noteTasks(tasks []string) {
	asked := map[task]int{}
	for i := range in.Items {
		for _, q := range in.Items[i].questions(tasks, 0) {
			asked[q.task]++
		}
	}
	lacks := map[task]string{explain: "no pair", twoWay: "no wrong reading", fine: "no weaker readings"}
	for _, name := range tasks {
		if n := asked[task(name)]; n == 0 {
			in.Source.Note("%s is not asked, for the items have %s", name, lacks[task(name)])
		} else if n < len(in.Items) {
			in.Source.Note("%s asks about %s; the other %d have %s", name, plain.Count(n, "item"), len(in.Items)-n, lacks[task(name)])
		}
	}
	if languages := languagesOf(in.Items); len(languages) > 1 {
		for i, language := range languages {
			languages[i] = cmp.Or(language, unnamed)
		}
		in.Source.Note("%d languages: %s", len(languages), strings.Join(languages, ", "))
	}
}
