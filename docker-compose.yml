# The four secrets have no defaults. docs/operation.md shows how to make them.

x-settings: &settings
  SCORESTYLE_DATABASE_URL: postgresql://scorestyle@postgres:5432/scorestyle
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
  SCORESTYLE_BROKER_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379/0
  SCORESTYLE_ALLOWED_HOSTS: ${SCORESTYLE_ALLOWED_HOSTS:-}
  SCORESTYLE_ALLOWED_FOLDERS: ${SCORESTYLE_ALLOWED_FOLDERS:-}
  SCORESTYLE_FAMILIES: ${SCORESTYLE_FAMILIES:-}
  SCORESTYLE_RETRAIN_EVERY: ${SCORESTYLE_RETRAIN_EVERY:-}

x-service: &service
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # rotates by itself
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-looping-service: &looping-service
  <<: *service
  environment:
    <<: *settings
    SCORESTYLE_HEARTBEAT_FILE: /tmp/alive
  healthcheck:
    test: [CMD-SHELL, 'find "$$SCORESTYLE_HEARTBEAT_FILE" -mmin -2 | grep -q .']
    interval: 30s
    start_period: 30s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: scorestyle
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"] # for analysts
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=scorestyle]
      interval: 5s
      retries: 12

  # It holds nothing that the database cannot give again, so it saves nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}
      - --maxmemory-policy
      - noeviction
      - --save
      - ""
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12

  migrate:
    <<: *service
    command: [migrate]
    restart: "no"
    environment:
      <<: *settings
      SCORESTYLE_ANALYST_PASSWORD: ${ANALYST_PASSWORD:?set ANALYST_PASSWORD in .env}
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *service
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *settings
      SCORESTYLE_API_TOKEN: ${SCORESTYLE_API_TOKEN:?set SCORESTYLE_API_TOKEN in .env}
    ports: ["${API_ADDRESS:-127.0.0.1:8000}:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/readyz")
      interval: 30s
      start_period: 30s

  worker:
    <<: *looping-service
    command: [worker, --concurrency, "${WORKER_CONCURRENCY:-2}"]
    volumes: ["downloads:/data"]

  scheduler:
    <<: *looping-service
    command: [scheduler]

volumes:
  postgres:
  downloads:
