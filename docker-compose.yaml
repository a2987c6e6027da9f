# Keste with PostgreSQL, S3 and Celery workers: `make secrets`, then `docker compose up --detach --wait`.
# docs/deployment.md explains it. Settings of your own go in .env.
name: keste

x-service: &service
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-check: &check
  interval: 30s
  timeout: 20s
  retries: 5
  start_period: 120s
  start_interval: 3s

x-settings: &settings
  KESTE_HOME: /opt/keste/home
  KESTE_CONTACT: ${KESTE_CONTACT:-}
  KESTE_SOURCES: ${KESTE_SOURCES:-}
  KESTE_EXTRACT_SLOTS: ${KESTE_WORKERS:-1}
  KESTE_RETRIES: ${KESTE_RETRIES:-6}
  KESTE_ENGINE: ${KESTE_ENGINE:-}
  KESTE_SCHEMA: ${KESTE_SCHEMA:-}
  KESTE_TRAIN_PROCESSES: ${KESTE_TRAIN_PROCESSES:-}
  KESTE_GENERATOR_URL: ${KESTE_GENERATOR_URL:-}
  KESTE_GENERATOR_MODEL: ${KESTE_GENERATOR_MODEL:-}
  KESTE_GENERATOR_API_KEY: ${KESTE_GENERATOR_API_KEY:?run make secrets}
  KESTE_JUDGE_URL: ${KESTE_JUDGE_URL:-}
  KESTE_JUDGE_MODEL: ${KESTE_JUDGE_MODEL:-}
  KESTE_JUDGE_API_KEY: ${KESTE_JUDGE_API_KEY:-}
  KESTE_ALERT_EMAIL: ${KESTE_ALERT_EMAIL:-}
  HF_HOME: /opt/keste/models

x-store: &store
  KESTE_DATABASE_URL: postgresql://keste:${POSTGRES_PASSWORD:?run make secrets}@postgres:5432/keste
  KESTE_OBJECT_STORE_URL: s3://keste
  AWS_ENDPOINT_URL: http://seaweedfs:8333
  AWS_DEFAULT_REGION: us-east-1
  AWS_ACCESS_KEY_ID: keste
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run make secrets}

x-airflow-settings: &airflow-settings
  <<: *settings
  AIRFLOW_HOME: /opt/keste/airflow
  AIRFLOW__CORE__EXECUTOR: CeleryExecutor
  AIRFLOW__CORE__DAGS_FOLDER: /opt/keste/dags
  AIRFLOW__CORE__LOAD_EXAMPLES: "false"
  AIRFLOW__CORE__DEFAULT_TIMEZONE: Asia/Almaty
  AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT: "120"
  AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
  AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?run make secrets}
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: ${KESTE_USERS:-admin:admin,editor:user,viewer:viewer}
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /opt/keste/auth/passwords.json
  AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://keste:${POSTGRES_PASSWORD}@postgres:5432/airflow
  AIRFLOW__CELERY__RESULT_BACKEND: db+postgresql+psycopg2://keste:${POSTGRES_PASSWORD}@postgres:5432/airflow
  AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?run make secrets}@redis:6379/0
  AIRFLOW__CELERY__SYNC_PARALLELISM: "1"
  AIRFLOW__API__INSTANCE_NAME: Keste
  AIRFLOW__API__SECRET_KEY: ${API_SECRET_KEY:?run make secrets}
  AIRFLOW__API_AUTH__JWT_SECRET: ${JWT_SECRET:?run make secrets}
  AIRFLOW__LOGGING__BASE_LOG_FOLDER: /opt/keste/logs
  AIRFLOW__DAG_PROCESSOR__PARSING_PROCESSES: "1"
  AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL: "600"
  # A week. By default a task's token lasts ten minutes, and Redis hands a task out again after a day.
  AIRFLOW__EXECUTION_API__JWT_EXPIRATION_TIME: "604800"
  AIRFLOW__CELERY_BROKER_TRANSPORT_OPTIONS__VISIBILITY_TIMEOUT: "604800"
  # A day, since a task may wait in a worker's queue behind a long one.
  AIRFLOW__SCHEDULER__TASK_QUEUED_TIMEOUT: "86400"

x-keste: &keste
  <<: *service
  image: keste:0.1.0
  pull_policy: never
  user: "50000"
  environment: *airflow-settings
  volumes: [logs:/opt/keste/logs, models:/opt/keste/models]
  depends_on:
    set-up: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-worker: &worker
  <<: *keste
  stop_grace_period: 2m
  healthcheck:
    <<: *check
    test: [CMD-SHELL, 'celery --broker "$$AIRFLOW__CELERY__BROKER_URL" inspect ping --destination "celery@$$(hostname)"']

