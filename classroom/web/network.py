"""Where the server listens, and how phones find it."""

import socket
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from ...support.errors import EleusisError

LOOPBACK = "127.0.0.1"
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")


@dataclass
class Network:
    port: int
    lan: bool = False
    public_url: str = ""
    visitors: set[str] = field(default_factory=set)  # other devices that have got through

    def __post_init__(self) -> None:
        parts = urlsplit(self.public_url.replace("[", "").replace("]", ""))
        if self.public_url and (parts.scheme not in ("https", "http") or not parts.netloc):
            raise EleusisError("--public-url takes an address such as https://school.example/cards")

    @property
    def local(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/"

    def addresses(self) -> dict[str, str]:
        """Each address that a phone might use and its network's name, the likeliest first."""
        if self.public_url:
            return {self.public_url.rstrip("/") + "/": "the public address"}
        found = {f"http://{address}:{self.port}/": name for address, name in _own().items()}
        return found if self.lan and found else {self.local: "this computer only"}

    def note_visit(self, client: str) -> bool:
        """Whether this is a device that has not been seen before."""
        own = client.startswith(("127.", "::1")) or client in self.visitors
        if own or len(self.visitors) >= 1000 or client in _own():
            return False
        self.visitors.add(client)
        return True

    def listen(self) -> socket.socket:
        try:
            listener = socket.create_server(("" if self.lan else LOOPBACK, self.port), backlog=512)
        except OSError as error:
            reason = str(error.strerror).partition(" (")[0].lower()
            advice = f"cannot listen on port {self.port}: {reason}; try another --port"
            raise EleusisError(advice) from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        return listener


def _own() -> dict[str, str]:
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(_VIRTUAL) or ip_address(a.address).is_link_local, a.address, name)
        for name, addresses in psutil.net_if_addrs().items()
        for a in addresses
        if name in up and a.family == socket.AF_INET and not ip_address(a.address).is_loopback
    ]
    return {address: name for _, address, name in sorted(found)}
