package main

import (
	"github.com/pdekit/lab/pdekit/price"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/sweep"
)

// priceJSON is the JSON of price, with or without --screen.
type priceJSON[Protocol screenJSON | protocolJSON] struct {
	Label     string              `json:"label"`
	Protocols map[string]Protocol `json:"protocols"`
	Notes     []string            `json:"notes"`
	sweep.Count
}

type screenJSON struct {
	Free    number `json:"free"`
	Ablated number `json:"ablated"`
	Gap     number `json:"gap"`
	Floor   number `json:"floor"`
	// Rejected says that the gap is no larger than the floor.
	Rejected bool   `json:"rejected"`
	Summary  string `json:"summary"`
}

type protocolJSON struct {
	screenJSON
	Constrained   number                   `json:"constrained"`
	Price         number                   `json:"price"`
	Interpretable bool                     `json:"interpretable"`
	Arms          map[string]pricedArmJSON `json:"arms"`
}

type pricedArmJSON struct {
	Score number `json:"score"`
	// Violations has the rates against the arm's own, the declared and the screened signs.
	Violations map[string]number `json:"violations"`
	*costJSON
}

type costJSON struct {
	Price         number `json:"price"`
	Gap           number `json:"gap"`
	Dominance     number `json:"dominance"`
	Floor         number `json:"floor"`
	Interpretable bool   `json:"interpretable"`
	// Intervals has the ends of those of price, gap and dominance.
	Intervals map[string][2]number `json:"intervals"`
}

func newScreening(s price.Screening) priceJSON[screenJSON] {
	out := priceJSON[screenJSON]{s.Label, map[string]screenJSON{}, append([]string{}, s.Notes...), s.Count}
	for _, s := range s.Screens {
		out.Protocols[s.Protocol] = screenJSON{number(s.Free), number(s.Ablated), number(s.Gap.Value), number(s.Floor()), s.Rejects(), s.String()}
	}
	return out
}

func newPricing(r price.Result) priceJSON[protocolJSON] {
	out := priceJSON[protocolJSON]{r.Label, map[string]protocolJSON{}, append([]string{}, r.Notes...), r.Count}
	for _, c := range r.Cells {
		cost := c.Cost(price.Constrained.Name)
		p := protocolJSON{
			screenJSON{number(c.Screen.Free), number(c.Screen.Ablated), number(cost.Gap.Value), number(c.Floor), cost.Gap.Value <= c.Floor, c.Protocol + ": " + cost.String()},
			number(c.Score(price.Constrained.Name).Value), number(cost.Price.Value), cost.Interpretable(), map[string]pricedArmJSON{},
		}
		for _, s := range c.Scores {
			p.Arms[s.Name] = newPricedArm(c, s)
		}
		out.Protocols[c.Protocol] = p
	}
	return out
}

func newPricedArm(c price.Cell, s price.Score) pricedArmJSON {
	rate := func(v price.Violations) number { return number(v.Total().Rate()) }
	arm := pricedArmJSON{Score: number(s.Value), Violations: map[string]number{"own": rate(s.Own()), "declared": rate(s.Declared), "screened": rate(s.Screened)}}
	if cost := c.Cost(s.Name); s.Priced() {
		ends := func(i stats.Interval) [2]number { return [2]number{number(i.Low), number(i.High)} }
		arm.costJSON = &costJSON{
			number(cost.Price.Value), number(cost.Gap.Value), number(cost.Dominance.Value), number(cost.Floor), cost.Interpretable(),
			map[string][2]number{"price": ends(cost.Price), "gap": ends(cost.Gap), "dominance": ends(cost.Dominance)},
		}
	}
	return arm
}
