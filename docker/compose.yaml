# The whole stack on one machine, for a trial:
#
#   cp .env.example .env    # once, in this folder; then fill it in
#   docker compose up --build
#
# The KMS here is an emulator, which forgets its keys when it restarts: run `truthlock signing-keys rotate` then.
# For real use, remove it and its endpoint.
name: truthlock

x-truthlock: &truthlock
  image: truthlock
  pull_policy: never
  stop_grace_period: 70s
  restart: unless-stopped
  environment:
    TRUTHLOCK_SECRET_KEY: ${TRUTHLOCK_SECRET_KEY:?copy .env.example to .env and fill it in}
    # For backups. One that a container made for itself would be lost with it.
    TRUTHLOCK_BACKUP_PASSPHRASE: ${TRUTHLOCK_BACKUP_PASSPHRASE:-}
    TRUTHLOCK_PUBLIC_URL: ${TRUTHLOCK_PUBLIC_URL:-http://localhost:8000}
    TRUTHLOCK_PROXIES: ${TRUTHLOCK_PROXIES:-}
    TRUTHLOCK_ALLOWED_PRIVATE_HOSTS: ${TRUTHLOCK_ALLOWED_PRIVATE_HOSTS:-}
    TRUTHLOCK_OUTBOUND_PROXY: ${TRUTHLOCK_OUTBOUND_PROXY:-}
    TRUTHLOCK_METRICS_TOKEN: ${TRUTHLOCK_METRICS_TOKEN:-}
    TRUTHLOCK_ALLOWED_HOSTS: localhost,127.0.0.1
    TRUTHLOCK_DATABASE_URL: postgresql://truthlock:${STACK_PASSWORD:?copy .env.example to .env and fill it in}@postgres/truthlock
    TRUTHLOCK_REDIS_URL: redis://redis
    TRUTHLOCK_S3_BUCKET: truthlock
    TRUTHLOCK_S3_ENDPOINT_URL: http://s3:9000
    TRUTHLOCK_SIGNER: kms
    TRUTHLOCK_KMS_ENDPOINT_URL: http://kms:5000
    AWS_ACCESS_KEY_ID: truthlock
    AWS_SECRET_ACCESS_KEY: ${STACK_PASSWORD}
    AWS_DEFAULT_REGION: us-east-1
    AWS_EC2_METADATA_DISABLED: "true"
  volumes: [models:/models]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
    s3: {condition: service_started}
    kms: {condition: service_started}
    models: {condition: service_completed_successfully}

services:
  web:
    <<: *truthlock
    command: [serve, --host, 0.0.0.0, --processes, "2"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]

  interactive-worker:
    <<: *truthlock
    command: [worker, --queue, interactive, --processes, "2"]

  background-worker:
    <<: *truthlock
    command: [worker, --queue, background, --processes, "2"]

  models:
    <<: *truthlock
    build: {context: .., dockerfile: docker/Dockerfile}  # Once, for all four services that run the image.
    command: [models, fetch]
    restart: "no"
    depends_on: {}

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment: {POSTGRES_USER: truthlock, POSTGRES_PASSWORD: "${STACK_PASSWORD}"}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, truthlock], interval: 2s, retries: 30}

  redis:
    image: redis:8-alpine
    restart: unless-stopped
    command: [redis-server, --save, ""]

  s3:
    # A fork of MinIO, which publishes no images. It has MinIO's settings, and reads its volumes.
    image: pgsty/silo:RELEASE.2026-11-12T00-00-00Z
    restart: unless-stopped
    entrypoint: [sh, -c, "mkdir -p /data/truthlock && exec silo server /data"]
    environment: {MINIO_ROOT_USER: truthlock, MINIO_ROOT_PASSWORD: "${STACK_PASSWORD}", MINIO_UPDATE: "off"}
    volumes: [s3:/data]

  kms:
    image: motoserver/moto:5.2.6
    restart: unless-stopped

volumes:
  models:
  postgres:
  s3:
