"""Key agreement, and the expansion of keys into pseudorandom masks."""

from collections.abc import Iterable

import numpy as np
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from lungfed.arrays import Arrays
from lungfed.errors import ProtocolError
from lungfed.privacy.secure_aggregation.fixed_point import CHUNK_SIZE

_ZEROS = memoryview(bytes(CHUNK_SIZE * 8))


def derive_shared_key(private_key: X25519PrivateKey, public_key: bytes, purpose: str) -> bytes:
    """Return a 256-bit key for `purpose` that only the owners of the two key pairs can derive."""
    try:
        shared_secret = private_key.exchange(X25519PublicKey.from_public_bytes(public_key))
    except ValueError:
        raise ProtocolError("A peer's public key is not valid.") from None
    return HKDF(SHA256(), 32, None, f"lungfed {purpose}".encode()).derive(shared_secret)


def apply_masks(vectors: Arrays, add_keys: Iterable[bytes], subtract_keys: Iterable[bytes]) -> None:
    """Add or subtract each key's AES-CTR keystream in place. Never use a key in two sums."""
    streams = [
        (operation, Cipher(algorithms.AES(key), modes.CTR(bytes(16))).encryptor())
        for operation, keys in ((np.add, add_keys), (np.subtract, subtract_keys))
        for key in keys
    ]
    buffer = bytearray(len(_ZEROS) + 16)  # `update_into` requires one extra block.
    for name in sorted(vectors):
        vector = vectors[name]
        for start in range(0, vector.size, CHUNK_SIZE):
            chunk = vector[start : start + CHUNK_SIZE]
            mask = np.frombuffer(buffer, chunk.dtype, chunk.size)
            for operation, stream in streams:
                stream.update_into(_ZEROS[: chunk.nbytes], buffer)
                operation(chunk, mask, out=chunk)
