package launch

import (
	"cmp"
	"errors"

	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui/internal/dialog"
)

const anotherJudge = "another model"

// ReadLessons asks which judge is to read the lessons, and then shows its cost or its wait. Nothing is asked before that.
func (l *Launcher) ReadLessons(then func()) {
	view := l.store.Study.Live
	judges := append(studies.Judges(view.Study()), anotherJudge)
	judge := dialog.Line("Judge", judges[0], "")
	judge.Options = judges
	typed := dialog.Line("Model", "", "PROVIDER:NAME, such as ollama:qwen3:32b")
	typed.ShownIf(func() bool { return judge.Text() == anotherJudge })
	f := &dialog.Form{
		Title: "Read the lessons", Verb: "see the cost", Fields: []*dialog.Field{judge, typed},
		Intro: "A judge, which is a model, reads what each metaphor teaches. That tells translation from thinking. " +
			"It is checked on texts with known answers first. The built-in judge restates well, but fails that check, " +
			"and so gives no verdict.",
	}
	f.Submit = func() error {
		model := cmp.Or(typed.Text(), judge.Text())
		if model == anotherJudge {
			return errors.New("name a model, or press Esc")
		}
		l.Propose(Request{Form: f, Question: "Have the lessons read?", Then: then, Study: func() (*study.Study, error) {
			s := view.Study()
			if s.Judges(study.JudgeLabels) {
				s.JudgeReads = joined(s.JudgeReads, []string{study.JudgeLabels})
			}
			s.Judge, s.JudgeReads = model, joined(s.JudgeReads, []string{study.JudgeLessons})
			return s, nil
		}})
		return nil
	}
	l.ui.Post(f)
}
