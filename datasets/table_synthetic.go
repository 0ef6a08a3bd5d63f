package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/pdekit/lab/datasets/internal/sheet"
)

// SyntheticFires returns a made-up table with the columns and classes of [Wildfire].
//
// Fires gather round 150 places, each with a risk of its own that coordinates can memorise. A fire's class rises with
// that risk, latitude, temperature, wind and sunshine, and falls with humidity. Rain raises it at first and then
// lowers it, so the textbook sign on rain is partly wrong.
func SyntheticFires(rows int, seed uint64) Table {
	random := rand.New(rand.NewPCG(seed, 2))
	normal := random.NormFloat64
	type place struct{ lon, lat, risk float64 }
	places := make([]place, 150)
	for i := range places {
		places[i] = place{40 + 100*random.Float64(), 46 + 20*random.Float64(), normal()}
	}
	s := sheet.Sheet{Header: strings.Fields("type_name type_id lon lat temperature_c precipitation_mm relative_humidity wind_speed_ms solar_radiation")}
	for i := range rows {
		p := places[random.IntN(len(places))]
		north, heat, damp, wind, rain, sun := (p.lat-56)/6, normal(), normal(), normal(), normal(), normal()
		risk := p.risk + north + 0.7*heat - 0.5*damp + 0.3*wind - 0.6*(rain*rain-1) + 0.4*sun + 0.5*normal()
		class := "Natural fire,4"
		switch {
		case risk < -2.2:
			class = "Controlled burn,5"
		case risk < -0.7:
			class = "Uncontrolled burn,1"
		case random.Float64() < 0.005:
			class = "Peat fire,2"
		case risk < 1.3:
			class = "Forest fire,3"
		}
		row := fmt.Sprintf("%s,%.4f,%.4f,%.2f,%.2f,%.2f,%.2f,%.2f", class, p.lon+0.6*normal(), p.lat+0.4*normal(),
			8+5*heat-2*north, math.Exp(0.5*rain), 65+8*damp, 2*math.Exp(0.3*wind), 14+1.5*heat-damp+3*sun)
		s.Rows, s.Lines = append(s.Rows, strings.Split(row, ",")), append(s.Lines, i+2)
	}
	t := Table{Name: "the synthetic table", sheet: s}
	recordSynthetic(t, seed)
	return t
}
