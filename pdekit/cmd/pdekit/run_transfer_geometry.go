package main

import "github.com/pdekit/lab/pdekit/paper"

func init() {
	experiments = append(experiments,
		residualExperiment("geometry", "an FNO against a CNN on unseen layouts of obstacles (Figures 9 and 10)",
			paper.GeometryAt, paper.Geometry.Run, func(g *paper.Geometry) setters {
				return setters{
					"seeds": one(&g.Seeds, parseCount), "epochs": one(&g.Epochs, parseCount), "width": one(&g.Width, parseCount),
					"points": one(&g.Points, parseCount), "modes": one(&g.Modes, parseCount), "trajectories": one(&g.Trajectories, parseCount),
					"obstacles": one(&g.Obstacles, parseCount), "steps": one(&g.Steps, parseCount), "batch": one(&g.Batch, parseCount),
				}
			}),
	)
}
