"""The MCP server's tools and the console's pages, through real clients. The first call, which loads, is left out."""

import asyncio
import statistics
import subprocess
import time
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from mcp import Client, StdioServerParameters
from stores import Sample, median_seconds

SCOPE = "scope-0"
ROUNDS = 5


def tool_seconds(sample: Sample) -> dict[str, float]:
    tools = {
        "record": {"text": "My sister lives in Lisbon.", "role": "user"},
        "ask": {"question": "Where does my sister live?"},
        "recall": {"topic": "server"},
        "search": {"query": "slow server"},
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


def page_seconds(sample: Sample) -> dict[str, float]:
    entry = sample.rows("vault", "--scope", SCOPE, "--limit", 1)[0]["id"]
    last_page = max(1, sample.turns // sample.scopes // 50 - 1)
    pages = {
        "queue": "/",
        "vault": "/vault?status=coherent",
        "conflicts": "/conflicts",
        "turns, a late page": f"/turns?scope={SCOPE}&page={last_page}",
        "turns, a search": f"/turns?scope={SCOPE}&q=slow+server",
        "entry": f"/audit/{entry}",
        "log": "/log/live",
    }
    browser, seconds = build_opener(ProxyHandler({}), HTTPCookieProcessor()), {}
    with subprocess.Popen(
        sample.command("serve", "--port", 0), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            link = server.stdout.readline().decode().strip()
            with browser.open(link) as home:
                root = home.url.removesuffix("/")
            for name, path in pages.items():
                address = root + path
                browser.open(address).read()
                seconds[name] = median_seconds(lambda address=address: browser.open(address).read(), ROUNDS)
        finally:
            server.terminate()
    return seconds
