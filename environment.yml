# micromamba create -f environment.yml && micromamba run -n seqlvq seqlvq
name: seqlvq
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - biopython>=1.85
  - bokeh>=3.9,<3.10
  - contourpy
  - joblib>=1.4
  - lazy-loader
  - linkify-it-py<3
  - numba>=0.62
  - numpy>=2
  - openpyxl
  - pandas>=2.2
  - panel>=1.9.4,<1.10
  - param>=2.2
  - platformdirs
  - pooch
  - rich
  - scikit-learn>=1.6
  - scipy
  - threadpoolctl
  - webencodings
  # for the tests
  - distributed
  - hmmlearn
  - hypothesis
  - psutil
  - pytest
  - pip
  - pip:
      - --editable .
      - playwright
