package paper

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
)

// Topic is the claims that one experiment's record settles.
type Topic struct {
	// Place orders the topics. The first paper's are under 200, ten times the number of their figure if they have one.
	Place             int
	Title, Experiment string
	// Selectors are the names of --set that only choose among conditions. Any other makes a run a reduced one.
	Selectors []string
	// Needs has each --set that the paper's settings call for, where the default is not the paper's.
	Needs  map[string]string
	Claims []Claim
}

// Claim is one quantitative statement of a paper.
type Claim struct {
	// ID is unique, and Source says where the paper makes the claim.
	ID, Source string
	// Statement is the claim in our words.
	Statement string
	Kind      Kind
	// Untrained says that the claim does not depend on how a network was trained, so a run with less training settles it.
	Untrained bool
	// Cases returns all that the claim covers, whatever the record has. The record may be empty.
	Cases func(Record) []Case
}

// Case is one figure of a claim: the paper's, and ours.
type Case struct {
	Name  string
	Paper Stated
	// Ours has a NaN value if the record lacks the case, and an infinite one if its runs diverged.
	Ours stats.Interval
	// Words stand in for our numbers in print, if there are any.
	Words string
	// Cut says how our figure's conditions fall short of the claim's, if they do.
	Cut string
	// Reduced says that a reduced record gave the figure, in a ruling whose other cases are at the paper's settings.
	Reduced bool
}

// Status is what the rules make of a claim.
type Status string

// The statuses. A claim is NotRun unless a record has all its cases at the paper's settings.
const (
	Reproduced Status = "reproduced"
	Differs    Status = "differs"
	NotRun     Status = "not-run"
)

// Ruling is a claim as one record bears on it.
type Ruling struct {
	ID, Source, Statement string
	Kind                  Kind
	// Topic and Experiment are those of the claim's [Topic].
	Topic, Experiment string
	Status            Status
	Cases             []Case
	// Origin says what made the record, if one bears on the claim.
	Origin string
	// Cut says why a claim that has figures of ours is not run.
	Cut string
	// Reduced says that the record's settings are not the paper's, so the rule applies to none of the cases.
	Reduced bool
	// Note says what was checked and the likely cause, for a shipped record that differs.
	Note string
}

// Ledger is a list of rulings, in the papers' order.
type Ledger []Ruling

var (
	topics []Topic
	notes  = map[string]func(Records) string{}
)

// addTopic is for the init of each file of claims.
func addTopic(t Topic) {
	topics = append(topics, t)
	slices.SortStableFunc(topics, func(a, b Topic) int { return cmp.Compare(a.Place, b.Place) })
}

// explain gives the note of claims that differ in the shipped records. It takes its numbers from those records.
func explain(note func(Records) string, ids ...string) {
	for _, id := range ids {
		notes[id] = note
	}
}

// Topics returns every claim of the two papers, by experiment.
func Topics() []Topic { return slices.Clone(topics) }

// Claims returns the ledger of some records or, given none, of those that pdekit ships.
// It has every claim, and those that no record bears on are not run.
func Claims(own ...Record) (ledger Ledger, err error) {
	if len(own) > 0 {
		for _, topic := range topics {
			ledger = append(ledger, topic.Judge(own...)...)
		}
		return ledger, nil
	}
	shipped, err := Shipped()
	if err != nil {
		return nil, err
	}
	for _, topic := range topics {
		ledger = append(ledger, topic.Judge(shipped.Of(topic.Experiment)...)...)
	}
	for i, r := range ledger {
		if note := notes[r.ID]; note != nil && r.Status == Differs {
			ledger[i].Note = note(shipped)
		}
	}
	return ledger, nil
}

// Judge applies the rules to each of the topic's claims. Of its experiment's records, the first that settles a claim
// counts, whatever the outcome. If none does, the one with the most cases at the paper's settings is shown,
// and the reduced ones fill its gaps. Failing that too, it is the reduced one with the most cases.
func (t Topic) Judge(records ...Record) (ledger Ledger) {
	for _, claim := range t.Claims {
		best := t.rule(claim, Record{})
		var reduced []Ruling
		for _, r := range records {
			if r.Experiment != t.Experiment || best.Status != NotRun {
				continue
			}
			if next := t.rule(claim, r); next.Reduced {
				reduced = append(reduced, next)
			} else if next.Status != NotRun || next.measured() > best.measured() {
				best = next
			}
		}
		slices.SortStableFunc(reduced, func(a, b Ruling) int { return b.measured() - a.measured() })
		if best.Measured() {
			for _, other := range reduced {
				best.fillFrom(other)
			}
		} else if len(reduced) > 0 {
			best = reduced[0]
		}
		ledger = append(ledger, best)
	}
	return ledger
}

