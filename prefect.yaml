# A nightly build on a work pool. docs/scheduling.md explains it; `aswat schedule` needs none of this.
#
#   prefect work-pool create aswat --type process
#   prefect deploy --all
#   prefect worker start --pool aswat
name: aswat

# Aswat is installed wherever the worker runs, so there is no code to fetch.
pull: []

deployments:
  - name: nightly
    entrypoint: flows.schedule.refresh
    work_pool:
      name: aswat
      job_variables:
        env:
          DO_NOT_TRACK: "1"
    schedules:
      - cron: "0 2 * * *"
        timezone: Asia/Baghdad
    # A run that is due while the last is still at work is dropped.
    concurrency_limit:
      limit: 1
      collision_strategy: CANCEL_NEW
    # Paths are the worker's, and absolute: each run starts in a folder that is deleted afterwards.
    parameters:
      recipe: /srv/speech/recipe.yaml
      out: /srv/speech/corpus
      # repo: my-lab/iraqi-commands     # push; the worker needs HF_TOKEN
      # model: default                  # train
      # runs: /srv/speech/runs
      # scheduler: tcp://10.0.0.5:8786  # run the batches on Dask
