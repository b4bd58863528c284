import django.db.models.deletion
from django.db import migrations, models


def find_former_citations(apps, schema_editor):
    alias = schema_editor.connection.alias
    attestations = apps.get_model("attestations", "Attestation").objects.using(alias)
    former = apps.get_model("attestations", "FormerCitation")
    superseded = attestations.filter(pk__in=attestations.filter(supersedes__isnull=False).values("supersedes"))
    for attestation in superseded.iterator(chunk_size=100):
        header, *claims = attestation.leaves
        sources = {
            cited["source"]
            for leaf in claims
            for cited in leaf["evidence"]
            if not cited["supplied"] and (leaf["ruling"] or cited["stance"] != "neutral")
        }
        record = {"org_id": attestation.org_id, "verification_id": attestation.verification_id}
        current = apps.get_model("attestations", "Citation").objects.using(alias).filter(**record)
        dropped = set() if header["historical"] else sources - set(current.values_list("source", flat=True))
        rows = [former(**record, source=source) for source in dropped]
        former.objects.using(alias).bulk_create(rows, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [
        ("attestations", "0003_rereadings_followed"),
        ("claims", "0003_repairs_and_shadow"),
        ("orgs", "0003_invitees_and_health"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormerCitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(max_length=200)),
                (
                    "org",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="orgs.organization",
                    ),
                ),
                (
                    "verification",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="claims.verification"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("org", "source", "verification"), name="one_former_citation")
                ],
            },
        ),
        migrations.RunPython(find_former_citations, migrations.RunPython.noop),
    ]
