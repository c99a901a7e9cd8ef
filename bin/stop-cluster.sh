#!/usr/bin/env bash
# See `drover stop-cluster --help`.
self=$(readlink -f -- "${BASH_SOURCE[0]}")
exec "${self%/*}/drover" stop-cluster "$@"
