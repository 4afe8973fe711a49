# A base for e2e/laravel: PHP, SQLite and the Laravel that this Debian release has.
ARG DEBIAN_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${DEBIAN_IMAGE}
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
      php-cli php-curl php-xml php-sqlite3 php-laravel-framework >/dev/null \
    && rm -rf /var/lib/apt/lists/*
