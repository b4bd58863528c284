"""Says how sound the labels are: how often a blind check agreed, and whether a claim alone gives its label away.

python -m training.audit EXAMPLES
"""

import sys
from collections import defaultdict
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from training.dataset import blind_verdicts, read_examples


def main(folder: Path) -> None:
    examples = read_examples(folder)
    verdicts = blind_verdicts()
    agreement = defaultdict(list)
    for example in examples:
        if example.blind_id in verdicts:
            group = example.kind if example.kind == "no-evidence" else example.labels[0]
            agreement[group].append(verdicts[example.blind_id] == example.passes)
    for group, agreed in sorted(agreement.items()):
        print(f"{group}: the blind check agreed with {sum(agreed)} of {len(agreed)}")

    twins = [
        example
        for example in examples
        if example.kind not in ("no-evidence", "public") and (example.labels == ["supported"] or not example.passes)
    ]
    truths = [example.passes for example in twins]
    scores = cross_val_predict(
        make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2), LogisticRegression()),
        [example.hypothesis for example in twins],
        truths,
        groups=[example.field for example in twins],
        cv=GroupKFold(5),
        method="decision_function",
    )
    print(f"From the claim's words alone, on unseen fields: AUC {roc_auc_score(truths, scores):.3f} of {len(twins)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
