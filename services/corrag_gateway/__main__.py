import sys

import uvicorn

from corrag.errors import CorragError
from corrag.probes import Probes
from corrag.settings import load_settings
from corrag.telemetry import start_telemetry
from corrag.tls import own_certificate
from corrag_gateway.app import create_app
from corrag_gateway.draining import DrainingServer

try:
    settings = load_settings()
    own_certificate(settings.tls_cert, settings.tls_key)
    probes = Probes(start_telemetry("gateway", settings))
    app = create_app(settings)
except CorragError as error:
    sys.exit(str(error))

config = uvicorn.Config(
    app,
    host=settings.host,
    port=settings.port,
    ssl_certfile=settings.tls_cert,
    ssl_keyfile=settings.tls_key,
    http="h11",  # httptools would buffer headers without end, before any key is seen
    h11_max_incomplete_event_size=65_536,
    log_config=None,
    access_log=False,  # a path holds document and user ids
    timeout_keep_alive=75,
)
server = DrainingServer(config)
probes.ready = lambda: None if server.started and not server.should_exit else "Not listening."
server.run()
