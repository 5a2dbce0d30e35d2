# The compiler and libraries that stackvend is built and tested with (linux-64).
channels: [conda-forge, nodefaults]
dependencies:
  - clang-22=22.1.0
  - compiler-rt22=22.1.0
  - lld=22.1.0
  - gxx_linux-64=15.3.0 # for its standard library; Clang builds the project in half the time
  - sysroot_linux-64=2.28
  - cmake=4.4.3
  - ninja=1.13.2
  - ccache=4.14
  - pkg-config=0.29.2
  - libgit2=1.9.7
  - libcurl=8.21.0
  - cpp-httplib=0.43.2
  - inja=3.5.0
  - yaml-cpp=0.8.0
  - nlohmann_json=3.12.0
  - libsqlite=3.54.1=h0737f62_100 # the build without 39 MB of ICU
  - spdlog=1.17.0
  - catch2=3.16.0
  - mimalloc=3.4.1
  - cli11=2.7.2
  - re2=2025.11.05
  - libabseil=20260526.0
  - utfcpp=4.09
  - jwt-cpp=0.7.2
  - openssl=3.6.5
  - zlib=1.3.2
  - ca-certificates
