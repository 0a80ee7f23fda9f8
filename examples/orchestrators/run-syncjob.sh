# Airflow fills in the day. Each try replaces the job under the same name and runKey. The new job goes on from the
# ledger, or ends as AlreadyCompleted, so no retry copies a row twice or takes an old failure for its own.
set -eu
job=orders-{{ ds_nodash }}

kubectl delete syncjob "$job" --ignore-not-found
kubectl create -f - <<MANIFEST
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: $job}
spec:
  runKey: "{{ ds }}"
  ttlSecondsAfterFinished: 604800
  source: {datastore: shop, table: orders, where: "day = '{{ ds }}'"}
  destination: {datastore: warehouse}
MANIFEST
kubectl wait syncjob "$job" --for=condition=Reconciling=false --timeout=24h
kubectl get syncjob "$job" -o jsonpath='{.status.reason}: {.status.message}{"\n"}'
kubectl wait syncjob "$job" --for=condition=Complete --timeout=0
