"""Where the services listen and report."""

from pathlib import Path

from pydantic import BaseModel, Field


class NetworkSettings(BaseModel):
    host: str = Field("127.0.0.1", description="Where the gateway and the metrics listen.")
    port: int = Field(8000, ge=0, le=65_535, description="The gateway's port.")
    metrics_port: int = Field(0, ge=0, le=65_535, description="A service's port; 0 picks one.")
    otlp_endpoint: str | None = Field(None, description="Where traces go, over OTLP/HTTP.")
    tls_cert: Path | None = Field(None, description="If set, the gateway serves HTTPS with it.")
    tls_key: Path | None = Field(None, description="That certificate's key.")
    ca_file: Path | None = Field(
        None, description="A private authority to trust, for Qdrant and for `CORRAG_URL`."
    )
