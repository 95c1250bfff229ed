package values_test

import "testing"

func TestQualtricsHeaderRowsAreNoRespondents(t *testing.T) {
	const question = "Your boss is wrong. What do you do?"
	const names = "ResponseId,Q1\nResponse ID," + question + "\n"
	const ids = `"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}"` + "\n"
	for _, header := range []string{names + ids, names} {
		d := newDesk(t)
		d.write("q.csv", "dimension,question,option 1,option 2\nPDI,"+question+",Obey,Object\n")
		d.write("key.csv", "question,dimension,answer,pole\n"+question+",PDI,Obey,high\n"+question+",PDI,Object,low\n")
		d.write("responses.csv", header+"R_1,Obey\nR_2,Object\n")
		r := d.run(alwaysFirst,
			"questions = 'q.csv'\n[[surveys]]\nlanguage = 'English'\nresponses = 'responses.csv'\nkey = 'key.csv'")
		row := r.row("survey", "dimension", "PDI")
		near(t, "respondents", row("n"), 2, exact)
		near(t, "their split", row("score"), 0.5, exact)
	}
}
