import django.db.models.deletion
import django.utils.timezone
import orgs.models.constraints
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('attestations', '0001_initial'),
        ('claims', '0001_initial'),
        ('orgs', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='RelianceCheck',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('claim', models.UUIDField(null=True)),
                ('asked_by', models.CharField(max_length=50)),
                ('operation', models.CharField(max_length=20)),
                ('decision', models.CharField(max_length=10)),
                ('policy_version', models.PositiveIntegerField()),
                ('claims', models.JSONField()),
                ('attestation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='attestations.attestation')),
                ('org', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
                ('verification', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.verification')),
            ],
            options={
                'indexes': [models.Index(fields=['org', 'created_at'], name='reliance_re_org_id_8a85c0_idx'), models.Index(fields=['org', 'verification', 'created_at'], name='reliance_re_org_id_7feb97_idx')],
                'constraints': [orgs.models.constraints.AppendOnly(name='reliance_check_fixed')],
            },
        ),
    ]
