"""Finds the address at which a phone can reach this computer."""

import re
from ipaddress import ip_address, ip_network

import ifaddr

from fifthcard.core.errors import MediaError

_PRIVATE = [ip_network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vnet|lx[cd]|podman|cni|u?tun|tap|wg|zt|ppp)|vbox|virtualbox|vmnet|vmware|hyper-v"
    r"|tailscale|zerotier|wireguard|vpn",
    re.IGNORECASE,
)


def lan_address() -> str:
    """The private address that is least like one of a virtual machine's, a container's or a VPN's network."""
    ranked = [
        # On a network of its own making, this computer is the first host.
        (bool(_VIRTUAL.search(adapter.nice_name)), ip.ip.endswith(".1"), rank, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        for rank, network in enumerate(_PRIVATE)
        if isinstance(ip.ip, str) and ip_address(ip.ip) in network
    ]
    if not ranked or min(ranked)[0]:
        raise MediaError("this computer is on no local network: join the phone's Wi-Fi or hotspot, or give --host")
    return min(ranked)[-1]
