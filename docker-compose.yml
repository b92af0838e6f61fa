# deploy/make-env && docker compose up -d --build --wait
# See docs/deployment.md.
name: corrag

x-common: &common
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-timing: &timing
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 1m

x-settings: &settings
  CORRAG_API_KEY: ${CORRAG_API_KEY:?run deploy/make-env}
  CORRAG_REDIS_URL: ${CORRAG_REDIS_URL:-redis://:${REDIS_PASSWORD}@redis:6379/0}
  CORRAG_DATABASE_URL: ${CORRAG_DATABASE_URL:-postgresql+psycopg://corrag:${POSTGRES_PASSWORD}@postgres:5432/corrag}
  CORRAG_QDRANT_URL: ${CORRAG_QDRANT_URL:-http://qdrant:6333}
  CORRAG_QDRANT_API_KEY: ${CORRAG_QDRANT_API_KEY:-${QDRANT_API_KEY}}
  CORRAG_OTLP_ENDPOINT: http://collector:4318
  CORRAG_PACKS_DIR: /packs
  CORRAG_PORT: "8000"
  CORRAG_METRICS_PORT: "9100"
  GRAFANA_PASSWORD: "" # it would come along with the rest of .env

x-corrag: &corrag
  <<: *common
  image: corrag:local
  pull_policy: never
  env_file: [{ path: .env, required: false }]
  environment: *settings
  read_only: true
  tmpfs: ["/tmp:mode=1777"]
  cap_drop: [ALL]
  volumes: ["${PACKS_DIR:-./deploy/packs}:/packs:ro"]
  stop_grace_period: 1m
  depends_on:
    redis: { condition: service_healthy }
    postgres: { condition: service_healthy }
    qdrant: { condition: service_healthy }
  healthcheck:
    <<: *timing
    start_period: 30m # a migration, or the keywords of a lost index
    test:
      - CMD
      - python
      - -Sc
      - |
        import http.client, os
        probe = http.client.HTTPConnection("127.0.0.1", int(os.environ["CORRAG_METRICS_PORT"]))
        probe.request("GET", "/readyz")
        raise SystemExit(probe.getresponse().status != 200)

services:
  gateway:
    <<: *corrag
    command: [python, -m, corrag_gateway]
    ports: ["${GATEWAY_ADDRESS:-127.0.0.1:8000}:8000"]
    build: # of the image that all of corrag's services run
      context: .
      dockerfile: deploy/Dockerfile
      args:
        - CORRAG_EMBED_MODEL
        - CORRAG_EMBED_BASE_URL
        - CORRAG_RERANK_MODEL
        - CORRAG_ENTAIL_MODEL
        - CORRAG_PRECISION
  memory:
    <<: *corrag
    command: [python, -m, corrag_memory]
  cache:
    <<: *corrag
    command: [python, -m, corrag_cache]
  coordinator:
    <<: *corrag
    command: [python, -m, corrag_coordinator]
  retrieve:
    <<: *corrag
    command: [python, -m, corrag_retrieve]
  generate:
    <<: *corrag
    command: [python, -m, corrag_generate]
  refine:
    <<: *corrag
    command: [python, -m, corrag_refine]
  ingest:
    <<: *corrag
    command: [python, -m, corrag_ingest]

  cli: # docker compose run --rm cli smoke
    <<: *corrag
    profiles: [cli]
    restart: "no"
    entrypoint: [tini, --, corrag]
    environment:
      <<: *settings
      CORRAG_URL: ${CORRAG_URL:-http://gateway:8000}
    volumes: ["${PACKS_DIR:-./deploy/packs}:/packs"]
    healthcheck: { disable: true }
    logging: { driver: none } # a backup passes through its output

  redis: # nothing in it must last
    <<: *common
    image: redis:8.2.9-alpine
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?run deploy/make-env}
      - --save
      - ""
      - --maxmemory-policy
      - noeviction
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    tmpfs: [/data]
    healthcheck:
      <<: *timing
      test: [CMD-SHELL, redis-cli -h 127.0.0.1 -p 6379 ping | grep -q PONG]

  postgres:
    <<: *common
    image: postgres:18.4
    command: [postgres, -c, max_connections=600] # a replica opens up to 25
    environment:
      POSTGRES_USER: corrag
      POSTGRES_DB: corrag
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-env}
    shm_size: 256m
    volumes: ["postgres:/var/lib/postgresql"]
    stop_grace_period: 1m
    healthcheck:
      <<: *timing
      # Over TCP, which the server that first sets up the database does not listen on.
      test: [CMD-SHELL, pg_isready -q -h 127.0.0.1 -p 5432 -U corrag]

  qdrant:
    <<: *common
    image: qdrant/qdrant:v1.20.2
    environment:
      QDRANT__SERVICE__API_KEY: ${QDRANT_API_KEY:?run deploy/make-env}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]
    healthcheck:
      <<: *timing
      test: # the image has neither curl nor wget
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/6333 && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 && head -1 <&3 | grep -q ' 200'

  prometheus:
    <<: *common
    image: quay.io/prometheus/prometheus:v3.13.1
    command: [--config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    healthcheck:
      <<: *timing
      test: [CMD, wget, -qO-, "http://127.0.0.1:9090/-/ready"]

  alertmanager:
    <<: *common
    image: prom/alertmanager:v0.34.1
    command:
      - --config.file=/etc/alertmanager/alertmanager.yml
      - --storage.path=/alertmanager
      - --cluster.listen-address=
    volumes: ["./deploy/alertmanager:/etc/alertmanager:ro", "alertmanager:/alertmanager"]
    healthcheck:
      <<: *timing
      test: [CMD, wget, -qO-, "http://127.0.0.1:9093/-/ready"]

  grafana:
    <<: *common
    image: grafana/grafana:13.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/make-env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    ports: ["${GRAFANA_ADDRESS:-127.0.0.1:3000}:3000"]
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    healthcheck:
      <<: *timing
      test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"]

  collector: # its image holds no program that could check its health
    <<: *common
    image: otel/opentelemetry-collector:0.157.0
    command: [--config=/etc/collector/collector.yml]
    volumes: ["./deploy/collector:/etc/collector:ro"]

  jaeger: # keeps recent traces in memory, for Grafana to show
    <<: *common
    image: quay.io/jaegertracing/jaeger:2.19.0
    healthcheck:
      <<: *timing
      test: [CMD, wget, -qO-, "http://127.0.0.1:13133/status"]

volumes:
  postgres:
  qdrant:
  prometheus:
  alertmanager:
  grafana:
