"""Making deployments from an installed package. Their entry points are modules, so a worker needs no checkout."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from prefect import Flow, get_client
from prefect.client.schemas.actions import DeploymentUpdate, WorkPoolCreate
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.types.entrypoint import EntrypointType

from switch_tasks import InputError

from ..shard import shard_flow


async def ensure_pool(name: str) -> None:
    """Make a pool for process workers, unless one has this name."""
    from prefect.workers.process import ProcessWorker

    template = ProcessWorker.get_default_base_job_template()
    with suppress(ObjectAlreadyExists):
        await get_client().create_work_pool(WorkPoolCreate(name=name, type="process", base_job_template=template))


async def deploy(flow: Flow[..., Any], name: str, pool: str, **details: Any) -> UUID:
    deployment = await flow.ato_deployment(
        name, work_pool_name=pool, entrypoint_type=EntrypointType.MODULE_PATH, **details
    )
    return await deployment.aapply()


async def shard_deployment(pool: str) -> UUID:
    """The deployment `shard/POOL`. One that exists keeps its edits, such as job variables."""
    with suppress(ObjectNotFound):
        found = await get_client().read_deployment_by_name(f"{shard_flow.name}/{pool}")
        schema = shard_flow.parameters.model_dump_for_openapi()
        if found.parameter_openapi_schema != schema:  # An earlier version's would refuse today's settings.
            await get_client().update_deployment(found.id, DeploymentUpdate(parameter_openapi_schema=schema))
        return found.id
    try:
        await get_client().read_work_pool(pool)
    except ObjectNotFound:
        raise InputError(
            f"There is no work pool {pool!r}. `prefect worker start -t process -p {pool}` makes it."
        ) from None
    return await deploy(shard_flow, pool, pool)
