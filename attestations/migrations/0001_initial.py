import django.db.models.deletion
import django.utils.timezone
import orgs.models.constraints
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
            name='Attestation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('cause', models.CharField(blank=True, max_length=20)),
                ('verify_code', models.CharField(max_length=32, unique=True)),
                ('log_index', models.PositiveBigIntegerField()),
                ('signed_bytes', models.BinaryField()),
                ('signature', models.CharField(max_length=100)),
                ('leaves', models.JSONField()),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
                ('supersedes', models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='attestations.attestation')),
                ('verification', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.verification')),
            ],
        ),
        migrations.CreateModel(
            name='FreshnessEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('made_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('freshness', models.JSONField()),
                ('attestation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='attestations.attestation')),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
                ('verification', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.verification')),
            ],
        ),
        migrations.CreateModel(
            name='Citation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(max_length=200)),
                ('claims', models.JSONField()),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
                ('verification', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.verification')),
            ],
        ),
        migrations.CreateModel(
            name='GradedClaim',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('leaf', models.JSONField()),
                ('freshness', models.JSONField(null=True)),
                ('claim', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.claim')),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Issuer',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('did', models.CharField(max_length=500)),
                ('entry', models.JSONField()),
                ('revoked_at', models.DateTimeField(null=True)),
                ('keys', models.JSONField(null=True)),
                ('resolved_at', models.DateTimeField(null=True)),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
            ],
        ),
        migrations.CreateModel(
            name='LogNode',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('place', models.PositiveBigIntegerField()),
                ('hash', models.BinaryField()),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
            ],
        ),
        migrations.CreateModel(
            name='PeerQuestion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
                ('verification', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='peer_question', to='claims.verification')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Receipt',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('content_sha256', models.CharField(max_length=64)),
                ('asked_by', models.CharField(max_length=100)),
                ('log_index', models.PositiveBigIntegerField()),
                ('signed_bytes', models.BinaryField()),
                ('signature', models.CharField(max_length=100)),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
            ],
        ),
        migrations.CreateModel(
            name='RecordSummary',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField()),
                ('grade', models.CharField(blank=True, max_length=20)),
                ('invalidated', models.BooleanField()),
                ('verified', models.PositiveIntegerField()),
                ('supported', models.PositiveIntegerField()),
                ('unconfirmed', models.PositiveIntegerField()),
                ('contradicted', models.PositiveIntegerField()),
                ('refused', models.PositiveIntegerField()),
                ('not_applicable', models.PositiveIntegerField()),
                ('input_tokens', models.PositiveBigIntegerField()),
                ('output_tokens', models.PositiveBigIntegerField()),
                ('cost', models.DecimalField(decimal_places=8, max_digits=20)),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
                ('verification', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='summary', to='claims.verification')),
            ],
        ),
        migrations.CreateModel(
            name='Revocation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('subject', models.CharField(max_length=64)),
                ('learned_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('issuer', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='attestations.issuer')),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
            ],
        ),
        migrations.CreateModel(
            name='SignedCheckpoint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('size', models.PositiveBigIntegerField()),
                ('audit_size', models.PositiveBigIntegerField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('note', models.TextField()),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
            ],
        ),
        migrations.CreateModel(
            name='Anchor',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=20)),
                ('service', models.CharField(max_length=2600)),
                ('size', models.PositiveBigIntegerField()),
                ('confirmed_at', models.DateTimeField(null=True)),
                ('proof', models.JSONField()),
                ('time', models.DateTimeField(null=True)),
                ('reference', models.CharField(blank=True, max_length=100)),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
                ('checkpoint', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='attestations.signedcheckpoint')),
            ],
        ),
        migrations.CreateModel(
            name='SigningKey',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('kid', models.CharField(max_length=43)),
                ('jwk', models.JSONField()),
                ('kms_arn', models.CharField(blank=True, max_length=2048)),
                ('status', models.CharField(choices=[('active', 'Active'), ('retired', 'Retired'), ('revoked', 'Revoked')], default='active', max_length=10)),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
            ],
        ),
        migrations.CreateModel(
            name='SourceWatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('on', models.DateField()),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
            ],
        ),
        migrations.CreateModel(
            name='StageTime',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stage', models.CharField(max_length=10)),
                ('seconds', models.FloatField()),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
                ('verification', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.verification')),
            ],
        ),
        migrations.CreateModel(
            name='TrustUpdate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('signed_bytes', models.BinaryField()),
                ('signature', models.CharField(max_length=100)),
                ('org', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orgs.organization')),
            ],
        ),
        migrations.AddConstraint(
            model_name='attestation',
            constraint=models.UniqueConstraint(condition=models.Q(('supersedes', None)), fields=('verification',), name='one_first_attestation'),
        ),
        migrations.AddConstraint(
            model_name='attestation',
            constraint=models.UniqueConstraint(fields=('org', 'log_index'), name='one_attestation_per_log_entry'),
        ),
        migrations.AddConstraint(
            model_name='attestation',
            constraint=orgs.models.constraints.AppendOnly(name='attestation_fixed'),
        ),
        migrations.AddIndex(
            model_name='freshnessentry',
            index=models.Index(fields=['verification', 'id'], name='freshness_by_verification'),
        ),
        migrations.AddIndex(
            model_name='citation',
            index=models.Index(fields=['org', 'source', 'id'], name='attestation_org_id_d69d14_idx'),
        ),
        migrations.AddConstraint(
            model_name='issuer',
            constraint=models.UniqueConstraint(fields=('org', 'did'), name='one_issuer_per_did'),
        ),
        migrations.AddConstraint(
            model_name='lognode',
            constraint=models.UniqueConstraint(fields=('org', 'place'), name='one_log_node'),
        ),
        migrations.AddConstraint(
            model_name='lognode',
            constraint=orgs.models.constraints.AppendOnly(name='log_node_fixed'),
        ),
        migrations.AddIndex(
            model_name='receipt',
            index=models.Index(fields=['org', 'created_at'], name='receipts_by_time'),
        ),
        migrations.AddIndex(
            model_name='receipt',
            index=models.Index(fields=['org', 'content_sha256'], name='receipts_by_content'),
        ),
        migrations.AddConstraint(
            model_name='receipt',
            constraint=models.UniqueConstraint(fields=('org', 'log_index'), name='one_receipt_per_log_entry'),
        ),
        migrations.AddConstraint(
            model_name='receipt',
            constraint=orgs.models.constraints.AppendOnly(name='receipt_fixed'),
        ),
        migrations.AddIndex(
            model_name='recordsummary',
            index=models.Index(fields=['org', 'created_at'], name='attestation_org_id_31876d_idx'),
        ),
        migrations.AddIndex(
            model_name='recordsummary',
            index=models.Index(fields=['org', 'grade', 'created_at'], name='attestation_org_id_4b500a_idx'),
        ),
        migrations.AddConstraint(
            model_name='revocation',
            constraint=models.UniqueConstraint(fields=('issuer', 'subject'), name='one_revocation'),
        ),
        migrations.AddConstraint(
            model_name='signedcheckpoint',
            constraint=models.UniqueConstraint(fields=('org', 'size', 'audit_size'), name='one_checkpoint'),
        ),
        migrations.AddConstraint(
            model_name='signedcheckpoint',
            constraint=orgs.models.constraints.AppendOnly(name='checkpoint_fixed'),
        ),
        migrations.AddConstraint(
            model_name='anchor',
            constraint=models.UniqueConstraint(fields=('org', 'name', 'size'), name='one_anchor_per_size'),
        ),
        migrations.AddConstraint(
            model_name='signingkey',
            constraint=models.UniqueConstraint(fields=('org', 'kid'), name='one_key_per_kid'),
        ),
        migrations.AddConstraint(
            model_name='signingkey',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'active')), fields=('org',), name='one_active_key'),
        ),
        migrations.AddConstraint(
            model_name='sourcewatch',
            constraint=models.UniqueConstraint(fields=('org',), name='one_source_watch'),
        ),
        migrations.AddConstraint(
            model_name='stagetime',
            constraint=models.UniqueConstraint(fields=('verification', 'stage'), name='one_stage_time'),
        ),
        migrations.AddConstraint(
            model_name='trustupdate',
            constraint=models.UniqueConstraint(fields=('org', 'number'), name='one_trust_update'),
        ),
        migrations.AddConstraint(
            model_name='trustupdate',
            constraint=orgs.models.constraints.AppendOnly(name='trust_update_fixed'),
        ),
    ]
