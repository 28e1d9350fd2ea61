"""Authentication: a bearer token for the API, exchanged for a session cookie in browsers."""

import hmac
import secrets
from dataclasses import dataclass, field
from urllib.parse import urlencode

from flask import (
    Blueprint,
    Flask,
    abort,
    current_app,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

PAGE_CSP = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# A report is a single file with inline CSS. `sandbox` blocks scripts and gives it a unique origin.
REPORT_CSP = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"
)
_ASSET_ENDPOINTS = {"static", "bootstrap.static", "pages.get_case_stylesheet"}

blueprint = Blueprint("auth", __name__)


@dataclass
class Credentials:
    token: str
    _tickets: set[str] = field(default_factory=set)

    def make_ticket(self) -> str:
        """Return a single-use sign-in ticket.

        Other users can read a browser's command line, so it gets a ticket instead of the token.
        """
        ticket = secrets.token_urlsafe(24)
        self._tickets.add(ticket)
        return ticket

    def is_token(self, text: str) -> bool:
        return hmac.compare_digest(text.encode(errors="replace"), self.token.encode())

    def is_valid_credential(self, text: str) -> bool:
        try:
            self._tickets.remove(text)
        except KeyError:
            return self.is_token(text)
        return True


def install_authentication(app: Flask, keys: Credentials, store_secret: bytes) -> None:
    # Changing the token invalidates every session. `store_secret` prevents a weak token from being
    # brute-forced from a signed cookie.
    app.secret_key = hmac.digest(store_secret, keys.token.encode(), "sha256")
    app.extensions["keys"] = keys
    app.register_blueprint(blueprint)


@blueprint.before_app_request
def require_sign_in() -> ResponseReturnValue | None:
    keys: Credentials = current_app.extensions["keys"]
    request.host  # noqa: B018  # Reading it raises SecurityError for an untrusted host.
    if request.path.startswith("/api/"):
        # The API ignores the session cookie, which prevents cross-site request forgery.
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not keys.is_token(token.strip()):
            abort(401, "Send the header 'Authorization: Bearer TOKEN'.")
        return None
    if request.endpoint in _ASSET_ENDPOINTS or request.endpoint == "auth.sign_in":
        return None
    if "token" in request.args and request.endpoint:
        if keys.is_valid_credential(request.args["token"]):
            session["signed_in"] = True
        query = urlencode({key: value for key, value in request.args.items() if key != "token"})
        return redirect(request.path + f"?{query}" * bool(query))
    if session.get("signed_in"):
        return None
    return render_template("sign_in.html", is_rejected=False), 401


@blueprint.after_app_request
def add_security_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", PAGE_CSP)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if request.endpoint not in _ASSET_ENDPOINTS:
        response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    if not current_app.extensions["keys"].is_token(request.form.get("token", "").strip()):
        return render_template("sign_in.html", is_rejected=True), 401
    session["signed_in"] = True
    return redirect(url_for("pages.show_worklist"), 303)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for("pages.show_worklist"), 303)
