# A Prefect server on PostgreSQL, and two workers that share the folder $DATA (with cases/ in it) as /data.
#
#   DATA=/srv/evals POSTGRES_PASSWORD=... docker compose -f deployments/compose.yaml up --build
name: switch-tasks

x-image: &image
  image: switch-tasks
  pull_policy: never

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: prefect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password of letters and digits}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, prefect]
      interval: 2s
      retries: 30

  server:
    <<: *image
    build: {context: .., dockerfile: deployments/Dockerfile}
    restart: unless-stopped
    command: prefect server start --host 0.0.0.0
    depends_on:
      postgres: {condition: service_healthy}
    # It has no password, so only this machine may reach it.
    ports: ["127.0.0.1:4200:4200"]
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://prefect:${POSTGRES_PASSWORD}@postgres/prefect
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /home/worker/ui
      PREFECT_SERVER_CORS_ALLOWED_ORIGINS: http://127.0.0.1:4200
      PREFECT_SERVER_ANALYTICS_ENABLED: "false"
      PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE: "500"
      PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL: "1"
      PREFECT_SERVER_SERVICES_EVENT_PERSISTER_BATCH_SIZE: "500"
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:4200/api/health').raise_for_status()"]
      interval: 5s
      retries: 30

  deploy:
    <<: *image
    command: >-
      sh -c "prefect work-pool create --type process --overwrite switch-tasks
      && prefect --no-prompt deploy --prefect-file prefect.yaml --all"
    depends_on:
      server: {condition: service_healthy}
    environment:
      PREFECT_API_URL: http://server:4200/api

  worker:
    <<: *image
    restart: unless-stopped
    deploy: {replicas: 2}
    depends_on:
      deploy: {condition: service_completed_successfully}
    environment:
      PREFECT_API_URL: http://server:4200/api
      PREFECT_RESULTS_LOCAL_STORAGE_PATH: /data/cache
      TYPESAFE_API_KEY:
    volumes:
      - ${DATA:?name the folder that holds cases/, writable by user 1000}:/data
      - models:/home/worker/.cache

volumes:
  database:
  models:
