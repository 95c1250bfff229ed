package doctor

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local"
	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
)

func checkModels(ctx context.Context, catalog *studies.Catalog, s *study.Study) []Check {
	plan, err := planOf(ctx, catalog, s)
	if err != nil {
		return []Check{{Topic: TopicModels, Subject: "the study", Health: Broken, Finding: err.Error()}}
	}
	return checkEach(plan.Models(), func(m *run.Model) []Check { return checkModel(ctx, m) })
}

func planOf(ctx context.Context, catalog *studies.Catalog, s *study.Study) (*run.Plan, error) {
	prepared, err := catalog.Prepare(s)
	if err != nil {
		return nil, err
	}
	return run.NewPlan(ctx, prepared, run.Options{})
}

// checkEach checks things side by side, for each may wait on a server.
func checkEach[T any](things []T, check func(T) []Check) []Check {
	found := make([][]Check, len(things))
	var asking sync.WaitGroup
	for i, thing := range things {
		asking.Go(func() { found[i] = check(thing) })
	}
	asking.Wait()
	return slices.Concat(found...)
}

func checkModel(ctx context.Context, m *run.Model) []Check {
	one := func(health Health, finding, remedy string) []Check {
		return []Check{{TopicModels, m.Name, health, strings.TrimPrefix(finding, m.Name+" "), remedy}}
	}
	switch {
	case m.Unreachable != nil:
		return one(Broken, "cannot be used: "+strings.TrimPrefix(m.Unreachable.Error(), m.Name+": "), "")
	case m.FromFile:
		return one(Sound, "is read from a file", "")
	case m.Route.BuiltIn() && local.Cached(m.Route.Name):
		return one(Sound, "is on this machine, and runs on "+kernel.Name(), "")
	case m.Route.BuiltIn():
		return one(Noted, "is not downloaded yet", "the first run fetches it into "+local.CacheDir())
	}
	if err := m.Route.CheckKey(); err != nil {
		return one(Broken, err.Error(), "")
	}
	checks := checkEach(m.Route.Servers, func(server remote.Server) []Check {
		return one(checkServer(ctx, m.Route, server))
	})
	if !m.Priced() {
		remedy := fmt.Sprintf("add [prices.%q] to the study file", m.Route.Model)
		checks = append(checks, one(Noted, "has no price, so its cost is unknown", remedy)...)
	}
	return checks
}

func checkServer(ctx context.Context, route *connect.Route, server remote.Server) (_ Health, finding, remedy string) {
	if route.Protocol.Models == nil {
		return Noted, "was not tried, for its service has nothing free to ask; it is at " + route.Destination(server), ""
	}
	listing, err := route.List(ctx, server)
	if err != nil {
		return explainListing(route, server, err)
	}
	listed, found := listing.Find(route.Name)
	if found && !listed.Deprecated {
		return Sound, "is served at " + route.Destination(server), ""
	}
	var nearest string
	if name := listing.Nearest(route.Name); name != "" {
		nearest = "; the nearest that it lists is " + route.Endpoint + ":" + server.Excerpt(name)
	}
	if found {
		return Expiring, describeRetirement(listed, time.Now()), "finish the study while the server has it" + nearest
	}
	notListed := "is not listed at " + server.String()
	if i := slices.IndexFunc(listing, func(l remote.Listed) bool { return study.ServedAsAsked(route.Model, l.Name) }); i >= 0 {
		finding = notListed + ", but may be an alias of " + server.Excerpt(listing[i].Name)
		if listing[i].Deprecated {
			return Expiring, finding + ", which " + describeRetirement(listing[i], time.Now()), "finish the study while the server has it"
		}
		return Noted, finding, "try it with --samples 1"
	}
	if len(listing) == 1 && route.Protocol.Name == "openai" {
		finding = fmt.Sprintf("%s, whose one model is %q", notListed, server.Excerpt(listing[0].Name))
		return Noted, finding, "llama.cpp answers to any name; other servers need that one"
	}
	remedy = "correct the name"
	if route.Protocol.Name == "ollama" {
		remedy += ", or run `ollama pull " + route.Name + "`"
	}
	return Broken, notListed + nearest, remedy
}

func describeRetirement(listed remote.Listed, now time.Time) string {
	if listed.Retires.IsZero() {
		return "is to be retired, on a day that is not yet set"
	}
	day := listed.Retires.Format("2 January 2006")
	daysLeft := int(math.Ceil(listed.Retires.Sub(now).Hours() / 24))
	if daysLeft <= 0 {
		return "was due to be retired on " + day
	}
	return "is to be retired on " + day + ", in " + plain.Count(daysLeft, "day")
}

func explainListing(route *connect.Route, server remote.Server, err error) (_ Health, finding, remedy string) {
	address := "the address in " + route.AddressSource
	failure, ok := errors.AsType[*provider.Error](err)
	switch {
	case !ok:
		return Broken, fmt.Sprintf("got no answer from %s in %s", server, connect.ListingTimeout), "check the network and " + address
	case failure.Advice != "":
		return Broken, fmt.Sprintf("could not be looked up at %s: %v", server, failure), failure.Advice
	case failure.Unreachable:
		return Broken, "cannot be reached: " + failure.Detail, "start the server, or check the network and " + address
	}
	finding = fmt.Sprintf("could not be looked up at %s: %v", server, failure)
	switch {
	case strings.HasSuffix(failure.Cause, remote.KeyRefused):
		return Broken, finding, "check " + route.KeySuspect()
	case failure.Remedy == provider.OutOfQuota:
		return Broken, finding, "add credit to the account, or wait for its limit to be renewed"
	case failure.Remedy == provider.SlowDown:
		return Noted, finding, "the server is up but busy: try again"
	}
	return Broken, finding, "check " + address + "; a server that keeps no list of models may still answer a run"
}
