name: design-studio
channels:
  - conda-forge
dependencies:
  - python=3.12
  - jupyterlab>=4.4
  - nodejs>=22
  - pandas
  - matplotlib-base
  - pip
