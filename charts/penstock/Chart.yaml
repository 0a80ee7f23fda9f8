apiVersion: v2
name: penstock
description: A Kubernetes operator that copies data between databases and files, within connection quotas.
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.29.0-0"
