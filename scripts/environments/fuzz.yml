# Clang and libFuzzer, for scripts/fuzz. The libraries come from build.yml.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-22=22.1.0
  - compiler-rt22=22.1.0
