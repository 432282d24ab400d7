"""Prints the Wyoming services that come and go, as Home Assistant's browser sees them.

It has stopped asking by the time it prints "ready", as one that has run for long has.
"""

import queue

from zeroconf import ServiceBrowser, ServiceStateChange, Zeroconf

KIND = "_wyoming._tcp.local."
changes: queue.Queue[tuple[str, ServiceStateChange]] = queue.Queue()
zeroconf = Zeroconf()
zeroconf.async_send = lambda *args, **kwargs: None
ServiceBrowser(
    zeroconf, KIND, handlers=[lambda name, state_change, **_: changes.put((name, state_change))]
)
print("ready", flush=True)
while True:
    name, change = changes.get(timeout=20)
    if change is ServiceStateChange.Added:
        info = zeroconf.get_service_info(KIND, name)
        print("added", *info.parsed_addresses(), info.port, flush=True)
    if change is ServiceStateChange.Removed:
        print("removed", flush=True)
        break
