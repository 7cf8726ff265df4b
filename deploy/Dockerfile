# From the repository's root: docker build -f deploy/Dockerfile -t darkforest .
FROM debian:12 AS build
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.cache/ccache ./dev package
# Buildah's cache does not see what a step mounts, so each image copies this before it installs.
RUN sha256sum dist/*.deb > dist/sha256

# With --target runner: the image that builds and runs submitted bots. They may use what it has.
FROM debian:12-slim AS runner
RUN apt-get update && \
    apt-get install --yes --no-install-recommends bubblewrap ca-certificates \
      default-jdk-headless g++ golang-go make nodejs python3 python3-numpy python3-protobuf rustc && \
    rm -r /var/lib/apt/lists
COPY --from=build /src/dist/sha256 /usr/share/darkforest/package.sha256
RUN --mount=from=build,source=/src/dist,target=/dist dpkg --install /dist/darkforest_*.deb
USER 65532
CMD ["darkforest", "runner"]

FROM debian:12-slim AS server
# nginx is the router in front of the match services on Kubernetes.
RUN apt-get update && \
    apt-get install --yes --no-install-recommends ca-certificates nginx && \
    rm -r /var/lib/apt/lists && \
    useradd --uid 65532 --no-log-init --create-home --home-dir /data darkforest
COPY --from=build /src/dist/sha256 /usr/share/darkforest/package.sha256
RUN --mount=from=build,source=/src/dist,target=/dist dpkg --install /dist/darkforest_*.deb
# A number, so that Kubernetes can tell that it is not root.
USER 65532
WORKDIR /data
EXPOSE 7410 7411 7412
CMD ["darkforest", "--help"]
