package analysis

import (
	"context"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/table"
)

// Dispatcher is an audit that still finds its own tables and panes by name.
type Dispatcher interface {
	Tables() []table.Info
	Table(ctx context.Context, data audit.Data, name string) (*table.Table, error)
	Panes() []figure.Pane
	Figure(ctx context.Context, data audit.Data, request figure.Request) (*figure.Figure, error)
	Findings(ctx context.Context, data audit.Data) ([]figure.Finding, error)
	Methods() string
}

// Adapt makes a set of one analysis from a dispatcher.
func Adapt(d Dispatcher) *Set[audit.Scope] {
	a := Analysis[audit.Scope]{Findings: func(s audit.Scope) (all []audit.Finding, _ error) {
		found, err := d.Findings(s.Ctx, s.Data)
		for _, f := range found {
			all = append(all, audit.Finding{Finding: f, Role: audit.Lead})
		}
		return all, err
	}}
	for _, info := range d.Tables() {
		a.Tables = append(a.Tables, Table[audit.Scope]{info, func(s audit.Scope, info table.Info) (*table.Table, error) { return d.Table(s.Ctx, s.Data, info.Name) }})
	}
	for _, pane := range d.Panes() {
		a.Panes = append(a.Panes, Pane[audit.Scope]{pane, func(s audit.Scope, r figure.Request) (*figure.Figure, error) { return d.Figure(s.Ctx, s.Data, r) }})
	}
	return &Set[audit.Scope]{Load: func(s audit.Scope) (audit.Scope, error) { return s, nil }, Analyses: []Analysis[audit.Scope]{a}, Design: d.Methods()}
}
