apiVersion: v2
name: stackvend
description: GitOps for Grafana Cloud
version: 0.2.0
appVersion: 0.2.0
