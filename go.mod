module github.com/pdekit/lab

go 1.27.3
