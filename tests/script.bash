# What the scripts of long runs share. BIN names the folder of tools under test.
# shellcheck disable=SC2034 # The scripts use these variables.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
bin=$(realpath "${BIN:-$(dirname "${BASH_SOURCE[0]}")/../build/bin}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
