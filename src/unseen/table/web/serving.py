"""Listening: on this machine alone, unless the GM shares the table."""

import errno
import ipaddress
import socket
from collections.abc import Iterable

import ifaddr
import uvicorn

from unseen.model.errors import BadInput
from unseen.table.table import Table
from unseen.table.web.app import application

LOOPBACK = "127.0.0.1"
# The same each time, so that links outlast a restart.
USUAL_PORT = 8620
# A screen has nothing to say on its socket.
SOCKET_BYTES = 1024
# Adapters that lead to this machine's own containers, virtual machines and tunnels, which phones cannot reach.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vbox", "virtual", "vmnet", "vmware", "wsl", "tun", "tap", "wg")


def lan_address(adapters: Iterable[ifaddr.Adapter] | None = None) -> str:
    """The address at which others on the network are likeliest to reach this machine."""
    found = [
        (any(word in adapter.nice_name.lower() for word in _VIRTUAL), not address.is_private, str(address))
        for adapter in (ifaddr.get_adapters() if adapters is None else adapters)
        for address in (ipaddress.ip_address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str))
        if not address.is_loopback and not address.is_link_local
    ]
    if not found:
        raise BadInput("this machine is on no network, so the table cannot be shared. Leave out --lan.")
    return min(found, key=lambda choice: choice[:2])[2]


def listen(address: str, port: int | None) -> socket.socket:
    """With no port given, the usual one, or any if another table has that."""
    try:
        listener = socket.create_server((address, USUAL_PORT if port is None else port), backlog=512)
        # Unless the protocol is named, asyncio leaves Nagle's algorithm on, and each answer waits 40 ms.
        return socket.socket(proto=socket.IPPROTO_TCP, fileno=listener.detach())
    except OSError as problem:
        if port is None:
            return listen(address, 0)
        if problem.errno == errno.EADDRINUSE:
            raise BadInput(f"port {port} is in use. Choose another with --port, or leave it out.") from None
        raise BadInput(f"cannot listen on {address}, port {port}: {problem.strerror}.") from None


def server_for(table: Table) -> uvicorn.Server:
    machine = socket.gethostname().removesuffix(".local")
    config = uvicorn.Config(
        application(table, ["localhost", *((machine, f"{machine}.local") if table.lan else ())]),
        # Unlike the quicker parser, this one refuses endless headers.
        http="h11",
        ws="websockets-sansio",
        ws_max_size=SOCKET_BYTES,
        ws_per_message_deflate=False,
        lifespan="off",
        # Paths hold secrets, so they are not logged; and a player's answers hold no clock time.
        access_log=False,
        log_level="error",
        date_header=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=60,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)
