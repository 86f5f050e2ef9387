# shellcheck shell=bash disable=SC2154
# `./dev cross`, which reads this file and lends it its variables and functions. For each platform it
# builds the libraries that we need from Debian's sources, then the project as anyone would, and runs
# the tests in an emulator. Only the tools are installed; the rest stays in build/cross/.

cross=$root/build/cross
source_packages=(fmtlib mbedtls pugixml utf8proc)

# Fetches those sources, and the C library for ARM: the cross compiler's lacks iconv's code pages.
# apt gets lists of its own, so the system's settings stay as they are.
fetch_packages() {
  [[ ! -d $cross/debian ]] || return 0
  local state=$cross/apt release package
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$state/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$state"
    -o APT::Architecture=arm64 -o "APT::Sandbox::User=$(id -un)")
  say "fetching Debian's ${source_packages[*]} and libc6"
  rm -rf "$state"
  mkdir -p "$state/lists/partial" "$state/debian"
  # shellcheck disable=SC2016 # The fields are apt's.
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' "Release: $release" | sort -u |
    sed 's/.*/deb [arch=arm64] &\ndeb-src &/' >"$state/sources.list"
  "${apt[@]}" update >&2 || true
  for package in "${source_packages[@]}"; do
    (cd "$state" && "${apt[@]}" source --download-only "$package" &&
      dpkg-source --no-check -x "$package"_*.dsc "debian/$package") >/dev/null ||
      fail "apt's mirrors did not give the sources of $package"
  done
  (cd "$state" && "${apt[@]}" download libc6 && dpkg-deb -x libc6_*.deb debian/libc6) ||
    fail "apt's mirrors did not give libc6 for arm64"
  mv "$state/debian" "$cross/debian"
  rm -rf "$state"
}

# cross_cmake SOURCE FOLDER [SETTING...] configures so that nothing of this system's is found.
cross_cmake() {
  cmake -S "$1" -B "$2" -G Ninja -Wno-dev --no-warn-unused-cli \
    --toolchain "$root/tests/cross/$platform.cmake" -DCMAKE_BUILD_TYPE=Release \
    "-DCMAKE_FIND_ROOT_PATH=$libraries" -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER \
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY -DCMAKE_PREFIX_PATH=/usr \
    "${@:3}" >/dev/null || fail "CMake failed on $1"
}

# install_library SOURCE [SETTING...]
install_library() {
  local folder=$libraries/build/${1##*/}
  cross_cmake "$1" "$folder" "-DCMAKE_INSTALL_PREFIX=$libraries/usr" -DCMAKE_INSTALL_LIBDIR=lib "${@:2}"
  cmake --build "$folder" -j "$jobs" --target install >"$folder/log" 2>&1 ||
    fail "could not build ${1##*/}; see $folder/log"
}

install_libraries() {
  [[ ! -f $libraries/complete ]] || return 0
  say "building the libraries that ccscript needs, for $platform"
  mkdir -p "$libraries"
  cp -r --parents /usr/include/{CLI,nlohmann,xxhash.h} /usr/share/cmake/{CLI11,nlohmann_json} "$libraries"
  install_library "$cross/debian/fmtlib" -DFMT_DOC=OFF -DFMT_TEST=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O1
  install_library "$cross/debian/mbedtls" -DENABLE_PROGRAMS=OFF -DENABLE_TESTING=OFF \
    -DMBEDTLS_FATAL_WARNINGS=OFF
  install_library "$cross/debian/pugixml" -DCMAKE_CXX_FLAGS_RELEASE=-O1
  install_library "$cross/debian/utf8proc"
  install_library /usr/src/googletest -DCMAKE_CXX_FLAGS_RELEASE=-O0
  touch "$libraries/complete"
}

# Wine gets a home of its own. Its server stays up, which saves seconds for each program.
start_wine() {
  export WINEPREFIX=$cross/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  mkdir -p "$WINEPREFIX"
  trap 'wineserver --kill || true' EXIT
  wineserver --persistent &>/dev/null || true # It may be running already.
  wine wineboot --init &>"$cross/wine.log" </dev/null || fail "Wine does not start; see $cross/wine.log"
}

# cross_test PLATFORM TEST-PROGRAM...
cross_test() {
  local platform=$1 programs=("${@:2}")
  local preset=cross/$platform libraries=$cross/$platform-libraries
  install_libraries
  # -O1 is quicker to build than the release preset.
  [[ -f $cross/$platform/build.ninja ]] || cross_cmake "$root" "$cross/$platform" \
    -DCMAKE_{EXE,MODULE}_LINKER_FLAGS=-s '-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG'
  build ccs agscc ccs-player ccs_packages ccscript_ags_compat "${programs[@]/%/_tests}"

  local names="${programs[*]}"
  ctest --test-dir "$cross/$platform" -j "$jobs" --output-on-failure --no-tests=error \
    -R "^((.*/)?(${names// /|})|scripts/.*|ags_objects)\$" || fail "the tests failed on $platform"
  "$root/tests/cross/commands.sh" "$native_ccs" "$cross/$platform/bin" ||
    fail "the commands failed on $platform"
  say "$platform passed; its commands are in build/cross/$platform/bin/"
}

cross_windows() {
  need g++-mingw-w64-x86-64-posix:x86_64-w64-mingw32-g++-posix wine:wine wine64
  start_wine
  # The last two test code pages and scripts' files, for which Windows has code of its own.
  cross_test windows scripts packages support project library
}

cross_arm() {
  need g++-aarch64-linux-gnu:aarch64-linux-gnu-g++ qemu-user:qemu-aarch64
  export QEMU_SET_ENV=GCONV_PATH=$cross/debian/libc6/usr/lib/aarch64-linux-gnu/gconv
  cross_test arm scripts packages support
}

task_cross() {
  local platform native_ccs=${CCS_NATIVE-}
  (($# > 0)) || set -- windows arm
  for platform in "$@"; do
    [[ $platform == windows || $platform == arm ]] || fail "'$platform' is neither windows nor arm"
  done
  export LC_ALL=C.UTF-8 # Wine takes the encoding of file names from it.
  need "${build_packages[@]}" googletest dpkg-dev:dpkg-source
  fetch_packages
  if [[ -z $native_ccs ]]; then
    task_build
    native_ccs=$root/build/$preset/bin/ccs
  fi
  for platform in "$@"; do "cross_$platform"; done
}
