"""Signatures on sites' channel keys, which stop the coordinator from substituting its own keys.

Every mask key is bound to a channel, so the signatures authenticate mask keys too.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from lungfed.errors import ProtocolError


@dataclass(frozen=True)
class Identity:
    private: Ed25519PrivateKey
    public_keys: Mapping[str, bytes]  # Each site's public key, known before the study starts.
    study_hash: str  # Signed with each key, so that a signature is valid in one study only.

    def sign_key(self, site: str, channel_key: bytes) -> bytes:
        return self.private.sign(self._encode_payload(site, channel_key))

    def verify_key(self, site: str, channel_key: bytes, signature: bytes) -> None:
        try:
            public_key = Ed25519PublicKey.from_public_bytes(self.public_keys[site])
            public_key.verify(signature, self._encode_payload(site, channel_key))
        except KeyError, InvalidSignature:
            raise ProtocolError(f"The key said to be from {site} is not signed by it.") from None

    def _encode_payload(self, site: str, channel_key: bytes) -> bytes:
        return json.dumps(
            ["lungfed channel key", self.study_hash, site, channel_key.hex()]
        ).encode()
