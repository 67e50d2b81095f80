version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    # Imports point down only: doors, then what reads the outside, then the engine, then the public types.
    depguard:
      rules:
        public-api:
          files: ["${base-path}/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        engine:
          files: ["**/internal/engine/**", "**/internal/brief/**", "**/internal/wire/**", "!$test", "!**/enginetest/**"]
          deny:
            - { pkg: os/exec, desc: the engine runs no program }
            - { pkg: net/http, desc: the engine never touches the network }
            - { pkg: github.com/afterword/afterword/internal/gitcmd, desc: callers send what git says }
            - { pkg: github.com/afterword/afterword/internal/workspace, desc: callers send what is in the working tree }
            - { pkg: github.com/afterword/afterword/internal/learn, desc: learners send findings }
            - { pkg: github.com/afterword/afterword/internal/connect, desc: imports point down }
        pure:
          files: ["**/internal/brief/**", "**/internal/wire/**", "**/internal/learn/**", "**/internal/workspace/**", "!$test"]
          deny:
            - { pkg: github.com/afterword/afterword/internal/engine, desc: reach the engine through a client }
        below-the-doors:
          files: ["**/internal/**", "!**/internal/cli/**", "!**/enginetest/**", "!$test"]
          deny:
            - { pkg: github.com/afterword/afterword/internal/cli, desc: imports point down }
            - { pkg: github.com/afterword/afterword/internal/server, desc: imports point down }
            - { pkg: github.com/afterword/afterword/internal/hook, desc: imports point down }
            - { pkg: github.com/afterword/afterword/internal/loop, desc: imports point down }
            - { pkg: github.com/afterword/afterword/local, desc: imports point down }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/afterword/afterword]
