version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Rules and their examples are written in seven languages.
      - path: ^classify/
        linters: [misspell]
formatters:
  enable:
    - gofmt
