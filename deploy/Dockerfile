# From the repository's root: docker build -f deploy/Dockerfile -t darkforest .
FROM debian:12 AS build
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:12-slim
RUN --mount=from=build,source=/src/dist,target=/dist \
    apt-get update && \
    apt-get install --yes --no-install-recommends /dist/darkforest_*.deb && \
    rm -r /var/lib/apt/lists && \
    useradd --uid 65532 --no-log-init --create-home --home-dir /data darkforest
# A number, so that Kubernetes can tell that it is not root.
USER 65532
WORKDIR /data
EXPOSE 7410 7411 7412
CMD ["darkforest", "--help"]
