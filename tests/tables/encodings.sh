#!/bin/bash
# Gives encodings.c the vendors' lists.
set -euo pipefail
lists=$("${srcdir:?}/tests/tables/fetch-lists")
exec "${builddir:?}/tests/tables/encodings" "$lists"
