FROM golang:1.26.8-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /faultline ./cmd/faultline

# Not scratch: the binary can load the embedded engine, and so links to glibc.
FROM debian:12.11-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /faultline /usr/local/bin/
USER 65532:65532
EXPOSE 4317 4318 4380
ENTRYPOINT ["faultline"]
CMD ["serve"]
