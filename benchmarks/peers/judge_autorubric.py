"""autorubric with a decision model, on a JSON list of texts and their rubrics. Prints how many it graded."""

import asyncio
import json
import os
import sys
from pathlib import Path

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # Else importing it fetches a price list.


async def main() -> None:
    from autorubric import DecisionModelConfig, Rubric
    from autorubric.graders import CriterionGrader

    grader = CriterionGrader(judge_model_config=DecisionModelConfig(model="jev-latest"))

    async def graded(text: str, items: list[dict]) -> bool:
        rubric = Rubric.from_dict([{"requirement": item["criterion"], "weight": item["weight"]} for item in items])
        result = await rubric.grade(text, grader)
        return not result.error and not any(each.error for each in result.report)

    print(sum(await asyncio.gather(*(graded(*case) for case in json.loads(Path(sys.argv[1]).read_text())))))


asyncio.run(main())
