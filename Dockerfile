# Any image of Debian 12.
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/install scripts/toolchain.sh scripts/
RUN scripts/install build package
COPY . .
RUN scripts/package deb

FROM ${BASE}
# Health checks written for amazon/dynamodb-local run these programs. Freshet needs none of them.
ARG PROBES="curl netcat-openbsd"
COPY --from=build /src/build/release/freshet_*.deb /tmp/freshet.deb
# The package depends on the libraries that the program links, so apt installs those too.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      /tmp/freshet.deb ca-certificates ${PROBES} \
 && rm -rf /var/lib/apt/lists/* /tmp/freshet.deb

# The user, the folders and the command `java` are those of amazon/dynamodb-local. Health checks
# written for it compare with `==`, which bash takes and Debian's sh does not.
RUN useradd --uid 1000 --create-home dynamodblocal \
 && install --directory --owner=dynamodblocal --group=dynamodblocal /home/dynamodblocal/data \
 && ln -s /usr/bin/freshet /usr/local/bin/java \
 && ln -sf bash /bin/sh
COPY docker/healthcheck /usr/local/bin/freshet-healthcheck

USER 1000:1000
WORKDIR /home/dynamodblocal
ENV FRESHET_HOST=0.0.0.0 FRESHET_ALLOW_ANONYMOUS=true
EXPOSE 8000
HEALTHCHECK --interval=2s --timeout=5s --retries=15 CMD ["freshet-healthcheck"]
ENTRYPOINT ["freshet"]
CMD ["-jar", "DynamoDBLocal.jar", "-inMemory"]
