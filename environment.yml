# The dependencies and the dev group of pyproject.toml, for conda. A test keeps the two lists equal.
name: rlm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - beautifulsoup4>=4.12
  - distributed>=2024.8
  - hypothesis>=6.100
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - jupytext>=1.16
  - matplotlib-base>=3.9
  - mypy>=1.11
  - nbconvert>=7.16.6
  - networkx>=3.3
  - nltk>=3.9.1
  - numba>=0.60
  - numpy>=2.0
  - pandas>=3.0
  - papermill>=2.6
  - platformdirs>=4.2
  - psutil>=5.9
  - pytest>=8.4
  - pytest-xdist>=3.6
  - pyyaml>=6.0
  - python-dateutil>=2.8
  - ruff>=0.6
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - latex2mathml>=3.77
      - powerlaw>=2.0
      - pylangacq>=0.23
      - -e .
