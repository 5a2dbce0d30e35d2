# shellcheck shell=bash
# Sourced by the other scripts. Installs a pinned conda-forge environment on first use.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${STACKVEND_TOOLS:-$root/.tools}

# Runs a command while holding a lock, so that two scripts never write to one folder at once.
locked() {
  local lock=$1
  shift
  mkdir -p "$(dirname "$lock")"
  if command -v flock >/dev/null; then
    (flock 9 && "$@" 9>&-) 9>"$lock"
  else
    "$@"
  fi
}

install_environment() {
  local file=$root/scripts/environments/$1.yml prefix=$tools/$1 manager
  cmp -s "$file" "$prefix/.installed.yml" && return
  manager=$(type -P micromamba mamba conda | head -n 1) || true
  if [[ -z $manager ]]; then
    echo "Install micromamba (or mamba, or conda) and run this again: it provides the compiler and libraries." >&2
    return 2
  fi
  echo "Installing the $1 environment from conda-forge into $prefix" >&2
  if [[ -d $prefix/conda-meta && $manager == */conda ]]; then
    "$manager" env update --quiet --prefix "$prefix" --file "$file" >&2 || return
  elif [[ -d $prefix/conda-meta ]]; then
    "$manager" install --quiet --yes --prefix "$prefix" --file "$file" >&2 || return
  else
    "$manager" env create --quiet --yes --prefix "$prefix" --file "$file" >&2 || return
  fi
  cp "$file" "$prefix/.installed.yml"
}

# use_environment NAME: installs scripts/environments/NAME.yml if need be and puts it first on PATH.
use_environment() {
  locked "$tools/$1.lock" install_environment "$1" || return
  export PATH=$tools/$1/bin:$PATH
  if [[ $1 == build ]]; then
    local prefix=$tools/build target=x86_64-conda-linux-gnu
    export CXX=$prefix/bin/clang++-22 CMAKE_PREFIX_PATH=$prefix
    export CXXFLAGS="--target=$target --gcc-toolchain=$prefix --sysroot=$prefix/$target/sysroot"
    export LDFLAGS="-fuse-ld=lld -L$prefix/lib -Wl,-rpath,$prefix/lib"
    # ccache keeps its files in your cache folder. It handles precompiled headers only when told to.
    export CMAKE_CXX_COMPILER_LAUNCHER=$prefix/bin/ccache
    export CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_COMPILERCHECK=content CCACHE_DEPEND=1
  fi
}

install_npm_package() {
  local prefix=$tools/npm/$1
  [[ -f $prefix/.installed-$2 ]] && return
  echo "Installing $1 $2 from npm into $prefix" >&2
  rm -rf "$prefix"
  npm install --prefix "$prefix" --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel error "$1@$2" >&2 || return
  touch "$prefix/.installed-$2"
}

# npm_package NAME VERSION: installs it if need be, and prints its folder. The test environment provides npm.
npm_package() {
  locked "$tools/npm.lock" install_npm_package "$1" "$2" || return
  echo "$tools/npm/$1/node_modules/$1"
}

# use_debian_packages PROGRAM:PACKAGE...: installs what conda-forge does not provide.
use_debian_packages() {
  local need missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for need in "$@"; do
    command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]} with apt-get" >&2
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# timed NAME COMMAND...: runs it, and says how long that took.
timed() {
  local name=$1 started=$SECONDS status=0
  shift
  "$@" || status=$?
  echo "-- $name: $((SECONDS - started)) s" >&2
  return "$status"
}
