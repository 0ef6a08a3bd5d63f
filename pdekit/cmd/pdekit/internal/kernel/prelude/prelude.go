// Package prelude lists the packages of other modules that a cell may use without importing them.
// Importing them here also keeps them pinned in go.mod.
package prelude

import (
	// Each of these is known to cells by its package name.
	_ "github.com/gomlx/compute"
	_ "github.com/gomlx/compute/dtypes"
	_ "github.com/gomlx/compute/shapes"
	_ "github.com/gomlx/gomlx/core/graph"
	_ "github.com/gomlx/gomlx/core/tensors"
	_ "github.com/gomlx/gomlx/ml/layers"
	_ "github.com/gomlx/gomlx/ml/layers/activation"
	_ "github.com/gomlx/gomlx/ml/model"
	_ "github.com/gomlx/gomlx/ml/model/initializer"
	_ "github.com/janpfeifer/must"
	_ "gonum.org/v1/gonum/floats"
)
