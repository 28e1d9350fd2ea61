import re
import stat

import pytest
import requests

from lungfed.web.app import create_app
from lungfed.web.auth import Credentials


def iterate_routes(app):
    for rule in app.url_map.iter_rules():
        if not re.search("static|css|sign-in", rule.rule):
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield method, re.sub("<.*?>", "1", rule.rule)


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Bearer é"])
def test_every_route_requires_the_token(app, header):
    client = app.test_client()
    client.get("/?token=wrong")
    headers = {"Authorization": header}
    statuses = {
        client.open(url, method=method, headers=headers).status_code
        for method, url in iterate_routes(app)
    }
    assert statuses == {401}


def test_a_session_cookie_without_a_csrf_token_cannot_write(app, user):
    statuses = {
        url: user.open(url, method=method).status_code
        for method, url in iterate_routes(app)
        if method != "GET"
    }
    assert statuses == {url: 401 if url.startswith("/api/") else 400 for url in statuses}


def test_an_untrusted_host_is_rejected(api):
    assert api.get("/api/models").status_code == 200
    for url in ("/api/models", "/", "/case.css"):
        assert api.get(url, headers={"Host": "rebound.example"}).status_code == 400


def test_a_public_host_is_trusted_and_gets_an_https_only_cookie(service):
    client = create_app(service, Credentials("token"), ["team.example"]).test_client()
    response = client.get("/?token=token", headers={"Host": "team.example:8443"})
    assert response.status_code == 302 and "Secure" in response.headers["Set-Cookie"]


def test_a_ticket_is_single_use_and_is_removed_from_the_url(app):
    link = f"/help?token={app.extensions['keys'].make_ticket()}"
    first, second = app.test_client(), app.test_client()
    response = first.get(link)
    assert response.location == "/help"
    assert (
        "HttpOnly" in response.headers["Set-Cookie"]
        and "SameSite" in response.headers["Set-Cookie"]
    )
    second.get(link)
    assert (first.get("/help").status_code, second.get("/help").status_code) == (200, 401)


def test_pages_forbid_inline_code_and_caching_and_signing_out_ends_access(user):
    headers = user.get("/").headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"
    user.submit_form("/sign-out")
    assert user.get("/").status_code == 401


def test_a_generated_token_signs_in_and_only_the_owner_can_read_the_store(server, read_tile):
    server.start(token="")
    assert server.url.startswith("http://127.0.0.1:")
    assert "Worklist" in requests.Session().get(server.link).text
    token = server.link.partition("=")[2]
    headers = {"Authorization": f"Bearer {token}"}
    upload = {"files": ("1.jpg", read_tile("lung_n"))}
    requests.post(server.url + "api/cases", files=upload, headers=headers).raise_for_status()
    assert token not in server.log_path.read_text()
    for path in (server.store_directory, *server.store_directory.rglob("*")):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path


def test_a_configured_token_is_never_printed_and_the_store_is_locked(server, cli):
    assert server.token not in server.start().link
    second = cli(
        "serve", "--store", server.store_directory, "--port", 0, "--no-browser", timeout=60
    )
    assert (second.returncode, "Another lungfed" in second.stderr) == (2, True)
