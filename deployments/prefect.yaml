# Deploy with:  prefect deploy --prefect-file deployments/prefect.yaml --all
#
# The entry points are modules of the installed package, so a worker needs no checkout. Paths are the worker's:
# keep them absolute, or use URLs such as s3://bucket/cases. Keys never go here; see docs/nightly.md.
name: switch-tasks

# Without a pull step, Prefect would send workers to the folder that this file was deployed from.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: .

deployments:
  # Deploying replaces one of the same name. `switch-tasks deploy` names yours after its runs folder, often "nightly".
  - name: from-file
    entrypoint: switch_flows.nightly.nightly_flow
    concurrency_limit: 1 # A night waits for the night before.
    work_pool: &pool
      name: switch-tasks
    schedules:
      - cron: 0 2 * * *
        timezone: UTC
    parameters:
      cases: [/data/cases]
      runs: /data/runs/nightly
      model: local

  - name: on-demand
    entrypoint: switch_flows.batch.batch_flow
    work_pool: *pool
    parameters:
      cases: [/data/cases]
      out: /data/runs/on-demand
      model: local

  - name: on-demand
    entrypoint: switch_flows.case.case_flow
    work_pool: *pool
    parameters:
      case: /data/cases/one
      out: /data/runs/on-demand
      model: local

  # A batch whose settings name the work pool switch-tasks hands its cases to this one.
  - name: switch-tasks
    entrypoint: switch_flows.shard.shard_flow
    work_pool: *pool

  - name: on-demand
    entrypoint: switch_flows.training.train
    work_pool: *pool
    parameters:
      runs: [/data/runs/on-demand]
      out: /data/models/student
