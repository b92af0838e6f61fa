"""A private authority, and a certificate that it has signed."""

import ssl

import trustme


class Certificates:
    """`ca`, `cert` and `key` are PEM files."""

    def __init__(self, folder, name="127.0.0.1"):
        folder.mkdir(exist_ok=True)
        self.ca, self.cert, self.key = (folder / f"{one}.pem" for one in ("ca", "cert", "key"))
        authority = trustme.CA()
        issued = authority.issue_cert(name)
        authority.cert_pem.write_to_path(self.ca)
        issued.cert_chain_pems[0].write_to_path(self.cert)
        issued.private_key_pem.write_to_path(self.key)

    def serving(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.cert, self.key)
        return context
