"""Generation of a study's startup kits, and of its statement for an ethics board."""

import logging
import re
import tempfile
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from nvflare.lighter.constants import CtxKey
from nvflare.lighter.impl.cert import CertBuilder
from nvflare.lighter.impl.workspace import WorkspaceBuilder
from nvflare.lighter.provision import prepare_project
from nvflare.lighter.provisioner import Provisioner
from pydantic import ValidationError

from lungfed.deploy import startup_kit
from lungfed.errors import InputError, LungfedError
from lungfed.evaluation.split_statistics import count_split
from lungfed.federation.step import list_disclosures
from lungfed.reports.study import render_statement
from lungfed.storage import StrPath, require_writable, resolve_html_path, write_atomically
from lungfed.study import Study
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.modalities.registry import find_study_modality
from lungfed.workflows.study.validation import create_study_method, make_roster, read_study

DEFAULT_PORT = 8002


def make_kits(
    study: StrPath,
    out: StrPath,
    address: str,
    *,
    encoder: StrPath | None = None,
    weights: StrPath | None = None,
) -> dict[str | None, Path]:
    """Write a startup kit for each site and for the coordinator, and the ethics statement.

    Each kit is a directory with the study file, the statement, and new keys and certificates.

    Args:
        study: The study file.
        out: The output directory, which must be new or empty.
        address: The `HOST[:PORT]` at which sites reach the coordinator. The default port is 8002.
        encoder: A local copy of the study's encoder. The default is the one that the study names.
        weights: A local weights file for the named encoder.

    Returns:
        A dict from each site's name to its kit directory. None maps to the coordinator's kit.

    Raises:
        InputError: The study file or `address` is invalid, the encoder is not the study's, or
            `out` is not empty or not writable.
        LungfedError: NVIDIA FLARE could not generate the certificates.
    """
    study_config, output_directory = read_study(study), Path(out)
    require_writable(output_directory)
    if output_directory.exists() and any(output_directory.iterdir()):
        raise InputError(
            f"{output_directory} is not empty. Kits hold keys and approvals; choose another --out."
        )
    keys = {name: Ed25519PrivateKey.generate() for name in study_config.roster}
    members = {
        name: startup_kit.Member(cell=f"site-{site_number}", key=startup_kit.encode_public_key(key))
        for site_number, (name, key) in enumerate(keys.items(), 1)
    }
    host, _, port = address.strip().partition(":")
    try:
        card = startup_kit.KitCard.model_validate(
            {"site": None, "host": host, "port": port or DEFAULT_PORT, "members": members}
        )
    except ValidationError:
        raise InputError(
            "The address must be a host name or IPv4 address, with an optional port, "
            "as in study.example.org:8002."
        ) from None
    options = DataOptions(encoder=encoder, weights=weights)
    statement_files = {startup_kit.STATEMENT_FILE: _render_study_statement(study_config, options)}
    certificates = _issue_certificates([member.cell for member in members.values()])

    output_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(output_directory, statement_files)
    kits: dict[str | None, Path] = {}
    for name in (None, *members):
        cell = members[name].cell if name else startup_kit.COORDINATOR
        files = statement_files | certificates[cell]
        files[startup_kit.STUDY_FILE] = Path(study).read_bytes()
        files[startup_kit.CARD_FILE] = (
            card.model_copy(update={"site": name}).model_dump_json(indent=1).encode()
        )
        if name:
            files[startup_kit.SIGNING_KEY_FILE] = startup_kit.encode_private_key(keys[name])
        slug = re.sub(r"\W+", "-", (name or cell).casefold()).strip("-")[:60]
        is_taken = (output_directory / slug).exists()
        kits[name] = output_directory / (f"{slug}-{cell}" if is_taken else slug)
        kits[name].mkdir(mode=0o700)
        write_atomically(kits[name], files, private=True)
    return kits


def write_statement(
    study: StrPath, out: StrPath, *, encoder: StrPath | None = None, weights: StrPath | None = None
) -> Study:
    """Write the study's statement for an ethics board, which lists what each site discloses.

    Args:
        study: The study file.
        out: The HTML file to write or replace, in an existing directory.
        encoder: A local copy of the study's encoder. The default is the one that the study names.
        weights: A local weights file for the named encoder.

    Returns:
        The study that was read from `study`.

    Raises:
        InputError: The study file is invalid, the encoder is not the study's, or `out` is not an
            HTML path in an existing directory.
    """
    study_config, file = read_study(study), resolve_html_path(out, "statement")
    options = DataOptions(encoder=encoder, weights=weights)
    write_atomically(file.parent, {file.name: _render_study_statement(study_config, options)})
    return study_config


def _render_study_statement(study: Study, options: DataOptions) -> bytes:
    split_steps = [] if study.privacy.budget else [count_split]
    disclosures = list_disclosures(
        [*split_steps, *create_study_method(study, options).list_steps()]
    )
    data_phrases = vars(find_study_modality(study).describe_study_data(study))
    return render_statement(study, disclosures, make_roster(study).quorum, data_phrases).encode()


def _issue_certificates(cells: list[str]) -> dict[str, dict[str, bytes]]:
    """Return the TLS files of the coordinator and of each of `cells`, by name and file name.

    The certificate authority is new and its key is discarded, so no site or administrator can be
    added later.
    """
    roles = {startup_kit.COORDINATOR: "server", **dict.fromkeys(cells, "client")}
    participants = [{"name": name, "type": role, "org": "study"} for name, role in roles.items()]
    project = prepare_project({"api_version": 3, "name": "lungfed", "participants": participants})
    with tempfile.TemporaryDirectory() as workspace:
        provisioner = Provisioner(workspace, [WorkspaceBuilder(), CertBuilder()])
        context = provisioner.provision(project, logger=logging.getLogger("nvflare"))
        if context.get(CtxKey.BUILD_ERROR):
            raise LungfedError("FLARE could not generate the certificates.")
        return {
            name: {
                kit_file: Path(
                    context[CtxKey.CURRENT_PROD_DIR], name, "startup", flare_file
                ).read_bytes()
                for kit_file, flare_file in [
                    (startup_kit.AUTHORITY_FILE, "rootCA.pem"),
                    (startup_kit.CERTIFICATE_FILE, f"{role}.crt"),
                    (startup_kit.TLS_KEY_FILE, f"{role}.key"),
                ]
            }
            for name, role in roles.items()
        }
