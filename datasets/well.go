package datasets

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// wellLayout reads The Well's files. A field is [trajectory, time, space..., components...], less the axes that its
// attributes say it does not vary along. Its coordinates are under dimensions/ and its coefficients under scalars/.
func (t tree) wellLayout(found []variable) []variable {
	space := t.objects["dimensions"].Attributes["spatial_dims"].Texts
	varies := func(v variable, along string) bool {
		return !slices.Equal(t.objects[v.name].Attributes[along+"_varying"].Numbers, []float64{0})
	}
	coordinate := func(name string) *variable {
		v := find(found, "dimensions/"+name)
		if v != nil {
			v.perTrajectory = len(v.shape) == 2 && varies(*v, "sample")
		}
		return v
	}
	var variables []variable
	for _, v := range found {
		group := path.Dir(v.name)
		if group != "scalars" && !strings.HasSuffix(group, "_fields") {
			continue
		}
		v.axes = nil
		if varies(v, "sample") {
			v.axes = append(v.axes, axis{name: "trajectory"})
		}
		if varies(v, "time") {
			v.axes = append(v.axes, axis{"time", coordinate("time")})
		}
		if group == "scalars" {
			v.name = path.Base(v.name)
		} else {
			for i, name := range space {
				v.axes = append(v.axes, axis{wellRole(space, i), coordinate(name)})
			}
			v.isField = group == "t0_fields" && varies(v, "time")
			v.periodic, v.refusal = t.wellBoundaries()
		}
		v.axes = append(v.axes, slices.Repeat(namedAxes("component"), len(v.shape))...)[:len(v.shape)]
		variables = append(variables, v)
	}
	return variables
}

// wellRole names the i-th direction: as the file does if it uses x and y, and otherwise by its place.
func wellRole(space []string, i int) string {
	if slices.Contains(space, "x") && slices.Contains(space, "y") && slices.Contains([]string{"x", "y"}, space[i]) {
		return space[i]
	}
	return []string{"x", "y", "z"}[min(i, 2)]
}

// wellBoundaries reports whether the file states that it is periodic, or the first boundary that is not.
func (t tree) wellBoundaries() (periodic bool, refusal error) {
	names := t.objects["boundary_conditions"].Members
	for _, name := range names {
		if kind := t.objects["boundary_conditions/"+name].Attributes["bc_type"].Text(); !strings.EqualFold(kind, "periodic") {
			return false, fmt.Errorf("the field is not periodic: its boundary %q has the type %q, and only periodic fields are supported", name, kind)
		}
	}
	return len(names) > 0, nil
}
