#!/usr/bin/env bash
# Runs a command on sanitized tools, and fails if a sanitizer reported anything. The reports go to
# files, since a test that expects a tool to fail would take one for success.
set -euo pipefail

reports=$(mktemp -d)
trap 'rm -rf "$reports"' EXIT

# The tools leave their memory for the kernel to take back.
export ASAN_OPTIONS=log_path=$reports/report:detect_leaks=0:hard_rss_limit_mb=4000
export UBSAN_OPTIONS=log_path=$reports/report:print_stacktrace=1
export TSAN_OPTIONS=log_path=$reports/report

status=0
"$@" || status=$?
# ASan also remarks on an exit from a very deep stack, which the tests of limits ask for.
if grep -rhv -e "ignoring requested __asan_handle_no_return" -e "^False positive error reports" \
  -e "sanitizers/issues/189" "$reports"; then
  status=1
fi
exit $status
