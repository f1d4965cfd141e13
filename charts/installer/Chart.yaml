apiVersion: v2
name: installer
description: The Flux HelmReleases that bring a cluster up.
version: 0.1.0
