"""LangGraph: a thread for each case, with a SQLite checkpoint after each step."""

import asyncio
import time
from typing import TypedDict

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, StateGraph
from walker import AT_ONCE, NAMES, STEPS, way


class Walked(TypedDict):
    name: str
    path: list[str]


async def step(state: Walked) -> dict:
    return {"path": [*state["path"], await way(state["name"], state["path"])]}


async def main() -> None:
    builder = StateGraph(Walked).add_node(step).add_edge(START, "step")
    builder.add_conditional_edges("step", lambda state: END if len(state["path"]) == STEPS else "step")
    room = asyncio.Semaphore(AT_ONCE)
    async with AsyncSqliteSaver.from_conn_string("checkpoints.db") as saver:
        graph = builder.compile(checkpointer=saver)

        async def case(name: str) -> None:
            async with room:
                config = {"configurable": {"thread_id": name}, "recursion_limit": STEPS + 5}
                await graph.ainvoke({"name": name, "path": []}, config)

        started = time.perf_counter()
        await asyncio.gather(*map(case, NAMES))
        print(time.perf_counter() - started)


asyncio.run(main())
