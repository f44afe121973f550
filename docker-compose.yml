# NATS, ClickHouse, Faultline and Grafana, published on loopback only.
#
#   docker compose up                   Grafana on :3000, Faultline on :4317, :4318 and :4380
#   docker compose --profile demo up    the same, with made-up traffic
#
# Setting FAULTLINE_BIND publishes the ports there instead, and then demands secrets
# of your own. docs/deploy.md has the details.
name: faultline

x-faultline: &faultline
  build: {context: ., dockerfile: deploy/Dockerfile, target: slim}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 24

services:
  nats:
    image: nats:2.14.5-alpine
    command: [-c, /etc/nats/faultline.conf]
    environment:
      # NATS parses a variable as configuration, hence the inner quotes.
      NATS_PASSWORD: '"${NATS_PASSWORD:-internal-only}"'
      NATS_STORE: '"/data"'
    volumes: ["nats:/data", "./deploy/nats.conf:/etc/nats/faultline.conf:ro"]
    networks: [storage]
    healthcheck: {<<: *health, test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]}
    restart: unless-stopped

  clickhouse:
    image: clickhouse:26.7
    environment:
      CLICKHOUSE_USER: faultline
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:-internal-only}
      FAULTLINE_GRAFANA_DB_PASSWORD: &grafana-db-password ${GRAFANA_DB_PASSWORD:-internal-reader}
    volumes: ["clickhouse:/var/lib/clickhouse", "./deploy/clickhouse-users.xml:/etc/clickhouse-server/users.d/grafana.xml:ro"]
    networks: [storage]
    ulimits: {nofile: 262144}
    healthcheck: {<<: *health, test: [CMD, wget, -q, --spider, "http://127.0.0.1:8123/ping"]}
    restart: unless-stopped

  faultline:
    <<: *faultline
    command: [serve, --config, /srv/faultline.yaml]
    # All three are deploy/faultline.env, unless FAULTLINE_BIND is set without a secret. Then the
    # path leads nowhere, and Compose stops and prints it. A nested ":?" would say the same more
    # plainly, but before version 5.0.2 it fails even where FAULTLINE_BIND is not set.
    env_file:
      - deploy/${FAULTLINE_BIND:+FAULTLINE_BIND needs FAULTLINE_INGEST_TOKENS${FAULTLINE_INGEST_TOKENS:+/..}/}faultline.env
      - deploy/${FAULTLINE_BIND:+FAULTLINE_BIND needs FAULTLINE_READ_TOKEN${FAULTLINE_READ_TOKEN:+/..}/}faultline.env
      - deploy/${FAULTLINE_BIND:+FAULTLINE_BIND needs GRAFANA_PASSWORD${GRAFANA_PASSWORD:+/..}/}faultline.env
    environment:
      FAULTLINE_NATS_URL: nats://faultline:${NATS_PASSWORD:-internal-only}@nats:4222
      FAULTLINE_CLICKHOUSE_URL: clickhouse://faultline:${CLICKHOUSE_PASSWORD:-internal-only}@clickhouse:9000/faultline
      FAULTLINE_OTLP_GRPC_ADDR: 0.0.0.0:4317
      FAULTLINE_OTLP_HTTP_ADDR: 0.0.0.0:4318
      FAULTLINE_UI_ADDR: 0.0.0.0:4380
      FAULTLINE_INGEST_TOKENS: ${FAULTLINE_INGEST_TOKENS:-}
      FAULTLINE_READ_TOKEN: ${FAULTLINE_READ_TOKEN:-}
      FAULTLINE_WRITE_TOKEN: ${FAULTLINE_WRITE_TOKEN:-}
      FAULTLINE_REVIEWER_URL: ${FAULTLINE_REVIEWER_URL:-}
      FAULTLINE_REVIEWER_MODEL: ${FAULTLINE_REVIEWER_MODEL:-}
      FAULTLINE_REVIEWER_API_KEY: ${FAULTLINE_REVIEWER_API_KEY:-}
      # It only matters without tokens, and then the ports are on loopback.
      FAULTLINE_ALLOW_ANONYMOUS: "true"
    volumes: ["./deploy/faultline.yaml:/srv/faultline.yaml:ro"]
    ports:
      - ${FAULTLINE_BIND:-127.0.0.1}:4317:4317
      - ${FAULTLINE_BIND:-127.0.0.1}:4318:4318
      - ${FAULTLINE_BIND:-127.0.0.1}:4380:4380
    networks: [default, storage]
    depends_on: {nats: {condition: service_healthy}, clickhouse: {condition: service_healthy}}
    healthcheck: {<<: *health, test: [CMD, faultline, ready]}

  grafana:
    image: grafana/grafana:13.2.0
    environment:
      GF_PLUGINS_PREINSTALL_SYNC: grafana-clickhouse-datasource@4.20.0
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-admin}
      FAULTLINE_GRAFANA_DB_PASSWORD: *grafana-db-password
    volumes: ["grafana:/var/lib/grafana", "./deploy/grafana:/etc/grafana/provisioning:ro"]
    ports: ["${FAULTLINE_BIND:-127.0.0.1}:3000:3000"]
    networks: [default, storage]
    depends_on: {faultline: {condition: service_healthy}}
    healthcheck: {<<: *health, test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]}
    restart: unless-stopped

  demo:
    <<: *faultline
    profiles: [demo]
    command: [demo, --url, "http://faultline:4318"]
    environment:
      FAULTLINE_TOKEN: ${FAULTLINE_DEMO_TOKEN:-}
    depends_on: {faultline: {condition: service_healthy}}
    restart: "no"

networks:
  storage: {internal: true}

volumes:
  nats:
  clickhouse:
  grafana:
