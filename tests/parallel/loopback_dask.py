"""Runs a Dask scheduler, or with an address a worker, that keeps to this machine.

Dask asks the way to a public address only if it listens on all addresses or in-process, so each host is given.
"""

import asyncio
import sys

HOST = "127.0.0.1"


def refuse_other_hosts(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto") and isinstance(arguments[1], tuple):
        assert arguments[1][0] == HOST, f"{event} to {arguments[1]}"


async def serve(address=None):
    from distributed import Scheduler, Worker

    options = {"host": HOST, "port": 0, "dashboard": False, "dashboard_address": f"{HOST}:0"}
    async with Worker(address, nthreads=2, **options) if address else Scheduler(**options) as server:
        print(server.address, flush=True)
        await asyncio.to_thread(sys.stdin.read)  # so it ends with the test, however that ends


if __name__ == "__main__":
    sys.addaudithook(refuse_other_hosts)
    asyncio.run(serve(*sys.argv[1:]))
