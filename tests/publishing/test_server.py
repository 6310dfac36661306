import socket
import struct
from http.client import HTTPConnection
from threading import Thread

import pytest

from lib.publishing.errors import BuildError
from lib.publishing.pages.server import SiteServer


def test_the_site_is_served_on_loopback_and_a_busy_port_is_named(tmp_path):
    (tmp_path / "index.html").write_text("front page")
    with SiteServer(tmp_path) as server:
        assert server.server_address[0] == "127.0.0.1"
        Thread(target=server.handle_request, daemon=True).start()
        connection = HTTPConnection("127.0.0.1", server.server_port)
        connection.request("GET", "/")
        assert connection.getresponse().read() == b"front page"
        with pytest.raises(BuildError, match=f"port {server.server_port}"):
            SiteServer(tmp_path, server.server_port)


def test_a_browser_that_hangs_up_is_no_error(tmp_path, capsys):
    (tmp_path / "index.html").write_text("front page")
    with SiteServer(tmp_path) as server:
        server.daemon_threads = False  # So closing the server waits for the request's thread.
        with socket.create_connection(server.server_address) as browser:
            browser.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            server.handle_request()
    assert capsys.readouterr().err == ""
