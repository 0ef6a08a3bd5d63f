// Package equation turns text such as "u_t = -u*u_x + nu*u_xx" into a value from which the solver, the residual loss
// and the LaTeX all derive.
//
// An equation is scalar, periodic in one or two dimensions and first order in time. Its right side may hold u,
// derivatives such as u_xx, u_xy, (u^2/2)_x and lap(u), x, y, pi, numbers, named coefficients, + - * / ^ **, and the
// functions sin, cos, tan, sinh, cosh, tanh, sech, exp, log, sqrt and abs.
package equation
