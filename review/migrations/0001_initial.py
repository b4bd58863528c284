import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('claims', '0001_initial'),
        ('orgs', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='ReviewItem',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('graded_in', models.UUIDField()),
                ('grade', models.CharField(max_length=20)),
                ('origin', models.CharField(choices=[('flag', 'Flag'), ('reliance_check', 'Reliance Check'), ('reviewer', 'Reviewer')], max_length=20)),
                ('status', models.CharField(choices=[('open', 'Open'), ('decided', 'Decided'), ('withdrawn', 'Withdrawn')], default='open', max_length=10)),
                ('taken_by', models.CharField(blank=True, max_length=50)),
                ('taken_until', models.DateTimeField(null=True)),
                ('first_opinion', models.JSONField(null=True)),
                ('ruled_grade', models.CharField(blank=True, max_length=20)),
                ('ruled_in', models.UUIDField(null=True)),
                ('claim', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.claim')),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
                ('verification', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.verification')),
            ],
            options={
                'indexes': [models.Index(fields=['org', 'status', 'created_at'], name='review_revi_org_id_b84eba_idx'), models.Index(fields=['org', 'created_at'], name='review_revi_org_id_adfa95_idx')],
                'constraints': [models.UniqueConstraint(fields=('claim', 'graded_in'), name='one_item_per_grading')],
            },
        ),
    ]
