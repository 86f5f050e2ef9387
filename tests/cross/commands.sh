#!/usr/bin/env bash
# commands.sh NATIVE-CCS FOREIGN-BIN: uses another platform's commands as a user would. Most checks
# run one line with both builds, each in its own copy of a folder, and compare all that comes of it.
set -euo pipefail

source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
native_ccs=$(realpath "$1")
bin=$(realpath "$2")
if [[ -f $bin/ccs.exe ]]; then
  # Debian's `wine` is the 32-bit loader, whose 64-bit child would not get our signals.
  emulator=(/usr/lib/wine/wine64) suffix=.exe
else
  emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu) suffix=
fi
ccs=("${emulator[@]}" "$bin/ccs$suffix")

work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$work"' EXIT
passed=0 failed=0

check() {
  if "${@:2}"; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "FAILED: $1" >&2
  fi
}

# Prints both of a command's streams, and then its status.
outcome() {
  local status=0
  "$@" 2>&1 || status=$?
  echo "status $status"
}

# gives STATUS TEXT COMMAND...
gives() {
  local actual
  actual=$(outcome "${@:3}")
  [[ $actual == *"$2"* && $actual == *"status $1" ]] || ! echo "$actual" >&2
}

# expect STATUS TEXT ARGUMENT... runs the foreign ccs alone.
expect() { check "ccs ${*:3}" gives "$1" "$2" "${ccs[@]}" "${@:3}"; }

is_alike() {
  (cd ../native && outcome "$native_ccs" "${@:2}" <"$work/input" >printed)
  outcome "${ccs[@]}" "${@:2}" <"$work/input" >printed
  # The record of a build names the compiler that made it.
  if ! diff -r --exclude=.ccs-build ../native .; then
    tar -c --exclude=.ccs-build -C ../native . | tar -x # Or all later checks would fail with it.
    return 1
  fi
  grep -aq "status $1\$" printed
}

# alike STATUS ARGUMENT...: the output and every file are the same, byte for byte.
alike() { check "ccs ${*:2}" is_alike "$@"; }

# In the background, where a shell would have it ignore Ctrl-C.
start() {
  : >log
  env --default-signal=INT "${ccs[@]}" "$@" >>log 2>&1 </dev/null &
}

comes_to_log() {
  local tries
  for ((tries = 0; tries < 600; tries++)); do
    ! grep -qF "$1" log || return 0
    sleep 0.1
  done
  ! head log >&2
}

ends_on_interrupt() {
  local status=0
  kill -INT $!
  timeout 60 tail --pid=$! -f /dev/null || kill $!
  wait $! || status=$?
  ((status == $1))
}

make_files() {
  cp -r "$source"/examples/{dungeon.asc,modules,quest,packages} "$source/tests/runtime/saves/version1" .
  mkdir 'Été 世界' game
  printf 'void game_start() { Display("%%s", TEXT); }\n' >'Été 世界/привет.asc'
  printf 'void game_start() { Display("\344\340"); }\r\n' >cp1251.asc
  printf 'void game_start() {\n  int a[2], i = 2;\n  a[i] = 1;\n}\n' >fault.asc
  printf 'void game_start() { System.Log(eLogWarn, "looping"); while (true) {} }\n' >loop.asc
  printf 'void game_start() { Display("%%d", File.Exists("link/loop.asc")); }\n' >linked.asc
  rm modules/Game.asc
  printf 'void test_adding() { Assert.True(Backpack.Add("key")); }\n' >modules/backpack_test.asc
  printf 'import void Display(const string text, ...);\n' >api.sh
  printf 'void game_start() { Display("caf\351"); }\n' >game/GlobalScript.asc
  printf '%s' '<?xml version="1.0" encoding="windows-1252"?>' \
    '<AGSEditorDocument EditorVersion="3.6.1"><Game><Scripts><Script>' \
    '<FileName>globalscript.asc</FileName></Script></Scripts></Game></AGSEditorDocument>' \
    >game/Game.agf
}

