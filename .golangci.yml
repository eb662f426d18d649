version: "2"
linters:
  default: standard
  exclusions:
    # Unchecked Close and Print calls.
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
