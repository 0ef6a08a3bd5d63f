package study

import (
	"fmt"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// The names of the three standard arms.
const (
	PhysicsArm  = "physics"
	GenericArm  = "generic"
	RescaledArm = "rescaled"
)

// StandardArms lists them.
var StandardArms = []string{PhysicsArm, GenericArm, RescaledArm}

// Arm is one way to train. Each seed trains all its configurations, and validation data chooses among them.
type Arm struct {
	Name string
	// Penalty is added to the data loss, times each configuration's Weight. It may be nil.
	Penalty objective.Loss
	Configs []Config
	// Model, if it is not nil, takes the place of the comparison's.
	Model surrogate.Model
	// equation is the one that a physics arm enforces.
	equation *equation.Equation
	kind     ResidualKind
	// open lets the audit change the kind of residual, and prior marks an arm from [Prior].
	open, prior bool
}

// Named returns the arm under another name.
func (a Arm) Named(name string) Arm {
	a.Name = name
	return a
}

var standardWeights = []float64{0.01, 0.1, 1}

func weighted(weights []float64) []Config {
	var configs []Config
	for _, w := range weights {
		configs = append(configs, Config{Weight: w})
	}
	return configs
}

// Residual is the physics arm: the equation's residual at each weight λ, by default 0.01, 0.1 and 1.
// It is Crank–Nicolson's, unless a comparison's audit finds that only the solver-consistent one is valid.
func Residual(eq equation.Equation, weights ...float64) Arm {
	arm := CrankNicolsonResidual(eq, weights...)
	arm.open = true
	return arm
}

// CrankNicolsonResidual is [Residual] with that residual whatever the audit finds.
func CrankNicolsonResidual(eq equation.Equation, weights ...float64) Arm {
	if len(weights) == 0 {
		weights = standardWeights
	}
	return Arm{Name: PhysicsArm, Penalty: objective.CrankNicolson(eq), Configs: weighted(weights), equation: &eq, kind: CrankNicolson}
}

// SolverResidual is [Residual] with the solver-consistent residual, which stays valid when snapshots are far apart.
func SolverResidual(eq equation.Equation, weights ...float64) Arm {
	arm := CrankNicolsonResidual(eq, weights...)
	arm.Penalty, arm.kind = objective.SolverConsistent(eq), SolverConsistent
	return arm
}

func isPhysics(a Arm) bool { return a.Name == PhysicsArm }

// Generic is the arm with no physics: data alone, weight decay of 1e-4 or 1e-3, or input noise of 1e-2.
func Generic() Arm {
	return Arm{Name: GenericArm, Configs: []Config{{}, {WeightDecay: 1e-4}, {WeightDecay: 1e-3}, {Noise: 1e-2}}}
}

// Rescaled is the control: the physics arm with the equation taken out, which leaves only its larger loss.
// With no weights it takes those of the physics arm beside it.
func Rescaled(weights ...float64) Arm {
	return Arm{Name: RescaledArm, Penalty: objective.Rescaled, Configs: weighted(weights)}
}

// Arms returns the standard arms with these names, or all three if there are none.
func Arms(eq equation.Equation, names ...string) ([]Arm, error) {
	standard := map[string]Arm{PhysicsArm: Residual(eq), GenericArm: Generic(), RescaledArm: Rescaled()}
	if len(names) == 0 {
		names = StandardArms
	}
	arms := make([]Arm, len(names))
	for i, name := range names {
		if arms[i] = standard[name]; arms[i].Name == "" {
			return nil, fmt.Errorf("there is no arm %q: the arms are physics, generic and rescaled", name)
		}
	}
	return arms, nil
}
