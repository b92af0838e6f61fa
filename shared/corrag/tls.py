"""Whom a client trusts, and what the gateway presents."""

import ssl
from pathlib import Path

from corrag.errors import SetupError


def trusting(ca_file: Path | None) -> ssl.SSLContext | None:
    """The usual authorities, and this one too."""
    if ca_file is None:
        return None
    context = ssl.create_default_context()
    try:
        context.load_verify_locations(ca_file)
    except OSError:
        raise SetupError(f"CORRAG_CA_FILE: {ca_file} is no readable PEM certificate.") from None
    return context


def pinned(certificate: str | None) -> ssl.SSLContext | None:
    """This certificate alone, under any name: a local gateway is reached by its address."""
    if certificate is None:
        return None
    context = ssl.create_default_context(cadata=certificate)
    context.check_hostname = False
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


def own_certificate(chain: Path | None, key: Path | None) -> str | None:
    """The first of the chain, once it is known to go with the key. None without TLS."""
    if chain is None:
        if key is not None:
            raise SetupError("CORRAG_TLS_KEY needs CORRAG_TLS_CERT as well.")
        return None
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(chain, key, password="")
    except OSError as error:
        raise SetupError(
            "CORRAG_TLS_CERT and CORRAG_TLS_KEY must name a PEM certificate and its unencrypted "
            f"key ({error.strerror})."
        ) from None
    first = chain.read_text("ascii", "ignore").partition(ssl.PEM_FOOTER)[0]
    return f"{ssl.PEM_HEADER}{first.partition(ssl.PEM_HEADER)[2]}{ssl.PEM_FOOTER}\n"
