package main

import "testing"

func TestARoundIsAskedAfreshAndNamedWithAnAt(t *testing.T) {
	d := newDesk(t, "")
	d.expect(exitDone, "run study.toml --samples 2 --study me@work", "me@work: 12 of 12")
	d.expect(exitDone, "run study.toml --samples 2", "nothing to ask for")
	d.expect(exitDone, "run study.toml --samples 2 --round dec", "12 new replies", "study@dec: 12 of 12")
	d.expect(exitDone, "run study.toml --samples 2 --study study@dec", "nothing to ask for")
	d.expect(exitDone, "run --study study@jan", "12 new replies", "study@jan: 12 of 12")
	d.expect(exitDone, "run --study study@jan --round dec", "nothing to ask for", "study@dec: 12 of 12")
	d.expect(exitDone, "report --study study@jan", "round jan")
	d.expect(exitBadInput, "run --study study --round a@b", "no @ or ~")
	d.expect(exitDone, "studies delete study@jan --yes", "12 replies")
}
