# Programs from conda-forge that the integration tests find on PATH.
channels: [conda-forge]
dependencies:
  - geckodriver=0.37
