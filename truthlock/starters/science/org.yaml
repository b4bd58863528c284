# Claims about science, graded against the scholarly record. docs/reference/scholarly.md describes each source.
# Words of each claim are sent to these services. None of them needs a key to start with.
org: {slug: science, name: Science desk}

hierarchy:
  tiers:
    - name: Reference data
      sources:
        - {id: codata, title: CODATA physical constants, connector: nist}
        - {id: retractions, title: Retraction Watch, connector: retraction-watch}
    # An abstract shows what one study reported, which is not enough to verify a claim.
    - name: Journals
      max_grade: supported
      sources:
        - {id: pubmed, title: PubMed, connector: pubmed, applies_to: {domain: [biology, medicine, materials]}}
        - {id: crossref, title: Crossref, connector: crossref}
    - name: Indexes of papers and preprints
      max_grade: supported
      sources:
        - {id: inspire-hep, title: INSPIRE-HEP, connector: inspire-hep, applies_to: {domain: [physics, astronomy]}}
        - {id: openalex, title: OpenAlex, connector: openalex}
        - {id: semantic-scholar, title: Semantic Scholar, connector: semantic-scholar}
    - name: Preprints
      max_grade: supported
      sources:
        - {id: arxiv, title: arXiv, connector: arxiv}

connectors:
  - {id: nist, type: nist_constants}
  - {id: retraction-watch, type: retraction_watch}
  - {id: pubmed, type: pubmed}
  - {id: crossref, type: crossref}
  - {id: inspire-hep, type: inspire_hep}
  # Without a key, these two allow few searches, and a claim that needs them is then refused.
  # Give each an `api_key`, or remove it here and above.
  - {id: openalex, type: openalex}
  - {id: semantic-scholar, type: semantic_scholar}
  - {id: arxiv, type: arxiv}
