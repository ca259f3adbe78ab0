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
  - pip
  - pip:
      - --editable .[test]
