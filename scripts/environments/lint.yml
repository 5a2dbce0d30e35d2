channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=22.1.0
  - clang-22=22.1.0 # clang-tidy finds no stddef.h without it
  - shellcheck=0.11.0
  - ruff=0.16.9
  - typescript=5.9.3
  - nodejs=24.16.0
