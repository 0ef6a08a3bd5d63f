package price

import "slices"

// Use is how an arm takes some features.
type Use int

// The uses. The drivers take one of the first four, and the auxiliary channel one of the first two or last two.
const (
	Absent Use = iota
	Unconstrained
	// Declared holds each driver to its own sign, and Screened to the sign that each training fold shows.
	Declared
	Screened
	Rising
	Falling
)

var useNames = [...]string{"–", "free", "declared signs", "screened signs", "rising", "falling"}

// String returns the use in a word or two.
func (u Use) String() string { return useNames[u] }

func (u Use) constrains() bool { return u > Unconstrained }

// within reports whether every function that u allows, v allows too.
func (u Use) within(v Use) bool { return u == v || u == Absent || v == Unconstrained }

// Arm is one class of models: the features that it sees, and the signs that it must keep.
type Arm struct {
	Name               string
	Drivers, Auxiliary Use
	// Shielded says that it sees the study's free features.
	Shielded bool
}

// The three arms that every price needs.
var (
	Free        = Arm{Name: "free", Drivers: Unconstrained, Shielded: true}
	Constrained = Arm{Name: "constrained", Drivers: Declared, Shielded: true}
	Ablated     = Arm{Name: "ablated", Shielded: true}
)

// Priced reports whether the arm holds the drivers to signs, and so has a price.
func (a Arm) Priced() bool { return a.Drivers.constrains() }

// Within reports whether b can represent every function that a can.
func (a Arm) Within(b Arm) bool {
	return a.Drivers.within(b.Drivers) && a.Auxiliary.within(b.Auxiliary) && (!a.Shielded || b.Shielded)
}

// Arms is the arms of a study.
type Arms []Arm

// find returns the place of the arm that has this use of the drivers and no auxiliary channel, or -1.
func (arms Arms) find(drivers Use, shielded bool) int {
	return slices.IndexFunc(arms, func(a Arm) bool { return a.Drivers == drivers && a.Shielded == shielded && a.Auxiliary == Absent })
}

// Reference returns the place of the arm that a's price is measured from: its free features, and free drivers. It is -1 if there is none.
func (arms Arms) Reference(a Arm) int { return arms.find(Unconstrained, a.Shielded) }

// Ablation returns the place of the arm that has a's free features and nothing else, or -1.
func (arms Arms) Ablation(a Arm) int { return arms.find(Absent, a.Shielded) }

// Named returns the place of the arm with a name, or -1.
func (arms Arms) Named(name string) int {
	return slices.IndexFunc(arms, func(a Arm) bool { return a.Name == name })
}

// first returns the first priced arm, which the screen and the verdict are about.
func (arms Arms) first() Arm { return arms[slices.IndexFunc(arms, Arm.Priced)] }