compare_builds() {
  alike 0 run --seed 1 dungeon.asc
  alike 0 run -D 'TEXT="¡ñ 世界 😀"' 'Été 世界/привет.asc'
  alike 0 run --encoding windows-1251 cp1251.asc
  alike 1 compile 'Été 世界/привет.asc'
  alike 2 run 'Été 世界/absent.asc'
  alike 3 run fault.asc
  alike 3 run --diagnostics json --loop-limit 5 fault.asc
  alike 0 compile dungeon.asc -o 'Été 世界/объект.o' --depfile dungeon.d
  alike 0 compile --ags 3 fault.asc -o 'Été 世界/объект.o'
  alike 0 compile dungeon.asc -o -
  alike 0 test modules --format tap --coverage modules.info
  alike 0 build game --api-header api.sh -j 2
  alike 0 build game --api-header api.sh
  alike 0 run --seed 1 --frames 3 --save game.sav version1/game.asc
  alike 0 run --seed 1 --frames 3 --restore game.sav version1/game.asc
  alike 0 host quest --seed 1 --frames 80
  alike 0 export quest -o exported
  alike 0 run --package terrain --seed 1 --frames 40 --save terrain.sav packages/terrain/demo.asc
  printf 'String s = "é";\r\ns.Length + 6 * 7\n' >"$work/input"
  alike 0 repl
}

try_the_rest() {
  check ccs-player gives 0 "" "${emulator[@]}" "$bin/ccs-player$suffix" exported --frames 80
  expect 3 '[time-limit]' run --time-limit 0.05 loop.asc
  expect 0 'Hottest lines' run --profile --profile-exact --profile-out flames.svg dungeon.asc
  expect 2 'JIT' run --engine jit loop.asc
  ln -s .. game/link
  expect 0 'is a link' run --files game linked.asc

  start run loop.asc
  check "a loop starts" comes_to_log looping
  check "Ctrl-C ends a script" ends_on_interrupt 3
  check "Ctrl-C says where" comes_to_log 'loop.asc:1: error[interrupted]'

  mkdir -p 'мод/Scripts'
  local entry='[runtime]\nvoid Start(ScriptContext* ctx) { System.Log(eLogWarn, "%s"); }\n'
  # shellcheck disable=SC2059 # The format is ours.
  printf "$entry" one >мод/Scripts/a.asc
  CCS_SCRIPT_ROOTS=мод start host quest --watch
  check "a root from the environment is run" comes_to_log one
  sed -i s/one/two/ мод/Scripts/a.asc
  check "an edit is reloaded" comes_to_log "reloaded 'a'"
  check "Ctrl-C ends the host" ends_on_interrupt 0
}

needs_only_windows() {
  local libraries
  libraries=$(x86_64-w64-mingw32-objdump -p "$@" | sed -n 's/.*DLL Name: //p' | sort -u | xargs)
  [[ $libraries == 'ADVAPI32.dll KERNEL32.dll msvcrt.dll' ]]
}

try_windows_paths() {
  local here="Z:${PWD//\//\\}" long
  check "no DLL of MinGW's is needed" needs_only_windows "$bin"/*.exe "$bin"/../packages/*.dll
  expect 0 '' compile "$here\\dungeon.asc" -o "$here\\game\\..\\drive.o" --depfile drive.d
  check "a depfile leaves a drive's colon" grep -q '^Z:.*drive.o: Z:' drive.d
  expect 0 '' compile dungeon.asc -o plain.o
  check "a path leaves no trace in an object" cmp drive.o plain.o
  expect 0 '' compile dungeon.asc -o NUL
  expect 2 'output-is-input' compile dungeon.asc -o '.\DUNGEON.ASC'
  expect 0 '' link 'modules\Back*ck.asc'
  expect 0 '1 passed' test "$here\\modules\\"
  expect 0 '3 valid' host "$here\\quest\\Scripts\\" --validate
  long=$(printf 'a-folder-with-a-long-name\\%.0s' {1..12})
  expect 0 '1 compiled' build "$here\\game\\Game.agf" --api-header api.sh -o "$long"
  expect 0 'caf' run "${long}GlobalScript.o"
}

mkdir "$work"/{native,foreign}
: >"$work/input"
(cd "$work/native" && make_files)
cd "$work/foreign"
make_files
compare_builds
try_the_rest
[[ -z $suffix ]] || try_windows_paths
echo "commands: $passed passed, $failed failed"
((failed == 0))
