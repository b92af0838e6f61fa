# One image for every service. From the repository's root:
#   docker build -f deploy/Dockerfile -t corrag .
FROM python:3.11.15-slim-bookworm AS base
# These choose the models that the image holds. Empty ones keep corrag's defaults.
ARG CORRAG_EMBED_MODEL=""
ARG CORRAG_EMBED_BASE_URL=""
ARG CORRAG_RERANK_MODEL=""
ARG CORRAG_ENTAIL_MODEL=""
ARG CORRAG_PRECISION=""
ENV PATH=/opt/corrag/venv/bin:$PATH \
    CORRAG_CACHE_DIR=/opt/corrag/cache \
    CORRAG_EMBED_MODEL=$CORRAG_EMBED_MODEL \
    CORRAG_EMBED_BASE_URL=$CORRAG_EMBED_BASE_URL \
    CORRAG_RERANK_MODEL=$CORRAG_RERANK_MODEL \
    CORRAG_ENTAIL_MODEL=$CORRAG_ENTAIL_MODEL \
    CORRAG_PRECISION=$CORRAG_PRECISION

FROM base AS build
ENV VIRTUAL_ENV=/opt/corrag/venv UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy
WORKDIR /src
COPY pyproject.toml constraints.txt ./
RUN --mount=type=cache,target=/root/.cache \
    pip install -c constraints.txt uv \
    && uv venv "$VIRTUAL_ENV" \
    && uv pip install --torch-backend cpu -c constraints.txt -r pyproject.toml --extra postgres
COPY . .
# torch and transformers only convert models, so they stay behind.
RUN --mount=type=cache,target=/root/.cache \
    uv pip install --no-deps . \
    && corrag prepare \
    && uv pip uninstall torch transformers onnxscript \
    && rm -rf "$CORRAG_CACHE_DIR/programs/packages" \
    && chmod -R a+rX /opt/corrag

FROM base
RUN apt-get update \
    && apt-get install -y --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /tmp --no-create-home corrag \
    && install -d -o corrag -m 700 /data
COPY --from=build /opt/corrag /opt/corrag
ENV CORRAG_HOST=0.0.0.0 \
    CORRAG_METRICS_PORT=9100 \
    CORRAG_DATA_DIR=/data \
    MALLOC_ARENA_MAX=2 \
    OPENBLAS_NUM_THREADS=1 \
    PYTHONUNBUFFERED=1
USER 10001
EXPOSE 8000 9100
# tini collects the processes that a killed parser leaves.
ENTRYPOINT ["tini", "--"]
CMD ["corrag", "up"]
