package price

import "github.com/pdekit/lab/pdekit/store"

func (outcome) StoreKind() store.Kind { return store.Fit }
