apiVersion: v2
name: cluster
description: Flux HelmReleases for a cluster's add-ons.
version: 0.1.0
