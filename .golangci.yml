version: "2"

run:
  build-tags: [system, xla]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [revive]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
