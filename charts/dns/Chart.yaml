apiVersion: v2
name: dns
description: A DNS cache on every node, and a hook that waits for it after an upgrade.
version: 0.1.0
