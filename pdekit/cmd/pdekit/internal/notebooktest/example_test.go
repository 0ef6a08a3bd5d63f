package notebooktest

import (
	"encoding/json"
	"fmt"
)

func ExampleText() {
	var cell Cell
	err := json.Unmarshal([]byte(`{"source": ["%%\n", "show.It(burgers)"]}`), &cell)
	fmt.Printf("%q %v\n", cell.Source, err)
	// Output: "%%\nshow.It(burgers)" <nil>
}
