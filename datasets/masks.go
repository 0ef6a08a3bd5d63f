package datasets

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/field"
)

// The names under which files hold masks and tasks.
const obstaclesName, taskName = "obstacles", "task"

// The first of these names say that an array marks obstacles. A mere mask may mean something else, or the opposite.
var (
	obstacleNames = []string{obstaclesName, "obstacle"}
	maskNames     = append(slices.Clip(obstacleNames), "mask", "masks")
)

func namesMask(name string) bool { return among(maskNames, path.Base(name)) }

func namesTask(name string) bool { return among([]string{taskName, "tasks"}, path.Base(name)) }

// masks reads the array of obstacles as [trajectory, x, y], or returns nil if there is none.
// It sets to zero those of u's values that are missing inside an obstacle.
func (p *part) masks(u []float64) ([]float64, error) {
	for _, name := range maskNames {
		for _, v := range keep(p.others, func(v variable) bool {
			return strings.EqualFold(path.Base(v.name), name) && v.name != p.u.name && v.size() > 1
		}) {
			masks, err := p.readMasks(v)
			if among(obstacleNames, name) && err != nil {
				return nil, fmt.Errorf("%v cannot be the obstacles: %w", v, err)
			}
			if err == nil && !among(obstacleNames, name) {
				err = p.checkHoles(u, masks)
			}
			if err != nil {
				p.note("%v is not used, since %v: if it marks obstacles, save it as %q, with 1 inside them", v, err, obstaclesName)
				continue
			}
			filled := false
			p.eachInside(u, masks, func(value *float64) {
				if math.IsNaN(*value) {
					*value, filled = 0, true
				}
			})
			if p.note("%v marks obstacles where it is 1", v); filled {
				p.note("the values of %v that are missing inside obstacles are taken as 0", p.u)
			}
			return masks, nil
		}
	}
	return nil, nil
}

// eachInside visits u's values inside the obstacles.
func (p *part) eachInside(u, masks []float64, visit func(*float64)) {
	points, times := p.length(xAxis)*p.length(yAxis), p.spans[timeAxis].count
	for at, inside := range masks {
		for time := 0; inside == 1 && time < times; time++ {
			visit(&u[(at/points*times+time)*points+at%points])
		}
	}
}

// checkHoles returns an error unless u shows that the masks are obstacles.
func (p *part) checkHoles(u, masks []float64) error {
	holes := slices.Contains(masks, 1)
	p.eachInside(u, masks, func(value *float64) { holes = holes && (*value == 0 || math.IsNaN(*value)) })
	if !holes {
		return errors.New("it does not mark places where u is always zero or missing")
	}
	return nil
}

// readMasks gives each chosen trajectory its part of v, which they may share.
func (p *part) readMasks(v variable) ([]float64, error) {
	own := part{u: v, spans: p.spans}
	var fits bool
	if own.reading, fits = p.maskReading(v); !fits {
		return nil, fmt.Errorf("it does not have the axes of %v in their order, with or without time and trajectories", p.u)
	}
	for _, r := range []role{trajectoryAxis, timeAxis} {
		if !own.has(r) {
			own.spans[r].count = 1
		}
	}
	values, err := own.fieldValues()
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(values, func(v float64) bool { return !(v >= 0 && v <= 1) }); i >= 0 {
		return nil, fmt.Errorf("it holds %g, and must be 1 inside an obstacle and 0 outside", values[i])
	}
	var masks []float64
	points := p.length(xAxis) * p.length(yAxis)
	for trajectory := range slices.Chunk(values, own.spans[timeAxis].count*points) {
		if !slices.Equal(trajectory[points:], trajectory[:len(trajectory)-points]) {
			return nil, errors.New("it changes with time, and obstacles must stay where they are")
		}
		masks = append(masks, trajectory[:points]...)
	}
	return slices.Repeat(masks, p.spans[trajectoryAxis].count/own.spans[trajectoryAxis].count), nil
}

// maskReading gives v's axes the roles of u's: by name if both name them, and otherwise in order. v may lack time and trajectories.
func (p *part) maskReading(v variable) (reading, bool) {
	for _, lacks := range [][]role{{timeAxis}, {timeAxis, trajectoryAxis}, {}, {trajectoryAxis}} {
		left := slices.DeleteFunc(p.u.longAxes(), func(axis int) bool { return slices.Contains(lacks, role(slices.Index(p.axis[:], axis))) })
		r, fits := reading{axis: [roles]int{-1, -1, -1, -1}}, len(left) == len(v.longAxes())
		for _, axis := range v.longAxes() {
			if !fits {
				break
			}
			name := v.axis(axis).name
			i := max(0, slices.IndexFunc(left, func(axis int) bool { return name != "" && p.u.axis(axis).name == name }))
			r.axis[slices.Index(p.axis[:], left[i])], fits = axis, p.u.shape[left[i]] == v.shape[axis]
			left = slices.Delete(left, i, i+1)
		}
		if fits {
			return r, true
		}
	}
	return reading{}, false
}

// onGrid does to the masks what the grid did to u: it reverses a direction that falls, and drops a repeated last point.
func (p *part) onGrid(masks []float64, grid field.Grid) []float64 {
	if masks == nil {
		return nil
	}
	along := func(r role, inner, kept int) {
		l := lines{masks, p.length(r), inner}
		if p.reversed[r] {
			l.reverse()
		}
		if l.n > kept {
			masks = l.withoutLast().values
		}
	}
	along(xAxis, p.length(yAxis), grid.N)
	along(yAxis, 1, max(grid.Y.N, 1))
	return masks
}

// tasks reads the vector that gives each trajectory its task, or returns nil if there is none.
func (p *part) tasks() []int {
	for _, v := range keep(p.others, func(v variable) bool {
		return namesTask(v.name) && len(v.shape) > 0 && len(v.longAxes()) <= 1
	}) {
		values, err := p.forEachTrajectory(v)
		var tasks []int
		for _, value := range values {
			if value == math.Trunc(value) && math.Abs(value) <= 1<<53 {
				tasks = append(tasks, int(value))
			}
		}
		if err == nil && len(tasks) == len(values) {
			return tasks
		}
		p.note("%v is not used: to say which trajectories follow the same dynamics, it needs a whole number for each", v)
	}
	return nil
}
