package datasets_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pdekit/lab/datasets"
)

func TestRowsOfTotalsAreRefusedWithOrWithoutALabel(t *testing.T) {
	body := "site,a,b,y\n"
	for i := 1; i <= 20; i++ {
		body += fmt.Sprintf("s%d,%d,%d,%d\n", i, i, i%2, i*i)
	}
	for last, refused := range map[string]bool{
		",210,10,2870": true, "Summe,,,2870": true, "Moyenne,10.5,0.5,143.5": true, ",210,10,2870\n,10.5,0.5,143.5": true,
		"centre,10.5,0.5,110": false, "s21,21,1,441": false, "s21,3,1,2870": false,
	} {
		_, err := datasets.ReadTable("t.csv", strings.NewReader(body+last))
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "line 22 holds the totals") {
			t.Errorf("%q gave %v", last, err)
		}
	}
}

func TestAnotherEncodingIsNamed(t *testing.T) {
	table, err := datasets.ReadTable("t.csv", strings.NewReader("Heat (\xb0C),y\n1,2\n"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := table.Numbers("Heat (°C)"); err == nil || !strings.Contains(err.Error(), "CSV UTF-8") {
		t.Errorf("got %v", err)
	}
}
