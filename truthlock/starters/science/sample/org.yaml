# What `truthlock science --offline` grades against, in place of the starter's services.
# A model wrote both documents for TruthLock, from facts in the public domain. They are no papers, and cite none.
org: {slug: science-sample, name: Science desk (sample)}

hierarchy:
  tiers:
    - name: Reference data
      sources:
        # The date is that of the CODATA 2022 adjustment, whose values these are.
        - {id: sample-constants, title: "Sample: physical constants", file: constants.md, revision: "1", effective: 2024-05-20}
    # Like an abstract in the starter, a summary is not enough to verify a claim.
    - name: Summaries
      max_grade: supported
      sources:
        - {id: sample-notes, title: "Sample: textbook facts", file: notes.md, revision: "1", effective: 2024-05-20}
