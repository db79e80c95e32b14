import json
import re
import socket
import stat

import httpx
import jinja2
import oidc_provider_mock
import psutil
import pytest
from playwright.sync_api import expect

from tdi_core import Workspace
from tests.dashboard.steps import choose, go, page_links, press, settle

ROUTES = ["/", "/data", "/backup", "/media/a.jpg", "/favicon.png", "/_stcore/health", "/_stcore/metrics"]


def get(address, **options):
    return httpx.get(address, trust_env=False, **options)


def upgrade(address, **headers):
    """The status that a WebSocket gets."""
    host = address.removeprefix("http://")
    sent = {"Host": host, "Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
    sent |= {"Sec-WebSocket-Key": "A" * 22 + "==", **headers}
    lines = "".join(f"{name}: {value}\r\n" for name, value in sent.items())
    with socket.create_connection(("127.0.0.1", int(host.partition(":")[2]))) as connection:
        connection.sendall(f"GET /_stcore/stream HTTP/1.1\r\n{lines}\r\n".encode())
        return int(connection.recv(100).split()[1])


def assert_closed(address, status, **headers):
    assert {get(address + route, headers=headers).status_code for route in ROUTES} == {status}
    upload = httpx.put(f"{address}/_stcore/upload_file/a/b", headers=headers, trust_env=False)
    assert upload.status_code == status
    assert upgrade(address, **headers) == 403


def printed_key(server):
    return re.findall(r"^http://\S+/\?key=(\S+)$", server.log.read_text(), re.MULTILINE)[-1]


def assert_only_views(page, address):
    page.goto(address + "/data")
    expect(page.get_by_role("heading", name="Your destination")).to_be_visible()
    expect(page_links(page, re.compile("Data|Curate"))).to_have_count(0)
    assert page.request.get(address + "/backup", headers={"X-TDI-Role": "owner"}).status == 403


@pytest.mark.parametrize("plain", [False, True], ids=["tdi serve", "streamlit run"])
def test_unshared_it_is_open_to_this_computer_alone(server, built_sample, plain):
    address = server(built_sample.path, plain=plain)
    connections = psutil.Process(server.process.pid).net_connections()
    assert [c.laddr.ip for c in connections if c.status == "LISTEN"] == ["127.0.0.1"]
    assert get(address).status_code == 200
    assert upgrade(address, Origin=address) == 101
    assert upgrade(address, Origin="http://127.0.0.1:1") == 403
    for header, value in [
        ("Host", "rebound.example"),
        ("X-Forwarded-For", "127.0.0.1"),
        ("X-Forwarded-Proto", "https"),
        ("Forwarded", "for=127.0.0.1"),
        ("Via", "1.1 proxy"),
    ]:
        assert_closed(address, 403, **{header: value})
    assert "tdi serve --share" in get(address, headers={"Via": "1.1 proxy"}).text


def test_streamlit_run_on_another_address_shows_nothing(server, built_sample):
    address = server(
        built_sample.path, "--server.address=0.0.0.0", "--logger.hideWelcomeMessage=1", plain=True
    )
    assert_closed(address, 401)
    assert get(address + "/?key=").status_code == 401


def test_the_link_lets_a_browser_in_until_its_key_is_replaced(new_page, server, sample, tdi, tmp_path):
    address = server(sample.path, "--host", "0.0.0.0")
    key, guest, stranger = printed_key(server), new_page(), new_page()
    assert_closed(address, 401)
    assert stranger.goto(f"{address}/?key=ü{key[1:]}").status == 401
    expect(stranger.get_by_role("heading", name="You need the link")).to_be_visible()
    assert get(f"{address}//elsewhere.example/?key={key}").headers["location"] == "/elsewhere.example/"

    guest.goto(f"{address}/attraction?attraction=Lantern+Quarter&key={key}")
    expect(guest.get_by_role("heading", name="Lantern Quarter", level=1)).to_be_visible()
    assert "key" not in guest.url
    assert [cookie["httpOnly"] for cookie in guest.context.cookies() if cookie["value"] == key] == [True]
    photo = guest.locator("img[src*='/media/']").first.evaluate("image => image.src")
    assert (guest.request.get(photo).status, stranger.request.get(photo).status) == (200, 401)
    assert key.encode() not in sample.path.read_bytes()
    (file,) = (tmp_path / "config").rglob("tdi-*")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    server.process.kill()
    address = server(sample.path, "--share", "--host", "127.0.0.1")
    assert printed_key(server) == key
    assert_closed(address, 401)
    assert_only_views(guest, address)
    settle(guest)

    guest.keyboard.press("Escape")  # Streamlit's "Page not found"
    port = address.rpartition(":")[2]
    assert (
        "old links no longer"
        in tdi("serve", "--new-key", "--port", port, "-w", sample.path, fails=True).stderr
    )
    with guest.expect_response(lambda response: response.status == 401):
        page_links(guest, "Reviews").click()
    assert guest.get_by_role("heading", name="Reviews", level=1).count() == 0
    assert guest.goto(f"{address}/?key={key}").status == 401


def write_secrets(folder, provider, lists):
    (folder / ".streamlit").mkdir(exist_ok=True)
    (folder / ".streamlit" / "secrets.toml").write_text(
        f"""[auth]
        redirect_uri = "http://127.0.0.1:{{port}}/oauth2callback"
        cookie_secret = "{"s" * 64}"
        client_id = "tdi"
        client_secret = "secret"
        server_metadata_url = "{provider}/.well-known/openid-configuration"
        [tdi]
        {lists}"""
    )


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the mock's
def test_an_organisation_signs_in_its_viewers_and_editors(new_page, server, sample, tmp_path):
    with oidc_provider_mock.run_server_in_thread() as mock:
        # The mock's own frame for its pages links to a style sheet on the internet.
        bare = jinja2.DictLoader({"_base.html": "{% block content %}{% endblock %}"})
        mock.app.jinja_env.loader = jinja2.ChoiceLoader([bare, mock.app.jinja_env.loader])
        provider = f"http://127.0.0.1:{mock.server_port}"
        write_secrets(tmp_path, provider, 'viewers = ["agency.example"]\neditors = ["Editor@dmo.example"]')
        address = server(sample.path, "--share", "--host", "127.0.0.1")
        assert "key=" not in server.log.read_text()
        assert_closed(address, 401)
        assert_closed(address, 401, Cookie=f"_streamlit_user={json.dumps({'email': 'editor@dmo.example'})}")

        def signed_in(email, **claims):
            httpx.put(f"{provider}/users/{email}", json={"email": email, **claims}, trust_env=False)
            page = new_page()
            page.goto(address)
            page.get_by_role("link", name="Sign in").click()
            page.get_by_placeholder("sub").fill(email)
            page.get_by_role("button", name="Authorize").click()
            page.wait_for_url(f"{address}/")
            return page

        for email, claims in (
            ("guest@not-agency.example", {}),
            ("a@agency.example", {"email_verified": False}),
        ):
            stranger = signed_in(email, **claims)
            expect(stranger.get_by_role("heading", name="You are not on the list")).to_be_visible()
            cookies = "; ".join(f"{one['name']}={one['value']}" for one in stranger.context.cookies())
            assert_closed(address, 403, Cookie=cookies)
        assert_only_views(signed_in("viewer@agency.example"), address)

        editor = signed_in("editor@dmo.example")
        go(editor, "Data")
        choose(editor, "Attraction to change", "Gullwing Point")
        press(editor, "Rename")
        editor.get_by_label("New name").fill("Renamed")
        press(editor, "Save name")
        assert "Renamed" in sample.status().attractions.attraction.tolist()


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        ('viewers = "agency.example"', "two lists"),
        ("viewer = []", "two lists"),
        ("viewers = [", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_lists_stops_the_start(tdi, tmp_path, lists, message):
    write_secrets(tmp_path, "http://127.0.0.1:1", lists)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    done = tdi(
        "serve", "--share", "--host", "127.0.0.1", "--port", port, cwd=tmp_path, fails=True, timeout=90
    )
    assert message in done.stderr


def test_the_owner_downloads_a_backup(page, server, built_sample, tmp_path):
    page.goto(server(built_sample.path) + "/data")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a backup").click()
    download.value.save_as(tmp_path / "copy.db")
    assert Workspace(tmp_path / "copy.db").export("reviews").equals(built_sample.export("reviews"))
