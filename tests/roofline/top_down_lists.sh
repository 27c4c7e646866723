#!/bin/bash
# Gives top_down_lists.py the vendors' lists.
set -euo pipefail
lists=$("${srcdir:?}/tests/tables/fetch-lists")
exec python3 "$srcdir/tests/roofline/top_down_lists.py" "$lists" "${builddir:?}/tests/roofline/top_down_shares"