x-gpu: &gpu
  resources:
    reservations:
      devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

services:
  postgres:
    <<: *service
    image: postgres:16.6-bookworm
    user: postgres
    command: [postgres, -c, shared_buffers=1GB, -c, work_mem=32MB, -c, random_page_cost=1.1, -c, max_wal_size=4GB, -c, jit=off]
    shm_size: 512mb
    environment:
      POSTGRES_USER: keste
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
      POSTGRES_DB: airflow
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: {<<: *check, test: [CMD, pg_isready, --host=127.0.0.1]}

  redis:
    <<: *service
    image: redis:7.2.7-bookworm
    user: redis
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD}"]
    environment: {REDISCLI_AUTH: "${REDIS_PASSWORD}"}
    volumes: [redis:/data]
    healthcheck: {<<: *check, test: [CMD-SHELL, redis-cli ping | grep PONG]}

  seaweedfs:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    user: "50000"
    entrypoint: []
    # Only S3 is on the network: the filer would serve any object with no credentials.
    command: >-
      weed server -dir=/var/tmp -s3 -s3.ip.bind=0.0.0.0 -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3.port.iceberg=0
      -master.telemetry=false -master.raftHashicorp -master.volumeSizeLimitMB=1024 -volume.max=0 -volume.preStopSeconds=0
    environment:
      AWS_ACCESS_KEY_ID: keste
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY}
    volumes: [objects:/var/tmp]  # A new volume takes the mode of its folder in the image, and anyone may write to this one.
    healthcheck: {<<: *check, test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8333/healthz"]}

  set-up:
    <<: *keste
    build: .
    pull_policy: build
    restart: "no"
    command: [python, -m, keste_operators.deployment]
    environment:
      <<: [*airflow-settings, *store]
      KESTE_PASSWORDS: ${KESTE_PASSWORDS:?run make secrets}
    volumes: [logs:/opt/keste/logs, auth:/opt/keste/auth]
    depends_on:
      postgres: {condition: service_healthy}
      seaweedfs: {condition: service_healthy}

  api-server:
    <<: *keste
    command: [airflow, api-server]
    ports: ["127.0.0.1:${KESTE_PORT:-8080}:8080"]
    volumes: [logs:/opt/keste/logs, models:/opt/keste/models, auth:/opt/keste/auth]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8080/api/v2/version')"]

  scheduler:
    <<: *keste
    command: [airflow, scheduler, --skip-serve-logs]
    healthcheck: {<<: *check, test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]}

  dag-processor:
    <<: *keste
    command: [airflow, dag-processor]
    healthcheck: {<<: *check, test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]}

  # It also trains, on its CPU, until KESTE_WORKER_QUEUES=default leaves that to the GPU worker.
  worker:
    <<: *worker
    command: [airflow, celery, worker, --skip-serve-logs, --concurrency=2, "--queues=${KESTE_WORKER_QUEUES:-default,gpu}"]
    deploy: {replicas: "${KESTE_WORKERS:-1}"}

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    command: [airflow, celery, worker, --skip-serve-logs, --concurrency=1, --queues=gpu]
    shm_size: 8gb
    deploy: *gpu

  vllm:
    <<: *service
    profiles: [vllm]
    image: vllm/vllm-openai:v0.17.1
    user: "50000"
    command: --model Qwen/Qwen3.5-4B --max-model-len 16384 --enable-lora --max-lora-rank 32 ${VLLM_ARGUMENTS:-}
    environment:
      VLLM_API_KEY: ${KESTE_GENERATOR_API_KEY}
      VLLM_NO_USAGE_STATS: "1"
      HF_HOME: /opt/keste/models
      HOME: /tmp
      USER: keste
    volumes: [models:/opt/keste/models]
    shm_size: 8gb
    deploy: *gpu
    depends_on:
      api-server: {condition: service_started}  # Keste's image gives the volume its owner.
    healthcheck:
      <<: *check
      start_period: 20m
      test: [CMD, python3, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]

  # `docker compose run --rm keste status`
  keste:
    <<: *keste
    profiles: [commands]
    restart: "no"
    entrypoint: [keste]
    environment:
      <<: [*settings, *store]

volumes:
  postgres:
  redis:
  objects:
  logs:
  models:
  auth:
