version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # Cleanups whose failure leaves nothing to do.
      exclude-functions:
        - (*database/sql.Tx).Rollback
        - (*github.com/coder/websocket.Conn).CloseNow
        - (*github.com/tabwire/tabwire/internal/base/home.Claim).Release
        # It has checked the failure that it returns.
        - (*github.com/tabwire/tabwire/e2e/harness.Guest).Refused
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # The harness exports only to the suites beside it.
      - { path: ^e2e/harness/, linters: [revive], text: "^(exported|unexported-return):" }
formatters:
  enable: [gofmt]
