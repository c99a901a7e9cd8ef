#!/usr/bin/env bash
# See `drover start-cluster --help`.
self=$(readlink -f -- "${BASH_SOURCE[0]}")
exec "${self%/*}/drover" start-cluster "$@"
