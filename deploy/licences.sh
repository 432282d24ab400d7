#!/bin/sh
# Copies into a folder the terms of Go and of every module that the server links.
#
#   deploy/licences.sh FOLDER
set -eu
root=$(cd "${0%/*}/.." && pwd)
modules=$(go list -C "$root" -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/server)

printf '%s\n' "go $(go env GOROOT)" "$modules" | while read -r module dir; do
  mkdir -p "$1/$module"
  for file in "$dir"/*LICEN[CS]E* "$dir"/COPYING* "$dir"/NOTICE*; do
    if [ -f "$file" ]; then
      cat "$file" >"$1/$module/${file##*/}"
    fi
  done
done
