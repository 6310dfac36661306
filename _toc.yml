format: jb-book
root: book/intro
parts:
  - caption: Foundations
    numbered: 2
    chapters:
      - file: chapters/foundations/executable-proofs
      - file: chapters/foundations/classics
      - file: chapters/foundations/limits
      - file: chapters/foundations/duality
  - caption: "Part I: Implicit bias"
    numbered: 2
    chapters:
      - file: chapters/implicit-bias/losses
      - file: chapters/implicit-bias/mirror-descent
      - file: chapters/implicit-bias/relaxed-dual
      - file: chapters/implicit-bias/exact-equivalence
      - file: chapters/implicit-bias/approximation
      - file: chapters/implicit-bias/papers-route
      - file: chapters/implicit-bias/high-dimensions
      - file: chapters/implicit-bias/converse
      - file: chapters/implicit-bias/descent
      - file: chapters/implicit-bias/importance-weighting
      - file: chapters/implicit-bias/multiclass-losses
      - file: chapters/implicit-bias/cross-entropy
      - file: chapters/implicit-bias/multiclass-dual
      - file: chapters/implicit-bias/multiclass-curvature
      - file: chapters/implicit-bias/multiclass-descent
      - file: chapters/implicit-bias/published-lemmas
  - caption: "Part II: FERERO"
    numbered: 2
    chapters:
      - file: chapters/ferero/cones
      - file: chapters/ferero/direction
      - file: chapters/ferero/optimality
      - file: chapters/ferero/convergence
      - file: chapters/ferero/inexact
      - file: chapters/ferero/one-loop
      - file: chapters/ferero/regularised-dual
      - file: chapters/ferero/one-loop-rate
      - file: chapters/ferero/two-step-sizes
      - file: chapters/ferero/stochastic
      - file: chapters/ferero/comparison
  - caption: FERERO in practice
    numbered: 2
    chapters:
      - file: chapters/ferero/images
      - file: chapters/ferero/emotions
      - file: chapters/ferero/speech
  - caption: Your turn
    chapters:
      - file: book/running
      - file: book/scratch
      - file: book/assignments
  - caption: Reference
    chapters:
      - file: book/notation
      - file: book/results
      - file: book/proof-map
      - file: book/errata
      - file: book/trust
      - file: book/bibliography
  - caption: Manual
    chapters:
      - file: docs/teaching
      - file: docs/authoring
      - file: docs/kernel
      - file: docs/audit
      - file: docs/implicit-bias
      - file: docs/ferero
      - file: docs/training
      - file: docs/speech
      - file: docs/datasets
      - file: book/api
        sections:
          - file: book/api/proof
          - file: book/api/implicit-bias
          - file: book/api/ferero
          - file: book/api/training
          - file: book/api/experiments
          - file: book/api/datasets
          - file: book/api/plots
          - file: book/api/coursework
      - file: docs/building
      - file: docs/publishing
      - file: docs/in-the-page
      - file: docs/architecture
      - file: docs/performance