// fillFrom takes from a reduced ruling the cases that this one has no figure for.
func (r *Ruling) fillFrom(reduced Ruling) {
	had := r.measured()
	for i, c := range r.Cases {
		if at := slices.IndexFunc(reduced.Cases, func(other Case) bool { return other.Name == c.Name && other.Measured() }); at >= 0 && !c.Measured() {
			c = reduced.Cases[at]
			c.Cut, c.Reduced = strings.TrimSpace(reduced.Cut+" "+c.Cut), true
			r.Cases[i] = c
		}
	}
	if added := r.measured() - had; added > 0 {
		r.Cut += fmt.Sprintf(" A reduced record adds %d, to which the rule is not applied. Its settings are these. %s", added, reduced.Cut)
		r.Origin += ", and reduced cases from " + reduced.Origin
	}
}

func (t Topic) rule(claim Claim, r Record) Ruling {
	ruling := Ruling{
		ID: claim.ID, Source: claim.Source, Statement: claim.Statement, Kind: claim.Kind,
		Topic: t.Title, Experiment: t.Experiment, Cases: claim.Cases(r), Status: NotRun,
	}
	if !ruling.Measured() {
		return ruling
	}
	ruling.Origin, ruling.Cut = r.Origin(), ruling.shortfall()
	switch {
	case t.reduced(claim, r):
		ruling.Cut, ruling.Reduced = cmp.Or(r.Settings, "A reduced run."), true
	case ruling.Cut != "":
	case ruling.Agreeing() == len(ruling.Cases):
		ruling.Status = Reproduced
	default:
		ruling.Status = Differs
	}
	return ruling
}

// trainingNames are the names of --set that change only how networks are trained.
var trainingNames = []string{"seeds", "width", "epochs", "untuned", "arms"}

// reduced reports whether a record's settings fall short of the paper's, as far as a claim depends on them.
func (t Topic) reduced(claim Claim, r Record) bool {
	for name, value := range t.Needs {
		if r.Set[name] != value {
			return true
		}
	}
	if r.Settings == label(study.Paper) {
		return false
	}
	for name := range r.Set {
		if harmless := t.Needs[name] != "" || slices.Contains(t.Selectors, name) || claim.Untrained && slices.Contains(trainingNames, name); !harmless {
			return true
		}
	}
	return r.Scale != study.Paper && (!claim.Untrained || r.Scale != study.Quick)
}

// shortfall says which of its cases keep a ruling from being made, if any do.
func (r Ruling) shortfall() string {
	if have := r.measured(); have < len(r.Cases) {
		return fmt.Sprintf("The record has %d of the %d cases.", have, len(r.Cases)) +
			either(r.misses(), " Some of those already miss the rule, so the rest would not make the claim hold.", "")
	}
	for _, c := range r.Cases {
		if c.Cut != "" {
			return c.Cut
		}
	}
	return ""
}

// Measured reports whether there is a figure of ours.
func (c Case) Measured() bool { return !math.IsNaN(c.Ours.Value) }

// Measured reports whether any case has a figure of ours.
func (r Ruling) Measured() bool { return slices.ContainsFunc(r.Cases, Case.Measured) }

func (r Ruling) measured() int { return countOf(r.Cases, Case.Measured) }

// judges reports whether the rule applies to a case, which needs our figure at the paper's settings.
func (r Ruling) judges(c Case) bool { return c.Measured() && !r.Reduced && c.Cut == "" }

// misses reports whether a case at the paper's settings fails the rule.
func (r Ruling) misses() bool {
	return slices.ContainsFunc(r.Cases, func(c Case) bool { return r.judges(c) && !r.Kind.Holds(c.Paper, c.Ours) })
}

// Agreeing counts the cases that meet the rule, apart from those that a reduced record filled in.
func (r Ruling) Agreeing() int {
	return countOf(r.Cases, func(c Case) bool { return !c.Reduced && r.Kind.Holds(c.Paper, c.Ours) })
}

// Count returns the number of rulings with a status.
func (l Ledger) Count(s Status) int { return countOf(l, func(r Ruling) bool { return r.Status == s }) }

// Of returns the rulings on the claims of some experiments.
func (l Ledger) Of(experiments ...string) Ledger {
	return slices.DeleteFunc(slices.Clone(l), func(r Ruling) bool { return !slices.Contains(experiments, r.Experiment) })
}

func countOf[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}
