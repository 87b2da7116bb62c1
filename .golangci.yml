version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    gocritic:
      disabled-checks: [ifElseChain]
    misspell:
      ignore-rules: [analyses]
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check]
        - name: package-comments
        - name: unused-parameter
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
    rules:
      # Examples leave out error handling that would hide their point.
      - path: example_test\.go
        linters: [errcheck]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
