#!/usr/bin/env bash
# Runs nm, size, objdump and ar beside binutils' on the system's own ELF files and archives, and
# prints each command whose output, messages or status differ.
#
#   tests/parity.sh                 every file, with every set of options
#   tests/parity.sh COUNT [SEED]    that many commands, picked at random
#
# BIN names the folder of tools under test. ONLY is a pattern that the commands must match, and
# LARGEST a limit on the files' size, in KiB. CACHE names a folder that keeps GNU's checksums from
# one run to the next, for as long as the files and the locale stay the same.

# shellcheck source=tests/script.bash
source "$(dirname "$0")/script.bash"

export BIN=$bin TMPDIR=$work
count=${1:-} seed=${2:-1}
folders=(/usr/bin /usr/sbin /usr/libexec /usr/lib)

if [[ $(nm --version) != *' 2.40'* ]]; then
  echo 'skipped: the installed binutils is not 2.40'
  exit
fi

[[ -z ${CACHE:-} ]] || mkdir -p "$CACHE"

commands=(
  'nm' 'nm -aS' 'nm -n -A' 'nm -rP -t d' 'nm -g --defined-only -f sysv' 'nm -us' 'nm -jW -p'
  'nm --size-sort -a' 'nm --size-sort -rS -t o' 'nm -C' 'nm --synthetic -nr'
  'nm -D' 'nm -DC -n' 'nm -D --synthetic -f sysv' 'nm -DP --without-symbol-versions --size-sort'
  'size' 'size -G -t -x' 'size -A' 'size -A -o --common' 'size -o --common -t'
  'objdump -x' 'objdump -afhw' 'objdump -TRC' 'objdump -trC'
  'objdump -s -j .data -j .comment' 'objdump -rl -j .text' 'objdump -dl -j .init -j .plt -j .plt.got'
)
archive_commands=('ar t' 'ar tvO' 'ar p' 'ar rebuild')

# The checksum of all that a command prints, and its status. "ar rebuild" unpacks and packs again.
outcome() {
  local prefix=$1 tool=$2 folder
  shift 2
  if [[ $1 == rebuild ]]; then
    folder=$(mktemp -d)
    (cd "$folder" && "${prefix}ar" x "$2" && "${prefix}ar" t "$2" >.names &&
      "${prefix}ar" rcs .new @.names && cat .new) 2>&1 | cksum
    rm -rf "$folder"
  else
    "$prefix$tool" "$@" 2>&1 | cksum
    echo "status ${PIPESTATUS[0]}"
  fi
}

gnu_outcome() {
  [[ ${CACHE:-} ]] || { outcome '' "$@" && return; }
  local entry
  entry=$CACHE/$({ echo "${LC_ALL:-} ${LC_COLLATE:-} ${LANG:-} $*" && stat -c '%s %Z' -- "$@" 2>&1; } | md5sum)
  entry=${entry%% *}
  [[ -e $entry ]] || { outcome '' "$@" >"$entry.part" && mv "$entry.part" "$entry"; }
  echo "$(<"$entry")"
}

# A job is a command and its files, with tabs between. Starting GNU's tools is slow, so they get
# all the files at once; one at a time only if that differs, or fails and so may have stopped early.
compare() {
  local files words file theirs
  IFS=$'\t' read -ra files <<<"${1#*$'\t'}"
  read -ra words <<<"${1%%$'\t'*}"
  theirs=$(gnu_outcome "${words[@]}" "${files[@]}")
  if [[ (${#files[@]} == 1 || $theirs == *'status 0') &&
    $theirs == "$(outcome "$BIN/" "${words[@]}" "${files[@]}")" ]]; then
    echo "same ${#files[@]}"
  elif ((${#files[@]} == 1)); then
    echo "differs: ${words[*]} ${files[0]}"
  else
    for file in "${files[@]}"; do compare "${words[*]}"$'\t'"$file"; done
  fi
}
export -f outcome gnu_outcome compare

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
  local -A is_large
  while read -r file; do is_large[$file]=yes; done < <(find "${folders[@]}" -size +8M 2>/dev/null)
  list_files | while read -r file; do
    for command in "${commands[@]}"; do printf '%s\t%s\n' "$command" "$file"; done
    # GNU nm -l takes quadratic time, and so hours on the largest programs.
    [[ ${is_large[$file]:-} ]] || printf 'nm -l\t%s\n' "$file"
    [[ $file == *.a ]] || continue
    for command in "${archive_commands[@]}"; do printf '%s\t%s\n' "$command" "$file"; done
  done | grep -E -e "${ONLY:-.}"
}

pick_sample() {
  awk -v seed="$seed" 'BEGIN { srand(seed) } { print rand() "\t" $0 }' | sort -n |
    sed -n "1,${count}s/^[^\t]*\t//p"
}

join_jobs() {
  awk -F'\t' '/^ar / { print; next }
    { files[$1] = files[$1] "\t" $2 }
    ++count[$1] % 50 == 0 { print $1 files[$1]; delete files[$1] }
    END { for (command in files) print command files[command] }'
}

# shellcheck disable=SC2016 # The inner shell expands these.
list_jobs | if [[ $count ]]; then pick_sample; else join_jobs; fi |
  xargs -d '\n' -n 5 -P "$(nproc)" bash -c 'for job; do compare "$job"; done' compare | awk '
  /^same / { same += $2; next }
  { print; different++; fflush() }
  END {
    printf "%d the same, %d different\n", same, different
    exit different || !same
  }'
