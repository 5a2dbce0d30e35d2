apiVersion: v2
name: stackvend
description: GitOps for Grafana Cloud
version: 0.1.0
appVersion: 0.1.0
