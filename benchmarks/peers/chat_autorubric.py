"""autorubric at a chat endpoint: URL ROWS.jsonl AT_ONCE. Prints its verdicts and its input tokens as JSON."""

import asyncio
import json
import os
import sys
from pathlib import Path

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # Else importing it fetches a price list.


async def main(url: str, rows: str, at_once: str) -> None:
    from autorubric import CriterionVerdict, LLMConfig, Rubric
    from autorubric.graders import CriterionGrader

    reaching = {"model": "openai/model", "api_base": f"{url}/v1", "api_key": "none", "timeout": 3000}
    grader = CriterionGrader(
        judge_model_config=LLMConfig(**reaching, temperature=0, max_parallel_requests=int(at_once))
    )
    room = asyncio.Semaphore(int(at_once))

    async def graded(row: dict) -> dict:
        rubric = Rubric.from_dict([{"requirement": item["criterion"], "weight": 1} for item in row["rubric"]])
        async with room:
            result = await rubric.grade(row["answer"], grader, query=row["task"])
        assert not any(each.error for each in result.report), result
        verdicts = [each.final_verdict == CriterionVerdict.MET for each in result.report]
        return {"met": verdicts, "tokens": result.token_usage.prompt_tokens}

    print(json.dumps(await asyncio.gather(*(graded(json.loads(line)) for line in Path(rows).read_text().splitlines()))))


asyncio.run(main(*sys.argv[1:]))
