# See "Making a release" in docs/install.md.
version: 2
project_name: afterword

before:
  hooks:
    - go run ./packaging packaging/build {{ .Version }} {{ .CommitDate }}

builds:
  - main: ./cmd/afterword
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X {{ .ModulePath }}/internal/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - LICENSE
      - README*
      - docs/**
      - { src: packaging/build/THIRD_PARTY_NOTICES, strip_parent: true }
      - { src: packaging/build/completions/*, dst: completions }
      - { src: packaging/build/man1/*, dst: man/man1 }

nfpms:
  - formats: [deb, rpm]
    description: Memory for autonomous and coding agents
    homepage: https://github.com/afterword/afterword
    maintainer: The Afterword project
    license: Apache-2.0
    section: devel
    recommends: [git]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/afterword/copyright }
      - { src: packaging/build/THIRD_PARTY_NOTICES, dst: /usr/share/doc/afterword/THIRD_PARTY_NOTICES }
      - { src: packaging/build/man1/*, dst: /usr/share/man/man1/ }
      - { src: packaging/build/completions/afterword.bash, dst: /usr/share/bash-completion/completions/afterword }
      - { src: packaging/build/completions/afterword.fish, dst: /usr/share/fish/vendor_completions.d/afterword.fish }
      - { src: packaging/build/completions/_afterword, dst: /usr/share/zsh/vendor-completions/_afterword, packager: deb }
      - { src: packaging/build/completions/_afterword, dst: /usr/share/zsh/site-functions/_afterword, packager: rpm }

checksum:
  name_template: checksums.txt

release:
  draft: true
  github: { owner: afterword, name: afterword }
