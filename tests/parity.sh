#!/usr/bin/env bash
# Runs nm, size, objdump and ar beside binutils' on the system's own ELF files and archives, and
# prints each command whose output, messages or status differ.
#
#   tests/parity.sh                 every file, with every set of options
#   tests/parity.sh COUNT [SEED]    that many commands, picked at random, on files under LARGEST
#
# BIN names the folder of tools under test. ONLY is a pattern that the commands must match.
set -euo pipefail

export BIN=${BIN:-$PWD/build/bin}
count=${1:-} seed=${2:-1}
folders=(/usr/bin /usr/sbin /usr/libexec /usr/lib/x86_64-linux-gnu /usr/lib/gcc)

if [[ $(nm --version) != *' 2.40'* ]]; then
  echo 'skipped: the installed binutils is not 2.40'
  exit
fi

commands=(
  'nm' 'nm -aS' 'nm -n -A' 'nm -rP -t d' 'nm -g --defined-only -f sysv' 'nm -us' 'nm -jW -p'
  'nm --size-sort -a' 'nm --size-sort -rS -t o' 'nm -C' 'nm --synthetic -nr' 'nm -l'
  'nm -D' 'nm -DC -n' 'nm -D --synthetic -f sysv' 'nm -DP --without-symbol-versions --size-sort'
  'size' 'size -G -t -x' 'size -A' 'size -A -o --common' 'size -o --common -t'
  'objdump -x' 'objdump -afhw' 'objdump -T' 'objdump -R' 'objdump -tTrRC'
  'objdump -s -j .data -j .comment' 'objdump -rl -j .text' 'objdump -dl -j .init -j .plt -j .plt.got'
)
archive_commands=('ar t' 'ar tvO' 'ar p' 'ar rebuild')

# Everything that a command prints, as one checksum. "ar rebuild" unpacks an archive and packs it.
outcome() {
  local prefix=$1 file=$2 tool=$3
  shift 3
  if [[ $* == rebuild ]]; then
    local folder
    folder=$(mktemp -d)
    (cd "$folder" && "${prefix}ar" x "$file" && "${prefix}ar" t "$file" >.names &&
      "${prefix}ar" rcs .new @.names && cat .new) 2>&1
    rm -rf "$folder"
  else
    "$prefix$tool" "$@" "$file" 2>&1
    echo "status $?"
  fi | cksum
}

# Each argument is a command, a tab and a file.
compare() {
  local job file words
  for job; do
    file=${job#*$'\t'}
    read -ra words <<<"${job%%$'\t'*}"
    if [[ $(outcome '' "$file" "${words[@]}") == "$(outcome "$BIN/" "$file" "${words[@]}")" ]]; then
      echo same
    else
      echo "differs: ${words[*]} $file"
    fi
  done
}
export -f outcome compare

# GNU objdump says which files are x86-64 objects or archives.
list_files() {
  find "${folders[@]}" -type f -size "-${LARGEST:-1000000}k" \
    \( -perm -u+x -o -name '*.[ao]' -o -name '*.so*' \) -print0 2>/dev/null | sort -z |
    { xargs -0 objdump -a 2>/dev/null || true; } |
    awk '/^In archive / { archive = substr($0, 12, length($0) - 12) }
      /:     file format / {
        if ($NF == "elf64-x86-64" && /^\//) print substr($0, 1, index($0, ":     file") - 1)
        else if ($NF == "elf64-x86-64" && archive) print archive
        archive = ""
      }'
}

list_jobs() {
  local file command
  list_files | while read -r file; do
    for command in "${commands[@]}"; do printf '%s\t%s\n' "$command" "$file"; done
    [[ $file == *.a ]] || continue
    for command in "${archive_commands[@]}"; do printf '%s\t%s\n' "$command" "$file"; done
  done | grep -E -e "${ONLY:-.}"
}

sample() {
  [[ $count ]] || exec cat
  awk -v seed="$seed" 'BEGIN { srand(seed) } { print rand() "\t" $0 }' | sort -n |
    sed -n "1,${count}s/^[^\t]*\t//p"
}

list_jobs | sample | xargs -d '\n' -n 20 -P "$(nproc)" bash -c 'compare "$@"' compare | awk '
  /^same$/ { same++; next }
  { print; different++; fflush() }
  END {
    printf "%d the same, %d different\n", same, different
    exit different || !same
  }'
