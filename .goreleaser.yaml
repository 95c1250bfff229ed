version: 2
project_name: troposcope

before:
  hooks:
    - rm -rf .extras
    - mkdir -p .extras/completions
    - sh -c 'go run ./cmd/troposcope man > .extras/troposcope.1'
    - sh -c 'go run ./cmd/troposcope completion bash > .extras/completions/troposcope.bash'
    - sh -c 'go run ./cmd/troposcope completion zsh > .extras/completions/_troposcope'
    - sh -c 'go run ./cmd/troposcope completion fish > .extras/completions/troposcope.fish'
    - sh -c 'go run ./cmd/troposcope completion powershell > .extras/completions/troposcope.ps1'

dist: .dist

builds:
  - main: ./cmd/troposcope
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/troposcope/troposcope/engine/internal/version.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - src: engine/internal/text/english/words.LICENSE
        dst: WordNet.LICENSE
      - src: engine/internal/model/prices/LICENSE
        dst: genai-prices.LICENSE
      - src: cmd/troposcope/manual/*.md
        dst: manual
        strip_parent: true
      - src: .extras/troposcope.1
        strip_parent: true
      - src: .extras/completions/*
        dst: completions
        strip_parent: true

checksum:
  name_template: checksums.txt

changelog:
  disable: true
