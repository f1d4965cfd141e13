apiVersion: v2
name: control-plane
description: An etcd cluster, and a hook that joins each further control-plane node.
version: 0.1.0
