"""MCP's tools and the HTTP API, through real clients. The first call, which loads, is left out."""

import asyncio
import json
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import traffic
from mcp import Client, StdioServerParameters
from stores import Sample

SCOPE = "scope-0"
ROUNDS = 5


def tool_seconds(sample: Sample) -> dict[str, float]:
    tools = {
        "record": {"text": "My sister lives in Lisbon.", "role": "user"},
        "ask": {"question": "Where does my sister live?"},
        "recall": {"topic": "server"},
        "search": {"query": "slow server"},
        "context": {"text": "Why is the server slow?"},
        "known": {},
        "explain": {"id": sample.rows("vault", "--scope", SCOPE, "--limit", 1)[0]["id"]},
    }

    async def measure() -> dict[str, float]:
        command, *arguments = sample.command("mcp", "--scope", SCOPE)
        times: dict[str, list[float]] = {name: [] for name in tools}
        async with Client(StdioServerParameters(command=command, args=arguments)) as client:
            for name in [*tools] * (1 + ROUNDS):
                start = time.perf_counter()
                if (await client.call_tool(name, tools[name])).is_error:
                    raise SystemExit(f"the tool {name} failed")
                times[name].append(time.perf_counter() - start)
        return {name: statistics.median(each[1:]) for name, each in times.items()}

    return asyncio.run(measure())


def http_turns(sample: Sample, clients: int, turns: int = 3_200) -> tuple[float, float]:
    """Durable turns a second, and the 99th percentile of one in seconds. Each client has a connection and a scope."""
    name = f"benchmark-{clients}"
    headers = {"Authorization": f"Bearer {sample.rows('key', 'add', name, '--all-scopes')[0]['key']}"}
    said = [{"text": turn["text"], "role": turn["role"]} for turn in traffic.turns(turns)]

    def record(address: str, client: int, messages: list[dict[str, str]]) -> list[float]:
        times = []
        with closing(HTTPConnection(address)) as connection:
            for message in messages:
                start = time.perf_counter()
                connection.request(
                    "POST", "/v1/record", json.dumps(message | {"scope": f"{name}-{client}"}).encode(), headers
                )
                with connection.getresponse() as response:
                    if response.read() and response.status != 200:
                        raise SystemExit(f"`record` failed with {response.status}")
                times.append(time.perf_counter() - start)
        return times

    command = sample.command("api", "--port", 0)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            address = server.stdout.readline().decode().strip().removeprefix("http://")
            record(address, 0, said[:20])
            start = time.perf_counter()
            with ThreadPoolExecutor(clients) as pool:
                shares = pool.map(lambda client: record(address, client, said[client::clients]), range(clients))
                times = [each for share in shares for each in share]
            return turns / (time.perf_counter() - start), statistics.quantiles(times, n=100)[-1]
        finally:
            server.terminate()
            sample.run("key", "revoke", name)
