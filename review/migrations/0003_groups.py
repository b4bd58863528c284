from django.db import migrations, models
from django.db.models.functions import Cast, Replace


def give_each_its_own_group(apps, schema_editor):
    own_id = Replace(Cast("id", models.CharField()), models.Value("-"))
    apps.get_model("review", "ReviewItem").objects.using(schema_editor.connection.alias).update(group=own_id)


class Migration(migrations.Migration):
    dependencies = [
        ("claims", "0003_repairs_and_shadow"),
        ("orgs", "0003_invitees_and_health"),
        ("review", "0002_corrections"),
    ]

    operations = [
        migrations.AddField(
            model_name="reviewitem",
            name="group",
            field=models.CharField(default="", max_length=64),
            preserve_default=False,
        ),
        migrations.AddIndex(
            model_name="reviewitem",
            index=models.Index(fields=["org", "group", "status", "created_at"], name="items_by_group"),
        ),
        migrations.RunPython(give_each_its_own_group, migrations.RunPython.noop),
    ]
