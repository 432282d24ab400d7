# docker build -t engram --build-arg VERSION=v1.0.0 .
# docker buildx build -t engram --platform linux/amd64,linux/arm64 .
ARG BUILDER=docker.io/library/golang:1.26

# Go cross-compiles, so the build never runs under emulation.
FROM --platform=$BUILDPLATFORM $BUILDER AS build
ARG TARGETARCH
ARG VERSION
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/engram ./cmd/server \
 && mkdir /out/empty \
 && GOARCH=$TARGETARCH deploy/licences.sh /out/licences

FROM scratch
LABEL org.opencontainers.image.title="Engram" \
      org.opencontainers.image.source="https://github.com/engram/engram" \
      org.opencontainers.image.licenses="MIT AND LGPL-2.1-or-later"
# Root certificates, for a PostgreSQL reached with sslmode=verify-full.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /out/empty /data
COPY --from=build --chown=65532:65532 /out/empty /tmp
COPY --from=build /out/engram /engram
COPY --from=build /out/licences /licences
COPY LICENSE NOTICES.md /licences/
USER 65532:65532
# Beyond loopback the server starts only with ENGRAM_API_KEY or ENGRAM_NO_AUTH.
ENV ENGRAM_LISTEN=:8080 ENGRAM_STORE=/data/engram.db
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=5m CMD ["/engram", "healthcheck"]
ENTRYPOINT ["/engram"]
