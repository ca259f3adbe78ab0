# micromamba create -f environment.yml && micromamba run -n seqlvq seqlvq
name: seqlvq
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - biopython>=1.85
  - bokeh>=3.9
  - contourpy
  - holoviews
  - joblib>=1.4
  - lazy-loader
  - llvmlite
  - matplotlib
  - numba>=0.62
  - numpy>=2
  - openpyxl
  - optuna>=4
  - panel>=1.9.4
  - param>=2.2
  - platformdirs
  - requests
  - rich
  - scikit-learn>=1.6
  - scipy
  - threadpoolctl
  - tornado
  - webencodings
  # for the tests
  - distributed
  - hmmlearn
  - hypothesis
  - ipykernel
  - nbclient
  - pandas
  - parasail-python
  - pillow
  - polars
  - psutil
  - pytest
  - pytest-xdist>=3.2
  - pip
  - pip:
      - --editable .
      - playwright<1.65
