import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


def name_open_invitations(apps, schema_editor):
    alias = schema_editor.connection.alias
    invitee = apps.get_model("orgs", "Invitee")
    invitations = apps.get_model("orgs", "Invitation").objects.using(alias).values("id", "org_id", "email", "created_at")
    invitee.objects.using(alias).bulk_create(invitee(**invitation) for invitation in invitations)


class Migration(migrations.Migration):
    dependencies = [
        ("orgs", "0002_storage_use"),
    ]

    operations = [
        migrations.CreateModel(
            name="Invitee",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("email", models.EmailField(max_length=254)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="availability",
            name="unread_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="watchedjob",
            name="result",
            field=models.JSONField(null=True),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["org", "webhook", "last_attempt_at"], name="deliveries_by_attempt"),
        ),
        migrations.AddField(
            model_name="invitee",
            name="org",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="orgs.organization"
            ),
        ),
        migrations.RunPython(name_open_invitations, migrations.RunPython.noop),
    ]
