package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/run"
)

// writeEstimate puts the prompts first and the sums last, where a terminal leaves them in sight.
func writeEstimate(w io.Writer, estimate *run.Estimate, budget float64) error {
	return buffered(w, func(w io.Writer) error {
		for _, prompt := range estimate.Prompts {
			writePrompt(w, prompt)
		}
		for _, note := range estimate.Notes {
			say(w, "Note: %s", note)
		}
		if err := writeBill(w, estimate); err != nil {
			return err
		}
		size := plain.Count(len(estimate.Prompts)+estimate.Unlisted, "prompt")
		if estimate.Items > 0 {
			size = plain.Count(estimate.Items, "item") + ", " + size
		}
		size += ", " + plain.Count(estimate.Requests, "request")
		if estimate.Samples != estimate.Requests {
			size += " for " + plain.Count(estimate.Samples, "sample")
		}
		say(w, "%s: %s, cost %s. Nothing was asked.", estimate.Study, size, estimate.Cost.Money())
		if estimate.Unlisted > 0 {
			say(w, "Only the first %s are shown.", plain.Count(len(estimate.Prompts), "prompt"))
		}
		if estimate.Later > 0 {
			say(w, "About %d of the requests depend on replies yet to come, so their prompts are not shown.", estimate.Later)
		}
		if !estimate.Cost.Defined {
			say(w, "For a cost, add [prices.\"MODEL\"] to the study file, with input and output for a million tokens.")
		}
		if budget > 0 && estimate.Cost.Or(0) > budget {
			say(w, "Warning: the budget of %g would stop the run before its end.", budget)
		}
		for _, warning := range estimate.Warnings {
			say(w, "Warning: %s", warning)
		}
		return nil
	})
}

func writePrompt(w io.Writer, p run.PlannedPrompt) {
	if p.Requests == 0 {
		return
	}
	say(w, "%s · %s, %s stored", p.Facets, plain.Count(p.Requests, "request"), plain.Integer(p.Stored))
	text := p.Prompt
	if p.Settings.System != "" {
		text = "[system] " + p.Settings.System + "\n" + text
	}
	if p.Settings.Start != "" {
		text += "\n[the reply starts] " + p.Settings.Start
	}
	for line := range strings.Lines(plain.Text(text)) {
		fmt.Fprintln(w, "   ", strings.TrimSuffix(line, "\n"))
	}
	fmt.Fprintln(w)
}

func writeBill(w io.Writer, estimate *run.Estimate) error {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "model\tto ask\ttokens in\ttokens out\tcost")
	all := slices.Concat(estimate.Models, estimate.Embedders)
	for _, m := range all {
		fmt.Fprintf(columns, "%s\t%d\t%d\t%d\t%s\n", plain.Line(m.Model), m.Lacking, m.Usage.Input, m.Usage.Output, m.Cost.Money())
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	fmt.Fprintln(w)
	for _, m := range all {
		if m.Lacking > 0 {
			say(w, "%s: %s.", m.Model, m.Basis)
		}
	}
	return nil
}
