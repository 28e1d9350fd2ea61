"""The site's side of a secure sum: it runs installed steps locally and returns masked terms."""

from collections.abc import Callable, Iterable, Mapping

from lungfed.arrays import Arrays, compute_checksum
from lungfed.errors import OutOfRangeError, ProtocolError
from lungfed.federation import messages
from lungfed.federation.dp_mechanism import GaussianMechanism
from lungfed.federation.step import Step, compute_request_digest
from lungfed.federation.step_limits import admit_request, check_term_size
from lungfed.privacy.dp.ledger import Account
from lungfed.privacy.secure_aggregation.fixed_point import encode_term
from lungfed.privacy.secure_aggregation.identity import Identity
from lungfed.privacy.secure_aggregation.protocol import Participant

# Replaces the state digest after a broadcast step has failed part-way.
_INCOMPLETE_STATE = "incomplete"


class Site:
    """Answers a coordinator's requests. The site's dataset is never sent.

    Args:
        participant: The site's state in the secure aggregation protocol.
        dataset: The first argument of every step.
        steps: The only steps that a coordinator may request.
        agreement: Values that the coordinator must match, such as the lungfed version.
        identity: Signs the site's channel key and verifies its peers', in a deployed study.
        receive_model: Called with the bytes of the final model file.
        mechanism: If given, adds differential privacy noise to every term.
        account: If given, enforces each step's request and size limits.
    """

    def __init__(
        self,
        participant: Participant,
        dataset: object,
        steps: Iterable[Step],
        agreement: Mapping[str, str] | None = None,
        identity: Identity | None = None,
        receive_model: Callable[[bytes], None] = lambda model: None,
        mechanism: GaussianMechanism | None = None,
        account: Account | None = None,
    ) -> None:
        self._participant = participant
        self._dataset = dataset
        self._steps = {step.id: step for step in steps}
        self._agreement = agreement or {}
        self._identity = identity
        self._receive_model = receive_model
        self._mechanism = mechanism
        self._account = account
        self._is_greeted = False
        self._state_digest = ""
        self._state_step: Step | None = None
        self._last_release = "", ""  # The step ID and request checksum of the last term sent.

    def answer_request(self, request: bytes) -> bytes:
        try:
            return self._dispatch_request(*messages.unpack_message(request))
        except (OutOfRangeError, ProtocolError) as error:
            is_out_of_range = isinstance(error, OutOfRangeError)
            return messages.pack_message(
                messages.Refusal(reason=str(error), out_of_range=is_out_of_range)
            )

    def _dispatch_request(self, request: messages.Header, arrays: Arrays) -> bytes:
        participant = self._participant
        match request:
            case messages.Greet():
                self._is_greeted = False
                self._require_agreement(request.agreement)
                self._is_greeted = True
                return self._make_greeting()
            case _ if not self._is_greeted:
                return messages.pack_message(messages.Restarted())
            case messages.BroadcastState():
                self._change_state(request.step, arrays)
                return self._make_greeting()
            case messages.Prepare():
                if self._identity:
                    for site, key in request.channel_keys.items():
                        self._identity.verify_key(site, key, request.signatures.get(site, b""))
                participant.accept_channel_keys(request.channel_keys)
                return messages.pack_message(
                    messages.Prepared(offer=participant.make_offer(request.number))
                )
            case messages.RunStep():
                return self._run_step(request, arrays)
            case messages.Confirm():
                confirmations = participant.confirm_survivors(request.number, request.survivors)
                return messages.pack_message(messages.Confirmed(confirmations=confirmations))
            case messages.Reveal():
                shares = participant.reveal_shares(
                    request.number, request.survivors, request.confirmations
                )
                if self._mechanism:
                    self._mechanism.permit_unmasking(*self._last_release, request.survivors)
                return messages.pack_message(messages.Revealed(shares=shares))
            case messages.Deliver():
                self._receive_model(arrays["model"].tobytes())
                return messages.pack_message(messages.Delivered())
        raise ProtocolError(f"A message of kind '{request.kind}' is not a request.")

    def _change_state(self, step_id: str | None, message: Arrays) -> None:
        if step_id:
            if self._mechanism:
                self._mechanism.require_no_allocation(step_id)
            if self._account and self._get_step(step_id).disclosure:
                raise ProtocolError("That step runs only in a sum.")
            self._state_step = self._get_step(step_id)
        self._state_digest = _INCOMPLETE_STATE
        if self._state_step:
            self._state_step(self._dataset, message if step_id else {})
        self._state_digest = compute_checksum(step_id, message) if step_id else ""

    def _require_agreement(self, coordinator_agreement: Mapping[str, str]) -> None:
        for subject, expected in self._agreement.items():
            if coordinator_agreement.get(subject) != expected:
                actual = coordinator_agreement.get(subject, "not stated")[:64]
                raise ProtocolError(
                    f"Its {subject} is {expected}, but the coordinator's is {actual}."
                )

    def _make_greeting(self) -> bytes:
        key = self._participant.create_channel_key()
        signature = self._identity.sign_key(self._participant.name, key) if self._identity else b""
        return messages.pack_message(
            messages.Greeting(channel_key=key, signature=signature, told=self._state_digest)
        )

    def _get_step(self, step_id: str) -> Step:
        if step_id not in self._steps:
            raise ProtocolError("That step is not installed at this site.")
        return self._steps[step_id]

    def _run_step(self, request: messages.RunStep, message: Arrays) -> bytes:
        step, mechanism = self._get_step(request.step), self._mechanism
        if self._state_digest == _INCOMPLETE_STATE:
            raise ProtocolError("The last broadcast step failed at this site.")
        digest = compute_request_digest(self._state_digest, request.step, message)
        if self._account and not mechanism:  # A mechanism records its releases itself.
            admit_request(step, digest, self._account)
        terms = (
            mechanism.release_terms(step, self._dataset, message)
            if mechanism
            else step(self._dataset, message)
        )
        if self._account:
            check_term_size(step, terms)
        site_count = len(self._participant.roster.sites)
        vectors = {name: encode_term(name, term, site_count) for name, term in terms.items()}
        self._participant.mask_vectors(request.number, request.offers, vectors, digest)
        checksum = compute_checksum(request.step, message) if mechanism else ""
        self._last_release = request.step, checksum
        header = messages.Masked(
            layouts={name: term.layout for name, term in terms.items()},
            next_offer=self._participant.make_offer(request.number + 1),
        )
        return messages.pack_message(header, vectors)
