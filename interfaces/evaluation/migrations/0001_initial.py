import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("claims", "0003_repairs_and_shadow"),
        ("orgs", "0003_invitees_and_health"),
    ]

    operations = [
        migrations.CreateModel(
            name="QualityRun",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("asked_by", models.CharField(max_length=50)),
                ("versions", models.JSONField()),
                ("draft", models.JSONField(null=True)),
                ("items", models.JSONField()),
                ("graded", models.PositiveIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("done", "Done"),
                            ("stopped", "Stopped"),
                            ("failed", "Failed"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("published_at", models.DateTimeField(null=True)),
                (
                    "org",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="orgs.organization",
                    ),
                ),
            ],
            options={
                "verbose_name": "run",
            },
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("item", models.UUIDField()),
                ("is_draft", models.BooleanField()),
                ("is_correct", models.BooleanField()),
                ("is_shown", models.BooleanField()),
                ("is_measured", models.BooleanField()),
                ("shown_up_to", models.FloatField(null=True)),
                ("claims", models.JSONField()),
                ("tokens", models.PositiveIntegerField()),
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
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="evaluation.qualityrun"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="LabelledItem",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("example", models.BinaryField(null=True)),
                ("digest", models.CharField(max_length=64)),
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
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="claims.verification",
                    ),
                ),
            ],
            options={
                "verbose_name": "labelled answer",
                "constraints": [models.UniqueConstraint(fields=("org", "digest"), name="one_labelled_item")],
            },
        ),
        migrations.AddIndex(
            model_name="qualityrun",
            index=models.Index(fields=["org", "created_at"], name="evaluation__org_id_68504b_idx"),
        ),
    ]
