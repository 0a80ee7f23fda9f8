# An Argo Workflow that runs a SyncJob and waits for it. Its service account needs the `edit` role, or
# create, get, list, watch and delete on syncjobs.
#
# Each try replaces the job under the same name and runKey. The new job goes on from the ledger, or ends as
# AlreadyCompleted, so no retry copies a row twice or takes an old failure for its own.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {generateName: orders-}
spec:
  entrypoint: copy
  templates:
    - name: copy
      retryStrategy: {limit: "3", retryPolicy: Always}
      steps:
        - [{name: remove-last-try, template: remove}]
        - [{name: run, template: run}]
    - name: remove
      resource:
        action: delete
        flags: [syncjob, "{{workflow.name}}", --ignore-not-found]
    - name: run
      resource:
        action: create
        setOwnerReference: true
        successCondition: status.phase == Succeeded
        failureCondition: status.phase == Failed
        manifest: |
          apiVersion: penstock.io/v1alpha1
          kind: SyncJob
          metadata: {name: "{{workflow.name}}"}
          spec:
            runKey: "{{workflow.uid}}"
            source: {datastore: shop, table: orders}
            destination: {datastore: warehouse}
