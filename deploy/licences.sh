#!/bin/sh
# Fills a folder with what must go with a binary of the server: the terms of Go and of
# every module that it links, and the source that the AAC decoder's LGPL calls for.
#
#   deploy/licences.sh FOLDER
set -eu
root=$(cd "${0%/*}/.." && pwd)
mkdir -p "$1/go" "$1/source"
out=$(cd "$1" && pwd)

# linked prints a template for each package that the server links.
linked() { go list -C "$root" -deps -f "$1" ./cmd/server; }

cat "$(go env GOROOT)/LICENSE" >"$out/go/LICENSE"

# Terms may lie in a subfolder, or fill a folder such as LICENSES.
linked '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' | sort -u | while read -r module dir; do
  cd "$dir"
  find . -name testdata -prune -o -type f \
    \( -path '*LICEN[CS]E*' -o -name 'COPYING*' -o -name 'NOTICE*' -o -name PATENTS \) -print |
    while read -r file; do
      mkdir -p "$out/$module/${file%/*}"
      cat "$file" >"$out/$module/$file"
    done
done

# With the decoder's source and the server's own, anyone can link a changed decoder.
decoder=$(go list -C "$root" -m -f '{{.Dir}}' github.com/tphakala/go-aac)
tar -C "$decoder" -czf "$out/source/go-aac.tar.gz" .

cd "$root"
{
  printf '%s\n' go.mod go.sum LICENSE NOTICES.md
  for kind in GoFiles SFiles HFiles EmbedFiles; do
    linked "{{if and .Module .Module.Main}}{{range .$kind}}{{\$.ImportPath}}/{{.}}{{println}}{{end}}{{end}}"
  done | sed "s|^$(go list -m)/||"
} | tar -czf "$out/source/engram.tar.gz" -T -
