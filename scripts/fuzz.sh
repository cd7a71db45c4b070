#!/bin/sh
# Fuzzes our parsers with libFuzzer: scripts/fuzz.sh [SECONDS EACH] [PARSER]…
# An input that does harm is left in target/fuzz. Once the fault is mended, move it to tests/fuzz/PARSER.
set -eu

# Cargo calls this script in place of rustc, so that only our own code is built anew, with counters.
if [ -n "${RUSTC_WORKSPACE_WRAPPER:-}" ]; then
  exec "$@" -Copt-level=1 -Cdebug-assertions -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares
fi

cd "$(dirname "$0")/.."
seconds=${1:-60}
[ $# -eq 0 ] || shift
RUSTC_WORKSPACE_WRAPPER="$PWD/scripts/fuzz.sh" cargo build --locked --features fuzz --example fuzz
failed=""
for seeds in tests/fuzz/*/; do
  parser=$(basename "$seeds")
  case " ${*:-$parser} " in *" $parser "*) ;; *) continue ;; esac
  mkdir -p "target/fuzz/$parser"
  PARSER=$parser HANDEYE_THREADS=1 target/debug/examples/fuzz -max_total_time="$seconds" -timeout=20 -rss_limit_mb=1024 \
    -artifact_prefix="target/fuzz/$parser-" "target/fuzz/$parser" "$seeds" >"target/fuzz/$parser.log" 2>&1 || failed="$failed $parser"
  echo "$parser: $(tail -n 1 "target/fuzz/$parser.log")"
done
[ -z "$failed" ] || { echo "Faults in:$failed. See the logs in target/fuzz." >&2; exit 1; }
