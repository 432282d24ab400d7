#!/usr/bin/env bash
# Builds release archives and their SHA256SUMS in dist/, or in $DIST.
#
#   deploy/release.sh v1.0.0               every platform
#   deploy/release.sh v1.0.0 linux/arm64   those named
set -euo pipefail

if [[ ! ${1-} =~ ^v[0-9][0-9A-Za-z.+-]*$ ]]; then
  echo "usage: $0 VERSION [OS/ARCH ...], with a version such as v1.0.0" >&2
  exit 2
fi
version=$1
shift
(($#)) || set -- {linux,darwin,windows}/{amd64,arm64}

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${DIST:=$root/dist}"
cd "$DIST"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

archives=()
for platform; do
  export CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/}
  name=engram_${version#v}_${GOOS}_$GOARCH
  go build -C "$root" -trimpath -ldflags "-s -w -X main.version=$version" \
    -o "$stage/$name/engram$(go env GOEXE)" ./cmd/server
  cp -R "$root"/{LICENSE,NOTICES.md,README.md,docs,samples} "$stage/$name"
  "$root/deploy/licences.sh" "$stage/$name/licences"
  if [[ $GOOS == windows ]]; then
    archives+=("$name.zip")
    (cd "$stage" && zip -qr - "$name") >"$name.zip"
  else
    archives+=("$name.tar.gz")
    tar -C "$stage" -czf "$name.tar.gz" "$name"
  fi
done
shasum -a 256 "${archives[@]}" | tee SHA256SUMS
