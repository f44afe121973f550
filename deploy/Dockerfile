FROM golang:1.26.8-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /faultline ./cmd/faultline

# The embedded ClickHouse, in the version that sink/engine would fetch.
FROM node:22-bookworm-slim AS engine
ARG ENGINE_VERSION=26.7.3-stable.1
WORKDIR /engine
RUN archive=$(npm pack --ignore-scripts --loglevel=error "@chdb/lib-linux-$(node -p process.arch)-gnu@$ENGINE_VERSION") \
    && tar -xzf "$archive" --strip-components=1 --no-same-owner \
    && rm "$archive" \
    && chmod -R a+rX .

# For a ClickHouse of your own, build with --target slim.
# Not scratch: the binary can load the embedded engine, and so links to glibc.
FROM debian:12.11-slim AS slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /faultline /usr/local/bin/
RUN install -d -o 65532 -g 65532 -m 700 /var/lib/faultline
ENV FAULTLINE_DATA_DIR=/var/lib/faultline
USER 65532:65532
EXPOSE 4317 4318 4380
ENTRYPOINT ["faultline"]
CMD ["serve"]

FROM slim
COPY --from=engine /engine /opt/chdb
ENV CHDB_LIB_PATH=/opt/chdb/libchdb.so
VOLUME /var/lib/faultline
