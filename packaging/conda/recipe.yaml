# rattler-build build --recipe packaging/conda --channel conda-forge
package:
  name: stackvend
  version: 0.2.0

source:
  path: ../..

build:
  skip: not linux
  script:
    - cmake -S . -B build/conda -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DSTACKVEND_BUNDLE=OFF
    - cmake --build build/conda --parallel "$CPU_COUNT"
    - cmake --install build/conda --prefix "$PREFIX"

requirements:
  build:
    - gxx_linux-64 15.*
    - sysroot_linux-64 2.28.*
    - cmake >=3.25
    - ninja
    - pkg-config
  host:
    - cli11 >=2.4
    - cpp-httplib 0.43.*
    - inja 3.5.*
    - jwt-cpp 0.7.*
    - libabseil
    - libcurl
    - libgit2 1.9.*
    - libsqlite
    - mimalloc 3.*
    - nlohmann_json 3.12.*
    - openssl 3.*
    - re2
    - spdlog >=1.12
    - utfcpp 4.*
    - yaml-cpp 0.8.*
    - zlib

tests:
  - script:
      - stackvend init requests
      - stackvend check requests

about:
  summary: GitOps for Grafana Cloud stacks, access, load tests and promotion ladders
  license: Apache-2.0
  license_file: LICENSE
