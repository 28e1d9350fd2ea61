"""The Flask application."""

import hashlib
import sqlite3
from collections.abc import Sequence

from flask import Flask, current_app, render_template, request
from flask.typing import ResponseReturnValue
from flask_bootstrap import Bootstrap5
from flask_wtf.csrf import generate_csrf, validate_csrf
from jinja2 import ChoiceLoader, PackageLoader
from werkzeug.exceptions import BadRequest, HTTPException, SecurityError
from wtforms import ValidationError

from lungfed.errors import InputError, LungfedError
from lungfed.reports.formats import FILTERS
from lungfed.web import auth, uploads
from lungfed.web.case_service import CaseService
from lungfed.web.routes import api, cases, pages, severity
from lungfed.web.storage.case_store import NoSuchCaseError

_MAX_FORM_BYTES = 2**20


def create_app(
    service: CaseService, keys: auth.Credentials, public_hosts: Sequence[str] = ()
) -> Flask:
    """Build the app. `public_hosts` are the host names under which a TLS proxy serves it."""
    app = Flask(__name__)
    app.request_class = uploads.UploadRequest
    app.config.update(
        BOOTSTRAP_SERVE_LOCAL=True,
        MAX_CONTENT_LENGTH=_MAX_FORM_BYTES,
        MAX_FORM_PARTS=uploads.MAX_FILE_COUNT,
        # Browsers share cookies across a host's ports, so the name is unique to the store.
        SESSION_COOKIE_NAME=f"lungfed-{hashlib.sha256(service.store.secret).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=bool(public_hosts),
        TRUSTED_HOSTS=["127.0.0.1", "localhost", *public_hosts],
        WTF_CSRF_TIME_LIMIT=None,
    )
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_loader = ChoiceLoader(
        [PackageLoader("lungfed.web"), PackageLoader("lungfed.reports")]
    )
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(FILTERS)
    app.jinja_env.globals.update(
        csrf_token=generate_csrf,
        max_images=uploads.MAX_IMAGES_PER_CASE,
        max_upload_bytes=uploads.MAX_UPLOAD_BYTES,
    )
    app.extensions["case_service"] = service
    Bootstrap5(app)
    auth.install_authentication(app, keys, service.store.secret)
    app.before_request(severity.set_table_upload_limit)
    app.before_request(_check_csrf)
    for module in (api, cases, pages, severity):
        app.register_blueprint(module.blueprint)
    for error_type in (HTTPException, LungfedError, OSError, sqlite3.Error):
        app.register_error_handler(error_type, _handle_error)
    return app


def _check_csrf() -> None:
    """Validate the CSRF token.

    An upload sends the token in a header, so that its body is not parsed before the view runs.
    """
    if request.method not in ("GET", "HEAD", "OPTIONS") and request.blueprint != "api":
        try:
            validate_csrf(request.headers.get("X-CSRF-Token") or request.form.get("csrf_token"))
        except ValidationError:
            raise BadRequest("This page has expired. Go back, reload it, and try again.") from None


def _handle_error(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        status, message = error.code or 500, str(error.description)
    elif isinstance(error, LungfedError):
        client_status = 404 if isinstance(error, NoSuchCaseError) else 400
        status, message = client_status if isinstance(error, InputError) else 500, str(error)
    else:
        cause = error.strerror if isinstance(error, OSError) else error
        status = 507
        message = f"The store failed ({cause}), so nothing was saved. Is the disk full?"
        current_app.logger.error(message)
    # Scripts get JSON. So does an untrusted host, since `url_for` in the error page would fail.
    is_script = request.path.startswith("/api/") or "X-CSRF-Token" in request.headers
    if is_script or isinstance(error, SecurityError):
        return {"error": message}, status
    return render_template("error.html", message=message), status
