version: "2"

run:
  # Several checks may run at once in one checkout.
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: none
  enable: [depguard, errcheck, govet, ineffassign, staticcheck, unused]
  exclusions:
    presets: [std-error-handling]
  settings:
    # Imports run main.go -> app -> helpers, and never back. A file must pass every rule that matches
    # it. In a lax rule, an allowed package overrides a shorter denied prefix.
    depguard:
      rules:
        core:
          files: ["${config-path}/helpers/**"]
          deny:
            - { pkg: fanout/app, desc: the core never imports the app }
            - { pkg: net/http, desc: the core knows nothing of HTTP }
        vendor-sdks:
          files: ["$all", "!${config-path}/app/internal/provider/**"]
          deny:
            - { pkg: github.com/anthropics/, desc: only app/internal/provider imports vendor SDKs }
            - { pkg: github.com/openai/, desc: only app/internal/provider imports vendor SDKs }
        wails:
          files: ["$all", "!${config-path}/app/internal/desktop/**"]
          deny:
            - { pkg: github.com/wailsapp/, desc: only app/internal/desktop imports Wails }
        test-support:
          files: ["$all", "!$test", "!${config-path}/app/internal/provider/mock/**"]
          deny:
            - { pkg: fanout/app/internal/provider/mock, desc: only tests import the mock servers }
            - { pkg: fanout/app/internal/desktop/windowtest, desc: only tests drive the window }
            - { pkg: fanout/app/internal/hardware/parts/partstest, desc: only tests import the mock distributors }
            - { pkg: fanout/app/internal/hardware/datasheet/pdftest, desc: only tests make PDFs }
            - { pkg: fanout/app/internal/hardware/zener/pcbtest, desc: only tests use the stand-in for pcb }

        # The layers of the core. A package's own name is allowed for its external tests.
        base:
          list-mode: lax
          files:
            - "${config-path}/helpers/llm/**"
            - "${config-path}/helpers/tool/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
          deny:
            - { pkg: fanout/helpers, desc: "llm and tool import nothing else of the core" }
        thread:
          list-mode: lax
          files:
            - "${config-path}/helpers/internal/thread/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
            - fanout/helpers/internal/thread
          deny:
            - { pkg: fanout/helpers, desc: "thread may import only llm and tool" }
        store:
          list-mode: lax
          files:
            - "${config-path}/helpers/internal/store/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
            - fanout/helpers/internal/store
            - fanout/helpers/internal/thread
          deny:
            - { pkg: fanout/helpers, desc: "store may import only llm, tool and thread" }
        engine:
          list-mode: lax
          files:
            - "${config-path}/helpers/internal/engine/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
            - fanout/helpers/internal/engine
            - fanout/helpers/internal/thread
            - fanout/helpers/internal/store
            - fanout/helpers/internal/evidence
          deny:
            - { pkg: fanout/helpers, desc: "engine may import only llm, tool, thread, store and evidence" }
        evidence:
          list-mode: lax
          files:
            - "${config-path}/helpers/internal/evidence/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
            - fanout/helpers/internal/evidence
            - fanout/helpers/internal/thread
          deny:
            - { pkg: fanout/helpers, desc: "evidence may import only llm, tool and thread" }
        timeline:
          list-mode: lax
          files:
            - "${config-path}/helpers/internal/timeline/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
            - fanout/helpers/internal/timeline
            - fanout/helpers/internal/thread
          deny:
            - { pkg: fanout/helpers, desc: "timeline may import only llm, tool and thread" }
        catalog:
          list-mode: lax
          files:
            - "${config-path}/helpers/internal/catalog/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
            - fanout/helpers/whole
            - fanout/helpers/internal/catalog
          deny:
            - { pkg: fanout/helpers, desc: "catalog may import only llm, tool and whole" }
        delegate:
          list-mode: lax
          files:
            - "${config-path}/helpers/internal/delegate/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
            - fanout/helpers/internal/delegate
            - fanout/helpers/internal/engine
            - fanout/helpers/internal/catalog
            - fanout/helpers/internal/thread
          deny:
            - { pkg: fanout/helpers, desc: "delegate may import only llm, tool, engine, catalog and thread" }
        tiers:
          list-mode: lax
          files:
            - "${config-path}/helpers/internal/tiers/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
            - fanout/helpers/internal/tiers
            - fanout/helpers/internal/engine
            - fanout/helpers/internal/thread
          deny:
            - { pkg: fanout/helpers, desc: "tiers may import only llm, tool, engine and thread" }
        cmdfile:
          list-mode: lax
          files:
            - "${config-path}/helpers/internal/cmdfile/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
            - fanout/helpers/internal/cmdfile
            - fanout/helpers/internal/delegate
            - fanout/helpers/internal/engine
            - fanout/helpers/internal/thread
          deny:
            - { pkg: fanout/helpers, desc: "cmdfile may import only llm, tool, delegate, engine and thread" }
        unlisted:
          list-mode: lax
          files:
            - "${config-path}/helpers/internal/**"
            - "!${config-path}/helpers/internal/{store,engine,timeline,delegate,tiers,cmdfile,thread,catalog,evidence}/**"
          allow:
            - fanout/helpers/llm
            - fanout/helpers/tool
          deny:
            - { pkg: fanout/helpers, desc: "give this package a rule in .golangci.yml" }
