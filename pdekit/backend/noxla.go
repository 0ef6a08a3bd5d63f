//go:build !xla || !cgo

package backend

import "errors"

func openXLA(options string) (Backend, error) {
	if _, err := xlaConfig(options); err != nil {
		return Backend{}, err
	}
	return Backend{}, errors.New("this program was built without XLA (build it with -tags xla and a C compiler)")
}
