# From the repository's root: docker build -f deploy/Dockerfile -t lagwatch:0.1.0 .

# Both stages need the same Debian release, since the binary links to its libraries.
ARG DEBIAN=bookworm

# Not the slim image: this one has the C compiler and the headers of OpenSSL.
FROM rust:1.95-${DEBIAN} AS build
WORKDIR /src
COPY . .
# For lagwatch_build_info, since .git is not copied.
ARG LAGWATCH_REVISION=unknown
RUN cargo build --profile dist --locked --package lagwatch

FROM debian:${DEBIAN}-slim
# libgssapi is loaded only for Kerberos, so ldd does not show it.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates libgssapi-krb5-2 libssl3 \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 lagwatch \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/lagwatch --shell /usr/sbin/nologin lagwatch \
    && install -d -o 10001 -g 10001 /var/lib/lagwatch
COPY --from=build /src/target/dist/lagwatch /usr/bin/lagwatch
# Under this name it takes kafka_exporter's flags. /bin is /usr/bin on Debian.
RUN ln -s lagwatch /bin/kafka_exporter

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# The default storage.path is relative, so the state lands on the volume. Nothing else is written.
WORKDIR /var/lib/lagwatch
VOLUME /var/lib/lagwatch
EXPOSE 9308
ENTRYPOINT ["lagwatch"]
