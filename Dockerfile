# One image for all of Airflow's services. PyPI's torch brings its own CUDA, so the GPU worker uses it too.
FROM python:3.11.11-slim-bookworm

RUN useradd --uid 50000 --create-home keste \
    && install --directory --owner keste /opt/keste /opt/keste/auth /opt/keste/logs /opt/keste/models

COPY . /source
RUN --mount=type=cache,target=/root/.cache/pip \
    pip install --constraint /source/requirements.txt '/source[celery]' \
    && ln --symbolic "$(python -c 'import keste_dags; print(keste_dags.__path__[0])')" /opt/keste/dags

USER keste
WORKDIR /opt/keste
