"""Logs, metrics and traces. None of them ever holds a user's or a document's text."""

import logging
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from wsgiref.simple_server import WSGIServer

import prometheus_client
from opentelemetry import propagate, trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pythonjsonlogger.json import JsonFormatter

from corrag.errors import SetupError
from corrag.settings import Settings

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 40, 80, 160)
"""Histogram buckets that reach from a queue hop to a slow model."""

_tracer = trace.get_tracer("corrag")


def start_telemetry(service: str, settings: Settings) -> WSGIServer:
    """Returns the server of the metrics."""
    logging.basicConfig(level=logging.WARNING, handlers=[log_handler(service)], force=True)
    logging.getLogger("corrag").setLevel(logging.INFO)
    logging.captureWarnings(True)
    _export_traces(service, settings)
    try:
        return prometheus_client.start_http_server(settings.metrics_port, settings.host)[0]
    except OSError:
        raise SetupError(
            f"Port {settings.metrics_port} is taken. Set CORRAG_METRICS_PORT to another."
        ) from None


def log_handler(service: str) -> logging.Handler:
    fields = "%(levelname)s %(name)s %(message)s"
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(fields, timestamp=True, static_fields={"service": service}))
    return handler


def _export_traces(service: str, settings: Settings) -> None:
    provider = TracerProvider(resource=Resource.create({"service.name": f"corrag-{service}"}))
    if settings.otlp_endpoint:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

        endpoint = f"{settings.otlp_endpoint.rstrip('/')}/v1/traces"
        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(endpoint)))
    trace.set_tracer_provider(provider)


@contextmanager
def span(name: str, parent: Mapping[str, str]) -> Iterator[None]:
    context = propagate.extract(parent)
    with _tracer.start_as_current_span(
        name, context, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield
        except Exception as error:
            current.set_status(trace.StatusCode.ERROR, type(error).__name__)
            raise


def trace_context() -> dict[str, str]:
    carrier: dict[str, str] = {}
    propagate.inject(carrier)
    return carrier


def trace_id() -> str:
    return trace.format_trace_id(trace.get_current_span().get_span_context().trace_id)


def _wording(record: logging.LogRecord) -> str:
    """Of a warning, as of an exception, only the place and the type."""
    if record.name == "py.warnings":
        head = re.search(r"[^/\s]+:\d+: \w+", record.getMessage())
        return head[0] if head else "Warning"
    return record.msg if isinstance(record.msg, str) else type(record.msg).__name__


class _Formatter(JsonFormatter):
    def format(self, record: logging.LogRecord) -> str:
        """A library's line keeps its wording and loses its arguments, which may be anything."""
        if record.name.partition(".")[0] != "corrag":
            kept = {name: getattr(record, name) for name in ("name", "levelname", "exc_info")}
            record = logging.makeLogRecord(kept | {"msg": _wording(record)})
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        """The type and the place. An exception's message may quote what it was working on."""
        frames = traceback.extract_tb(ei[2])
        places = " < ".join(f"{Path(one.filename).name}:{one.lineno}" for one in reversed(frames))
        return f"{getattr(ei[0], '__name__', 'Error')} at {places}"
