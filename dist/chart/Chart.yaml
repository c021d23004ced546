apiVersion: v2
name: plesio
description: A Plesio cluster on an existing PostgreSQL database
type: application
kubeVersion: ">=1.25.0-0"
# `plesio dist` writes the release's version here.
version: 0.0.0
