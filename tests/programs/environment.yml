# Programs from conda-forge that the integration tests find on PATH.
channels: [conda-forge]
dependencies:
  - geckodriver=0.37
  - nodejs=22 # codex-acp does not start on Node 20.
