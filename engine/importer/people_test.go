package importer_test

import (
	"errors"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestAFormInAnotherLanguageComesInAsItIs(t *testing.T) {
	const form = "Carimbo de data/hora,Nome,Complete: O tempo é como ___,時間は…のようだ\n2026/01/02,Ann Lee,um rio,川\n"
	options := engine.ImportOptions{People: "class", Constants: []string{"culture=Brazil"}}
	b := enginetest.NewBench(t)
	if _, err := b.ImportText("form.csv", form, options); !errors.Is(err, engine.ErrInput) {
		t.Errorf("with no model to stand beside, got %v", err)
	}
	must.Get(b.ImportText("model.csv", enginetest.OneCell("pot"), engine.ImportOptions{}))
	first := must.Get(b.ImportText("form.csv", form, options))
	second := must.Get(b.ImportText("form.csv", form, options))
	if first.Added != 2 || second.Added != 0 {
		t.Errorf("added %d, and then %d: %q", first.Added, second.Added, first.Notes)
	}
	b.Holds(b.CSV(b.ViewOf(""), "people_texts"), "class,Time,Brazil,", ",um rio,", ",川,")
	options.People = "m"
	if _, err := b.ImportText("form.csv", form, options); !errors.Is(err, engine.ErrInput) {
		t.Errorf("under a model's name, got %v", err)
	}
}
