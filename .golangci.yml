version: "2"

linters:
  default: standard
  disable: [govet] # CI runs it on its own
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usetesting
  settings:
    errcheck:
      # A bufio.Writer keeps its first error for Flush, which is checked.
      exclude-functions: ["(*bufio.Writer).Write", "(*bufio.Writer).WriteByte", "(*bufio.Writer).WriteString"]
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        leaves:
          files: ["**/store/**", "**/themes/**"]
          deny:
            - pkg: github.com/troposcope/troposcope/engine
              desc: store and themes import nothing of ours
            - pkg: github.com/troposcope/troposcope/tui
              desc: store and themes import nothing of ours
        engine:
          files: ["**/engine/**"]
          deny:
            - pkg: github.com/troposcope/troposcope/tui
              desc: imports point from cmd to tui to engine to store
            - pkg: charm.land
              desc: the engine knows nothing of screens
        mathematics:
          files: ["**/engine/internal/stats/**", "**/engine/internal/tsne/**", "**/engine/internal/model/kernel/**"]
          deny:
            - pkg: github.com/troposcope/troposcope/engine/provider
              desc: mathematics knows nothing of models
            - pkg: github.com/troposcope/troposcope/engine/internal/audit
              desc: mathematics knows nothing of studies
            - pkg: github.com/troposcope/troposcope/store
              desc: mathematics knows nothing of the store
        frozen:
          files: ["**/corpus/format1/**"]
          deny:
            - pkg: github.com/troposcope/troposcope/engine
              desc: what the first release asked must not change with today's code
        tui:
          files: ["**/tui/**", "!$test"]
          deny:
            - pkg: github.com/troposcope/troposcope/store
              desc: the explorer reaches the store through the engine
            - pkg: gonum.org/v1/gonum
              desc: the explorer computes no statistic
            - pkg: net/http
              desc: the explorer calls no provider
        bbolt:
          files: ["!**/store/**", "!$test"]
          deny:
            - pkg: go.etcd.io/bbolt
              desc: only the store knows its format
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/troposcope/troposcope]
