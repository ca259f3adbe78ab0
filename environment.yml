# micromamba create -f environment.yml && micromamba run -n seqlvq seqlvq
name: seqlvq
channels:
  - conda-forge
dependencies:
  - python>=3.15
  - biopython>=1.89
  - bokeh>=3.10
  - contourpy
  - holoviews>=1.23
  - joblib>=1.6
  - lazy-loader
  - llvmlite
  - matplotlib>=3.11
  - numba>=0.68
  - numpy>=2.3
  - openpyxl
  - optuna>=5.1
  - pandas
  - panel>=1.12
  - param>=2.6
  - platformdirs
  - requests
  - rich
  - scikit-learn>=1.10
  - scipy>=1.18
  - threadpoolctl
  - tornado
  - webencodings
  - pip
  - pip:
      - --editable .[test]
