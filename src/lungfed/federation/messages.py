"""Messages between the coordinator and a site. Each has a typed header and named arrays."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from lungfed.arrays import Array, Arrays
from lungfed.errors import ProtocolError
from lungfed.privacy.secure_aggregation.fixed_point import Layout
from lungfed.privacy.secure_aggregation.protocol import Offer

_NumericDtype = Annotated[str, Field(pattern=r"^(\|b1|\|[iu]1|<[iuf][248])$")]


class Header(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", ser_json_bytes="base64", val_json_bytes="base64"
    )

    kind: str


class Greet(Header):
    kind: Literal["greet"] = "greet"
    agreement: dict[str, str] = {}  # Every lungfed version must be able to parse this message.


class Greeting(Header):
    kind: Literal["greeting"] = "greeting"
    channel_key: bytes
    signature: bytes
    told: str  # The digest of the last broadcast state that the site applied.


class BroadcastState(Header):
    """Requests a state change. The arrays are the step's message; the reply is a `Greeting`."""

    kind: Literal["tell"] = "tell"
    step: str | None  # None reverts the last broadcast state, as a restart would.


class Prepare(Header):
    kind: Literal["prepare"] = "prepare"
    number: int
    channel_keys: dict[str, bytes]
    signatures: dict[str, bytes]


class Prepared(Header):
    kind: Literal["prepared"] = "prepared"
    offer: Offer


class RunStep(Header):
    """Requests a step's masked terms. The arrays are the step's message."""

    kind: Literal["run"] = "run"
    number: int
    step: str
    offers: dict[str, Offer]


class Masked(Header):
    """The reply to `RunStep`. The arrays are the masked terms."""

    kind: Literal["masked"] = "masked"
    layouts: dict[str, Layout]
    next_offer: Offer


class Confirm(Header):
    """Requests confirmation of the survivors. Sent only if a site has dropped out of the sum."""

    kind: Literal["confirm"] = "confirm"
    number: int
    survivors: list[str]


class Confirmed(Header):
    kind: Literal["confirmed"] = "confirmed"
    confirmations: dict[str, bytes]  # Keyed by recipient.


class Reveal(Header):
    kind: Literal["reveal"] = "reveal"
    number: int
    survivors: list[str]
    confirmations: dict[str, bytes] = {}  # Keyed by sender.


class Revealed(Header):
    kind: Literal["revealed"] = "revealed"
    shares: dict[str, bytes]


class Deliver(Header):
    """Delivers the final model. The array `model` holds the bytes of the model file."""

    kind: Literal["deliver"] = "deliver"


class Delivered(Header):
    kind: Literal["delivered"] = "delivered"


class Restarted(Header):
    """Reports that the site has lost its keys and needs a new `Greet`."""

    kind: Literal["restarted"] = "restarted"


class Working(Header):
    """A heartbeat from a site that is processing a request. Only the transport reads it."""

    kind: Literal["working"] = "working"


class Refusal(Header):
    kind: Literal["refusal"] = "refusal"
    reason: str
    out_of_range: bool  # True if the site's term is invalid, rather than the request.


_Request = Greet | BroadcastState | Prepare | RunStep | Confirm | Reveal | Deliver
_Reply = (
    Greeting | Prepared | Masked | Confirmed | Revealed | Delivered | Restarted | Working | Refusal
)


class _Envelope(BaseModel):
    model_config = Header.model_config

    header: Annotated[_Request | _Reply, Field(discriminator="kind")]
    arrays: dict[str, tuple[_NumericDtype, tuple[NonNegativeInt, ...]]]


def pack_message(header: Header, arrays: Arrays | None = None) -> bytes:
    """Serialise a JSON line and then each array's bytes, each padded to a multiple of 8 bytes.

    safetensors is not used, because its extra copies take as long as masking does.
    """
    arrays = {name: np.asarray(array, order="C") for name, array in (arrays or {}).items()}
    layouts = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    envelope = _Envelope.model_validate({"header": header, "arrays": layouts})
    buffers = [memoryview(envelope.model_dump_json().encode() + b"\n")]
    buffers += [array.reshape(-1).data for array in arrays.values()]
    return b"".join(chunk for buffer in buffers for chunk in (buffer, bytes(-buffer.nbytes % 8)))


def unpack_message(packet: bytes) -> tuple[Header, dict[str, Array]]:
    """Return the header and the arrays of `packet`. The arrays are read-only views of it."""
    try:
        end = packet.index(b"\n") + 1
        envelope, arrays = _Envelope.model_validate_json(packet[:end]), {}
        for name, (dtype, shape) in envelope.arrays.items():
            start = end + -end % 8
            arrays[name] = np.frombuffer(packet, dtype, math.prod(shape), start).reshape(shape)
            end = start + arrays[name].nbytes
    except ValueError, OverflowError:
        raise ProtocolError("A message between the coordinator and a site is damaged.") from None
    return envelope.header, arrays
